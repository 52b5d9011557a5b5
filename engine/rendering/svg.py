"""A tree as SVG, for places that have no Graphviz: a notebook, the report and a forest's thumbnails."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import accumulate, zip_longest
from unicodedata import east_asian_width

from ..trees.tree import Tree
from .folding import View
from .picture import BAR_WIDTH, PAPER, Arrow, Box, Picture, Stroke

SMALL = View(most=30)

FONT_SIZE, TITLE_SIZE, LINE_HEIGHT = 12, 13, 15
BAR_HEIGHT = 10  # with the space around it
PADDING, GAP, DROP = 6, 8, 12
DASHES = {None: "none", "dashed": "5 3", "dotted": "2 3"}

Extent = tuple[float, float]


def to_svg(tree: Tree, view: View = SMALL, brief: bool = False) -> str:
    """Return an <svg> element of as much of the tree as the view has room for. `brief` boxes have no figures."""
    picture = Picture(tree, view)
    boxes = {box.name: replace(box, summary=[], details=[], remark=[]) if brief else box for box in picture.boxes}
    into = {arrow.target: arrow for arrow in picture.arrows}
    centres, width = _centres(boxes, into)
    tops, bends, height = _levels(boxes, into)

    shapes = [f'<rect width="100%" height="100%" rx="6" fill="{PAPER}"/>']
    for name, arrow in into.items():
        start = centres[arrow.source], tops[arrow.source]
        shapes += _arrow(arrow, start, bends[name], (centres[name], tops[name]))
    for name, box in boxes.items():
        shapes += _box(box, centres[name], tops[name])
    size = f'width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}"'
    font = f'font-family="Arial, Helvetica, sans-serif" font-size="{FONT_SIZE}" text-anchor="middle"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {font}>{"".join(shapes)}</svg>'


# Layout


def _text_width(lines: list[str], size: int = FONT_SIZE) -> float:
    """Return a generous guess, since the font is the reader's."""

    def ems(letter: str) -> float:
        if east_asian_width(letter) in "WF":
            return 1.0
        return 0.75 if letter.isupper() or letter in "mw%" else 0.55

    return size * max((sum(map(ems, line)) for line in lines), default=0)


def _body(box: Box) -> list[str]:
    return [line for lines in box.details for line in lines]


def _box_width(box: Box) -> float:
    plain = _text_width([*box.summary, *_body(box), *box.remark])
    return max(_text_width(box.title, TITLE_SIZE + 1), plain, BAR_WIDTH) + 2 * PADDING


def _box_height(box: Box) -> float:
    n_lines = len(box.title) + len(box.summary) + len(_body(box)) + len(box.remark)
    return n_lines * LINE_HEIGHT + (BAR_HEIGHT if box.bar else 0) + PADDING


def _centres(boxes: dict[str, Box], into: dict[str, Arrow]) -> tuple[dict[str, float], float]:
    """Return each box's centre and the picture's width. Subtrees are pushed together until they touch at some level."""
    children = defaultdict(list)
    for arrow in into.values():
        children[arrow.source].append(arrow.target)
    outlines: dict[str, list[Extent]] = {}  # how far a subtree reaches at each of its levels, from its root's centre
    offsets: dict[str, float] = {}  # from the parent's centre
    for name in reversed(boxes):
        below: list[Extent] = []
        shifts = []
        for child in children[name]:
            outline = outlines.pop(child)
            shift = max((left[1] + GAP - right[0] for left, right in zip(below, outline, strict=False)), default=0)
            moved = [(start + shift, end + shift) for start, end in outline]
            below = [((left or right)[0], (right or left)[1]) for left, right in zip_longest(below, moved)]
            shifts.append(shift)
        middle = (shifts[0] + shifts[-1]) / 2 if shifts else 0
        offsets |= {child: shift - middle for child, shift in zip(children[name], shifts, strict=True)}
        half = max(_box_width(boxes[name]), _text_width(into[name].label) if name in into else 0) / 2
        outlines[name] = [(-half, half), *((start - middle, end - middle) for start, end in below)]

    [(root, outline)] = outlines.items()
    centres = {root: GAP - min(start for start, _ in outline)}
    for name in list(boxes)[1:]:
        centres[name] = centres[into[name].source] + offsets[name]
    return centres, centres[root] + max(end for _, end in outline) + GAP


def _levels(boxes: dict[str, Box], into: dict[str, Arrow]) -> tuple[dict[str, float], dict[str, float], float]:
    """Return each box's top, the height at which the arrow into it bends, and the picture's height."""
    depths: dict[str, int] = {}
    box_heights: dict[int, float] = defaultdict(float)
    label_heights: dict[int, float] = defaultdict(float)
    for name, box in boxes.items():
        depth = depths[name] = depths[into[name].source] + 1 if name in into else 0
        box_heights[depth] = max(box_heights[depth], _box_height(box))
        if depth:
            label_heights[depth] = max(label_heights[depth], len(into[name].label) * LINE_HEIGHT + DROP)
    starts = list(accumulate((label_heights[depth] + box_heights[depth] + GAP for depth in box_heights), initial=GAP))
    bends = {name: starts[depth] for name, depth in depths.items()}
    return {name: bends[name] + label_heights[depth] for name, depth in depths.items()}, bends, starts[-1]


# Shapes


def _pen(stroke: Stroke) -> str:
    return f'stroke="{stroke.colour}" stroke-width="{stroke.width}" stroke-dasharray="{DASHES[stroke.dash]}"'


def _lines(lines: list[str], x: float, top: float, attributes: str) -> Iterator[str]:
    for number, line in enumerate(lines, start=1):
        yield f'<text x="{x:.1f}" y="{top + number * LINE_HEIGHT:.1f}" {attributes}>{escape(line)}</text>'


def _arrow(arrow: Arrow, start: tuple[float, float], bend: float, end: tuple[float, float]) -> Iterator[str]:
    x, top = end
    yield f'<path d="M{start[0]:.1f} {start[1]:.1f}V{bend:.1f}H{x:.1f}V{top:.1f}" fill="none" {_pen(arrow.stroke)}/>'
    height = len(arrow.label) * LINE_HEIGHT
    label_top = top - height - DROP / 2
    yield f'<rect x="{x - 3:.1f}" y="{label_top:.1f}" width="6" height="{height}" fill="{PAPER}"/>'
    yield from _lines(arrow.label, x, label_top - 3, f'fill="{arrow.ink}"')


def _box(box: Box, x: float, top: float) -> Iterator[str]:
    width, ink = _box_width(box), f'fill="{box.ink}"'
    geometry = f'x="{x - width / 2:.1f}" y="{top:.1f}" width="{width:.1f}" height="{_box_height(box):.1f}"'
    yield f'<rect class="{" ".join(box.kinds)}" {geometry} rx="6" fill="{box.fill}" {_pen(box.stroke)}/>'
    yield from _lines(box.title, x, top, f'{ink} font-size="{TITLE_SIZE}" font-weight="bold"')
    top += len(box.title) * LINE_HEIGHT
    yield from _lines(box.summary, x, top, ink)
    top += len(box.summary) * LINE_HEIGHT
    left = x - BAR_WIDTH / 2
    for colour, part in box.bar:
        yield f'<rect x="{left:.1f}" y="{top + 5:.1f}" width="{part}" height="6" fill="{colour}"/>'
        left += part
    if box.bar:
        top += BAR_HEIGHT
    yield from _lines(_body(box), x, top, ink)
    yield from _lines(box.remark, x, top + len(_body(box)) * LINE_HEIGHT, f'{ink} font-weight="bold"')
