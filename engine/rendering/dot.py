"""A tree as Graphviz DOT. Nodes are named n0, n1 and so on, and users' text appears only inside escaped labels."""

import html
from collections import Counter
from dataclasses import replace

import graphviz

from ..models import Predictor
from ..trees.tree import Tree
from .cutoffs import cutoff_text
from .folding import View
from .picture import BAR_WIDTH, INK, LINE, PAPER, Arrow, Box, Picture, Stroke

WHOLE = View(most=None)

GRAPH = {"bgcolor": PAPER, "nodesep": "0.16", "ranksep": "0.26", "pad": "0.12", "ordering": "out"}
PEN = {"fontname": "Arial", "fontcolor": INK, "color": LINE}
NODE = PEN | {"shape": "box", "margin": "0.09,0.05", "height": "0.3", "fontsize": "11"}
EDGE = PEN | {"fontsize": "12", "arrowsize": "0.6"}
WIDE_LEVEL = 8  # boxes
TOP_WEIGHTS = {1: "64", 2: "16", 3: "4"}  # by level


def to_dot(tree: Tree, view: View = WHOLE) -> str:
    """Return the whole tree, or as much of it as a view has room for."""
    picture = Picture(tree, view)
    graph = graphviz.Digraph("tree", graph_attr=GRAPH, node_attr=NODE, edge_attr=EDGE)
    for box in picture.boxes:
        looks = _pen(box.stroke, box.ink, "rounded", "filled") | {"fillcolor": box.fill}
        graph.node(box.name, _box_label(box), **looks, **{"class": " ".join([*box.kinds, f"to-{box.leads_to}"])})
    weights = _weights(picture) if view.most and not view.steps.start else {}
    for arrow in picture.arrows:
        looks = _pen(arrow.stroke, arrow.ink)
        if arrow.target in weights:
            looks["weight"] = weights[arrow.target]
        if arrow.kind:
            looks["class"] = arrow.kind
        graph.edge(arrow.source, arrow.target, _arrow_label(arrow), **looks)
    return str(graph.source)


def _weights(picture: Picture) -> dict[str, str]:
    """Return the weights of the arrows into some boxes. They draw a wide picture's top together, where it opens."""
    levels: Counter[str] = Counter()
    for arrow in picture.arrows:
        levels[arrow.target] = levels[arrow.source] + 1
    if max(Counter(levels.values()).values(), default=0) <= WIDE_LEVEL:
        return {}
    return {name: TOP_WEIGHTS[level] for name, level in levels.items() if level in TOP_WEIGHTS}


def _pen(stroke: Stroke, ink: str, *styles: str) -> dict[str, str]:
    """Return the attributes that differ from the graph's own."""
    usual = PEN | {"penwidth": "1", "style": ""}
    style = ",".join(filter(None, [*styles, stroke.dash]))
    looks = {"color": stroke.colour, "fontcolor": ink, "penwidth": str(stroke.width), "style": style}
    return {name: value for name, value in looks.items() if value != usual[name]}


def _box_label(box: Box) -> str:
    cells = [f'<FONT POINT-SIZE="13"><B>{_text(box.title)}</B></FONT>', _text(box.summary)]
    if box.bar:
        cells.append(_bar(box.bar))
    cells += map(_text, box.details)
    if box.remark:
        cells.append(f"<B>{_text(box.remark)}</B>")
    return _table("".join(f"<TR><TD>{cell}</TD></TR>" for cell in cells))


def _arrow_label(arrow: Arrow) -> str | None:
    # A label stands to the right of its edge, and a gap keeps it from seeming to belong to the next.
    return _table(f'<TR><TD>{_text(arrow.label)}</TD><TD WIDTH="12"></TD></TR>') if arrow.label else None


def _text(lines: list[str]) -> str:
    # Graphviz reads \N and the like even in these labels.
    return "<BR/>".join(graphviz.escape(html.escape(line, quote=False)) for line in lines)


def _bar(parts: list[tuple[str, int]]) -> str:
    size = 'HEIGHT="6" FIXEDSIZE="TRUE"'
    cells = "".join(f'<TD BGCOLOR="{colour}" WIDTH="{width}" {size}></TD>' for colour, width in parts)
    return f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0" WIDTH="{BAR_WIDTH}" {size}><TR>{cells}</TR></TABLE>'


def _table(rows: str) -> str:
    return f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="1">{rows}</TABLE>>'


def whole_dot(predictor: Predictor) -> str:
    """Return a single tree in full, under its cut-off."""
    dot, cutoff = to_dot(predictor.model.tree, replace(WHOLE, target=predictor.target)), cutoff_text(predictor.target)
    return f"// Cut-off: {cutoff}\n{dot}".replace("\0", "") if cutoff else dot
