"""What a tree's picture shows: its boxes and arrows, with their words and colours. `dot` and `svg` write it out."""

import re
import textwrap
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..explaining.segments import class_rates
from ..targets import Quantity
from ..trees.tree import Tree
from ..wording import counted
from .folding import Folding, View, fold
from .formats import share_text
from .palette import LOW_TO_HIGH, class_colours
from .phrases import answer_text, class_counts, short_label

# The picture brings its own paper, so it is legible on any background.
PAPER, INK, LINE, ACCENT = "#ffffff", "#1b2422", "#7d8885", "#1f9582"
PICTURE_COLOURS = {"paper": PAPER, "line": LINE, "accent": ACCENT}
LEAF_OPACITY = 0.19
DEEPEST_SHADE = 0.65  # ink stays legible on every class's colour at this opacity
PALEST_SHADE = 0.04
SHADED_SPAN = 2  # standard deviations either side of the mean, so that one outlying leaf does not pale the rest
BAR_WIDTH = 64
LINE_LENGTH = 20
MOST_LINES = 4
# Even a picture that folds nothing must cut somewhere: Graphviz refuses a label of more than 16,384 bytes.
LONGEST_WHOLE_TEXT = 1_000

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Stroke:
    colour: str = LINE
    width: int = 1
    dash: str | None = None  # "dashed" or "dotted"


@dataclass(frozen=True)
class Box:
    """A node, or a stub that stands for nodes folded away. Each text is a list of lines."""

    name: str
    kinds: tuple[str, ...]
    leads_to: int  # the node that a click selects
    title: list[str]
    summary: list[str]
    bar: list[tuple[str, int]] = field(default_factory=list)  # a colour and a width for each class
    details: list[list[str]] = field(default_factory=list)
    remark: list[str] = field(default_factory=list)
    stroke: Stroke = Stroke()
    fill: str = PAPER
    ink: str = INK


@dataclass(frozen=True)
class Arrow:
    source: str
    target: str
    label: list[str]
    kind: str | None = None
    stroke: Stroke = Stroke()
    ink: str = INK


