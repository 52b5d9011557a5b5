"""A node's rows as dots, with a split's threshold and each branch's mean, as SVG to be sent ahead with each step."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.explaining import Candidate, NodeGains
from engine.rendering import Figures, answer_text, class_colours, short_label
from engine.trees import Tree

from ..figures.style import MUTED, round_numbers
from .thresholds import round_ticks

MOST_BRANCHES = 30
MOST_STICKS = 40  # with more rows, a band of one standard deviation shows the spread instead
MARGIN = 5  # per cent
MISSING_FROM = 88  # per cent of the width; rows with no number stand beyond it


class Group(NamedTuple):
    """A branch, or the whole node."""

    label: str
    mean: str
    variance: str
    colour: str
    left: float
    right: float
    level: float  # of its mean
    reach: float  # its standard deviation


class Dot(NamedTuple):
    x: float
    y: float
    group: Group
    tip: str


@dataclass(frozen=True)
class DotChart:
    """What slots.html draws. Positions are per cents of the width from the left, or of the height from the top."""

    target: str
    feature: str
    whole: Group
    branches: list[Group]  # none while they would give a guess away
    strips: list[str]  # the groups of categories, if `branches` does not name them
    dots: list[Dot]
    cuts: list[float]  # between the branches
    across: list[tuple[float, str]]
    up: list[tuple[float, str]]
    has_sticks: bool
    note: str


class _Layout(NamedTuple):
    xs: np.ndarray  # of the sampled rows
    edges: list[float]  # of the branches
    ticks: list[tuple[float, str]]


def dot_chart(gains: NodeGains, split: Candidate | None, numbers: np.ndarray, is_hidden: bool) -> DotChart:
    """`numbers` has each sampled row's number. With `is_hidden`, no threshold or branch's mean is drawn."""
    target, sample, text = gains.tree.quantity, gains.sample, Figures.at(gains.tree, gains.node)
    tree, nodes = (split.tree, split.tree.children(split.node)[:MOST_BRANCHES]) if split else (gains.tree, [gains.node])
    values = sample.values if sample else np.empty(0)
    taken = sample.branches(split) if sample and split else np.zeros(len(values), dtype=int)
    means, spreads = tree.means[nodes], np.sqrt(tree.variances[nodes])
    extent = np.r_[values, means] if sample else np.r_[means - spreads, means + spreads]
    low, high = float(extent.min()), float(extent.max())

    def group(tree: Tree, node: int, label: str, colour: str, left: float, right: float) -> Group:
        mean, variance = tree.means[node], float(tree.variances[node])
        level, top = 100 - _scaled(np.array([mean, mean + variance**0.5]), low, high)
        return Group(label, answer_text(tree, node), text(variance), colour, left, right, level, round(level - top, 2))

    is_threshold = bool(sample and split and np.isfinite(split.threshold))
    layout = _along(split, sample.cells(split)) if is_threshold and sample and split else _in_strips(taken, len(nodes))
    whole = group(gains.tree, gains.node, "All", MUTED, 0, 100)
    labels = [short_label(tree.branch_into(node)) for node in nodes] if split else []
    looks = zip(nodes, labels, class_colours(len(nodes)), pairwise(layout.edges), strict=False)
    branches = [] if is_hidden else [group(tree, node, label, colour, *span) for node, label, colour, span in looks]
    ys = 100 - _scaled(values, low, high)
    dots = [
        Dot(x, round(y, 2), branches[index] if branches else whole, f"Row {number}: {tree.target.label_text(value)}")
        for x, y, index, number, value in zip(layout.xs.round(2), ys, taken, numbers, values, strict=True)
        if index < len(nodes)
    ]
    ticks, has_sticks = round_numbers(low, high), bool(sample) and len(dots) <= MOST_STICKS
    return DotChart(
        target=target.name or "Target",
        feature=split.feature if split else "",
        whole=whole,
        branches=branches,
        strips=labels if is_hidden and not is_threshold else [],
        dots=dots,
        cuts=[] if is_hidden and is_threshold else layout.edges[1:-1],
        across=layout.ticks,
        up=[(100 - y, target.answer_text(tick)) for y, tick in zip(_scaled(ticks, low, high), ticks, strict=True)],
        has_sticks=has_sticks,
        note=_note(gains, split, len(dots), has_sticks),
    )


def _scaled(values: np.ndarray, low: float, high: float, width: float = 100) -> np.ndarray:
    """Return positions within a width, with a margin at each end. Halves cannot overflow."""
    shares = (values / 2 - low / 2) / (high / 2 - low / 2) if high > low else np.full(len(values), 0.5)
    return np.asarray(np.round(MARGIN + shares * (width - 2 * MARGIN), 2))


def _along(split: Candidate, cells: np.ndarray) -> _Layout:
    """Place the rows by their numbers, either side of the threshold."""
    is_missing = np.isnan(cells)
    known, width = np.r_[cells[~is_missing], split.threshold], MISSING_FROM if is_missing.any() else 100
    low, high = float(known.min()), float(known.max())
    xs, ticks = _scaled(cells, low, high, width), round_ticks(split.column, low, high)
    xs[is_missing] = _evenly(int(np.sum(is_missing)), MISSING_FROM, 100)
    labels = list(zip(_scaled(np.array(list(ticks)), low, high, width).tolist(), ticks.values(), strict=True))
    edges = [0, float(_scaled(known[-1:], low, high, width)[0]), width]
    return _Layout(xs, edges, labels + [((MISSING_FROM + 100) / 2, "missing")] * bool(is_missing.any()))


def _in_strips(taken: np.ndarray, n_branches: int) -> _Layout:
    """Give each branch a strip, with its rows side by side in the table's order."""
    xs, edges = np.zeros(len(taken)), np.linspace(0, 100, n_branches + 1).round(2).tolist()
    for index, (left, right) in enumerate(pairwise(edges)):
        xs[taken == index] = _evenly(int(np.sum(taken == index)), left, right)
    return _Layout(xs, edges, [])


def _evenly(count: int, left: float, right: float) -> np.ndarray:
    gap = (right - left) / 20
    return np.linspace(left + gap, right - gap, count + 2)[1:-1]


def _note(gains: NodeGains, split: Candidate | None, n_dots: int, has_sticks: bool) -> str:
    band = "a band is one standard deviation either side of a mean"
    if gains.sample is None:
        return f"A model file holds no rows to plot; {band}."
    n_rows = gains.sample.n_distinct
    rows = "A dot is a row" if n_dots == n_rows else f"The dots are {n_dots:,} of {n_rows:,} rows"
    if split and split.n_branches > MOST_BRANCHES:
        rows += f", in the first {MOST_BRANCHES} of {split.n_branches:,} branches"
    if not gains.impurity:
        return f"{rows}."
    return f"{rows}. A variance is the mean of its sticks squared." if has_sticks else f"{rows}; {band}."
