"""A tree as Graphviz DOT. Nodes are named n0, n1 and so on, and users' text appears only inside escaped labels."""

import html
import re
import textwrap
from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from ..kernels.layout import Array
from ..trees.tree import Tree, class_names
from ..wording import counted
from .folding import View, fold
from .palette import class_colours
from .phrases import branch_into, class_mix, short_label

WHOLE = View(most=None)

# The picture brings its own paper, so it is legible on any background.
PAPER, INK, LINE, ACCENT = "#ffffff", "#1b2422", "#7d8885", "#1f9582"
TINT = "30"  # the opacity of a leaf's colour, in hexadecimal
BAR_WIDTH = 64
LINE_LENGTH = 20
MOST_LINES = 4

HEADER = f"""digraph tree {{
graph [bgcolor="{PAPER}", nodesep=0.16, ranksep=0.26, pad=0.12, ordering=out]
node [shape=box, style="rounded,filled", fillcolor="{PAPER}", color="{LINE}", margin="0.09,0.05", height=0.3]
node [fontname="Arial", fontsize=11, fontcolor="{INK}"]
edge [fontname="Arial", fontsize=12, fontcolor="{INK}", color="{LINE}", arrowsize=0.6]"""

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def to_dot(tree: Tree, view: View = WHOLE) -> str:
    """The whole tree, or as much of it as a view has room for."""
    return "\n".join([HEADER, *_Picture(tree, view).statements(), "}\n"])


class _Picture:
    def __init__(self, tree: Tree, view: View) -> None:
        self.tree, self.view, self.folding = tree, view, fold(tree, view)
        self.names, self.colours = class_names(tree), class_colours(len(tree.classes))
        self.lit = set() if view.path_to is None else set(tree.path(view.path_to))
        self.removed: set[int] = set()
        for node, children in self.folding.children.items():
            if node in view.cut or node in self.removed:
                self.removed.update(children)

    def statements(self) -> Iterator[str]:
        tree, top = self.tree, self.folding.top
        if top:
            parent = int(tree.parents[top])
            yield self._stub("above", parent, tree.column(parent).name, f"{counted(tree.depths[top], 'level')} above")
            yield self._edge("above", top)
        for node, children in self.folding.children.items():
            yield self._node(node)
            yield from (self._edge(f"n{node}", child) for child in children)
            if children and node in self.folding.hidden:
                branches = tree.children(node)
                first_hidden = next(
                    each
                    for run in (range(children[0], branches.stop), branches)
                    for each in run
                    if each not in children
                )
                rest = counted(len(branches) - len(children), "branch", "branches")
                yield self._stub(f"more{node}", first_hidden, f"+{self.folding.hidden[node]:,} more", f"in {rest}")
                yield f"n{node} -> more{node} [style=dotted]"

    def _node(self, node: int) -> str:
        tree, view = self.tree, self.view
        weights, prediction = tree.class_weights(node), int(tree.flat.predictions[node])
        looks: dict[str, object]
        if not view.is_opened(node):
            kind, title, looks = "unopened", "?", {"style": "rounded,filled,dashed"}
        elif tree.is_leaf(node):
            colour = self.colours[prediction]
            kind, title, looks = "leaf", self.names[prediction], {"color": colour, "fillcolor": colour + TINT}
        else:
            kind, title, looks = "split", tree.column(node).name, {}
        if node in self.removed:
            kind, looks = "removed", {"style": "rounded,filled,dotted", "fontcolor": LINE}
        if node in self.lit:
            kind, looks = f"{kind} lit", looks | {"color": ACCENT, "penwidth": 2}
        if node == view.current:
            kind, looks = f"{kind} current", looks | {"color": ACCENT, "penwidth": 3}

        rows = [self._title(title), _cell(counted(tree.flat.n_rows[node], "row")), _bar(weights, self.colours)]
        if np.count_nonzero(weights) > 1 or not (view.is_opened(node) and tree.is_leaf(node)):
            rows += [_cell(self._lines(line)) for line in _packed([*class_mix(weights, self.names, 2).values()])]
        if node in view.cut:
            rows.append(_cell(f"<I>pruned to {self._lines(self.names[prediction])}</I>"))
        if node in self.folding.hidden and not self.folding.children[node]:
            rows.append(_cell(f"<B>+{self.folding.hidden[node]:,} more</B>"))
        return f"n{node} [{_attributes({'class': f'{kind} to-{node}'} | looks)}, label={_table(rows)}]"

    def _stub(self, name: str, leads_to: int, title: str, detail: str) -> str:
        looks = {"class": f"stub to-{leads_to}", "style": "rounded,filled,dotted"}
        return f"{name} [{_attributes(looks)}, label={_table([self._title(title), _cell(detail)])}]"

    def _edge(self, source: str, node: int) -> str:
        branch = branch_into(self.tree, node)
        label = self._lines(short_label(branch) if self.view.most else branch.label)
        looks: dict[str, object] = {}
        if node in self.lit:
            looks = {"class": "lit", "color": ACCENT, "penwidth": 3}
        elif node in self.removed:
            looks = {"class": "removed", "style": "dotted", "fontcolor": LINE}
        # A label stands to the right of its edge, and a gap keeps it from seeming to belong to the next.
        table = _table([f'<TR><TD>{label}</TD><TD WIDTH="12"></TD></TR>'])
        return f"{source} -> n{node} [{_attributes(looks)}{', ' * bool(looks)}label={table}]"

    def _title(self, text: str) -> str:
        return _cell(f'<FONT POINT-SIZE="13"><B>{self._lines(text)}</B></FONT>')

    def _lines(self, text: str) -> str:
        """Escaped and wrapped. A word is never broken, unless it is too long for a folded picture."""
        lines = textwrap.wrap(UNPRINTABLE.sub(" ", text), LINE_LENGTH, break_long_words=False, break_on_hyphens=False)
        if self.view.most:
            lines = [part for line in lines for part in textwrap.wrap(line, 2 * LINE_LENGTH, break_on_hyphens=False)]
            lines = lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], f"… {lines[-1]}"]
        # Graphviz reads \N and the like even in these labels, and refuses an empty one.
        return "<BR/>".join(html.escape(line, quote=False).replace("\\", "\\\\") for line in lines) or "&#160;"


def _packed(items: list[str]) -> list[str]:
    """On one line if they are short."""
    line = ", ".join(items)
    return [line] if len(line) <= LINE_LENGTH else items


def _bar(weights: Array, colours: list[str]) -> str:
    edges = np.r_[0, np.rint(np.cumsum(weights) / weights.sum() * BAR_WIDTH)].astype(int).tolist()
    parts = "".join(
        f'<TD BGCOLOR="{colour}" WIDTH="{end - start}" HEIGHT="6" FIXEDSIZE="TRUE"></TD>'
        for colour, (start, end) in zip(colours, pairwise(edges), strict=True)
        if end > start
    )
    size = f'WIDTH="{BAR_WIDTH}" HEIGHT="6" FIXEDSIZE="TRUE"'
    return _cell(f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0" {size}><TR>{parts}</TR></TABLE>')


def _cell(content: str) -> str:
    return f"<TR><TD>{content}</TD></TR>"


def _table(rows: list[str]) -> str:
    return f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="1">{"".join(rows)}</TABLE>>'


def _attributes(looks: Mapping[str, object]) -> str:
    return ", ".join(f'{name}="{value}"' for name, value in looks.items())