class Picture:
    """`boxes` has parents before their children, and `arrows` has each box's own from left to right."""

    def __init__(self, tree: Tree, view: View) -> None:
        self._tree, self._view = tree, view
        self._paint = self._by_mean if isinstance(tree.target, Quantity) else self._by_class
        self._lit = set() if view.path_to is None else set(tree.path(view.path_to))
        self._removed: set[int] = set()
        self.boxes: list[Box] = []
        self.arrows: list[Arrow] = []

        folding = fold(tree, view)
        if folding.top:
            parent, above = int(tree.parents[folding.top]), counted(tree.depths[folding.top], "level")
            self.boxes.append(self._stub("above", parent, tree.column(parent).name, f"{above} above"))
            self.arrows.append(self._arrow("above", folding.top))
        for node, children in folding.children.items():
            if node in view.cut or node in self._removed:
                self._removed.update(children)
            self.boxes.append(self._box(node, 0 if children else folding.hidden.get(node, 0)))
            self.arrows += [self._arrow(f"n{node}", child) for child in children]
            if children and node in folding.hidden:
                self.boxes.append(self._other_branches(node, folding))
                self.arrows.append(Arrow(f"n{node}", f"more{node}", [], stroke=Stroke(dash="dotted")))

    def _box(self, node: int, n_hidden: int) -> Box:
        tree, view = self._tree, self._view
        is_leaf, answer = view.is_opened(node) and tree.is_leaf(node), answer_text(tree, node, view.target)
        box = Box(
            f"n{node}", ("unopened",), node, ["?"], [counted(tree.n_rows[node], "row")], stroke=Stroke(dash="dashed")
        )
        if is_leaf:
            box = replace(box, kinds=("leaf",), title=self._lines(answer))
        elif view.is_opened(node):
            box = replace(box, kinds=("split",), title=self._lines(tree.column(node).name), stroke=Stroke())
        box = self._paint(box, node, is_leaf)
        if node in view.cut:
            box = replace(box, remark=self._lines(f"pruned to {answer}"))
        elif n_hidden:
            box = replace(box, remark=[f"+{n_hidden:,} more"])
        return self._marked(box, node)

    def _by_class(self, box: Box, node: int, is_leaf: bool) -> Box:
        """Return the box with its node's classes, as a bar, counts and colour."""
        tree, view = self._tree, self._view
        weights, names, colours = tree.class_weights(node), tree.classes.names, class_colours(len(tree.classes))
        box = replace(box, bar=_bar(colours, weights))
        if is_leaf:
            colour = colours[tree.answer(node, view.target)]
            box = replace(box, stroke=Stroke(colour), fill=tint(colour, LEAF_OPACITY))
        if view.shaded_by is not None:
            rate = class_rates(tree, node)[view.shaded_by]
            detail = self._lines(f"{share_text(rate)} are {names[view.shaded_by]}")
            return replace(box, details=[detail], fill=tint(colours[view.shaded_by], DEEPEST_SHADE * rate))
        if np.count_nonzero(weights) > 1 or not is_leaf or node in view.steps:
            counts = _packed([*class_counts(weights, names, 2).values()])
            return replace(box, details=[self._lines(line) for line in counts])
        return box

    def _by_mean(self, box: Box, node: int, is_leaf: bool) -> Box:
        """Return the box with its node's mean. The higher that is, the deeper a leaf's shade."""
        if is_leaf:
            box = replace(box, stroke=Stroke(LOW_TO_HIGH))
        if is_leaf or self._view.shaded_by is not None:
            shade = np.interp(self._tree.means[node], self._shaded_range, (PALEST_SHADE, DEEPEST_SHADE))
            box = replace(box, fill=tint(LOW_TO_HIGH, float(shade)))
        if is_leaf and node not in self._view.steps:
            return box
        return replace(box, details=[self._lines(f"mean {answer_text(self._tree, node)}")])

    @cached_property
    def _shaded_range(self) -> tuple[float, float]:
        means, reach = self._tree.means, SHADED_SPAN * self._tree.variances[0] ** 0.5
        return max(means.min(), means[0] - reach), min(means.max(), means[0] + reach)

    def _marked(self, box: Box, node: int) -> Box:
        if node in self._removed:
            box = replace(box, kinds=("removed",), stroke=Stroke(dash="dotted"), fill=PAPER, ink=LINE)
        if node in self._lit:
            box = replace(box, kinds=(*box.kinds, "lit"), stroke=replace(box.stroke, colour=ACCENT, width=2))
        if node == self._view.current:
            box = replace(box, kinds=(*box.kinds, "current"), stroke=replace(box.stroke, colour=ACCENT, width=3))
        return box

    def _other_branches(self, node: int, folding: Folding) -> Box:
        branches, shown = self._tree.children(node), folding.children[node]
        runs = range(shown[0], branches.stop), branches
        first_hidden = next(each for run in runs for each in run if each not in shown)
        rest = counted(len(branches) - len(shown), "branch", "branches")
        return self._stub(f"more{node}", first_hidden, f"+{folding.hidden[node]:,} more", f"in {rest}")

    def _stub(self, name: str, leads_to: int, title: str, summary: str) -> Box:
        return Box(name, ("stub",), leads_to, self._lines(title), [summary], stroke=Stroke(dash="dotted"))

    def _arrow(self, source: str, node: int) -> Arrow:
        branch = self._tree.branch_into(node)
        arrow = Arrow(source, f"n{node}", self._lines(short_label(branch) if self._view.most else branch.label))
        if node in self._lit:
            return replace(arrow, kind="lit", stroke=Stroke(ACCENT, 3))
        if node in self._removed:
            return replace(arrow, kind="removed", stroke=Stroke(dash="dotted"), ink=LINE)
        return arrow

    def _lines(self, text: str) -> list[str]:
        """Return the text wrapped. A word is never broken, unless it is too long for a folded picture."""
        if len(text) > LONGEST_WHOLE_TEXT:
            text = f"{text[: LONGEST_WHOLE_TEXT - LINE_LENGTH]}…{text[-LINE_LENGTH:]}"
        wrap = textwrap.TextWrapper(LINE_LENGTH, break_long_words=False, break_on_hyphens=False).wrap
        lines = wrap(UNPRINTABLE.sub(" ", text))
        if self._view.most:
            lines = [part for line in lines for part in textwrap.wrap(line, 2 * LINE_LENGTH, break_on_hyphens=False)]
            if len(lines) > MOST_LINES:
                # The ending is wrapped from the back, so that "and 3 more" is not cut to "more".
                backwards = wrap(" ".join(lines[-2:])[::-1])
                lines = [*lines[: MOST_LINES - 1], f"… {backwards[0][::-1]}"]
        return lines or ["\N{NO-BREAK SPACE}"]


def tint(colour: str, opacity: float) -> str:
    """Return the colour as it looks on white paper at this opacity."""
    return "#" + bytes(round(255 - opacity * (255 - channel)) for channel in bytes.fromhex(colour[1:])).hex()


def _bar(colours: list[str], weights: np.ndarray) -> list[tuple[str, int]]:
    edges = np.r_[0, np.rint(np.cumsum(weights) / weights.sum() * BAR_WIDTH)].astype(int).tolist()
    return [(colour, end - start) for colour, (start, end) in zip(colours, pairwise(edges), strict=True) if end > start]


def _packed(items: list[str]) -> list[str]:
    """Return the items on one line if they are short, else a line each."""
    line = ", ".join(items)
    return [line] if len(line) <= LINE_LENGTH else items
