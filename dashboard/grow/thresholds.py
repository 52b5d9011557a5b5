"""Gain against threshold over the rows' distribution, as SVG that is light enough to be sent ahead with each step."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.encoding import Column, DateColumn
from engine.explaining import NodeGains, ThresholdCurve
from engine.rendering import Figures, class_colours
from engine.wording import category_text, counted, listed

from ..figures.style import round_numbers

MOST_DATE_TICKS = 4


@dataclass(frozen=True)
class ThresholdChart:
    """What slots.html draws. Positions are per cents of a panel's width from the left, or height from the top."""

    ticks: list[tuple[float, str]]
    points: list[tuple[float, float, str]]  # each with its tooltip
    marked: tuple[float, str] | None
    bars: list[tuple[str, str, str]]  # a class's name, its colour and the path of its bars
    greatest_gain: str
    tallest_bar: float
    note: str


def threshold_chart(curve: ThresholdCurve, gains: NodeGains, is_best: bool) -> ThresholdChart:
    """`is_best` tells that the marked threshold was chosen by its gain, and not by hand."""
    column, figure = curve.column, Figures.at(gains.tree, gains.node)
    classes = [category_text(label) for label in gains.tree.target.output_labels]
    low, high = np.nan_to_num(curve.bar_edges[[0, -1]])  # an edge can lie past the greatest float

    def across(values: np.ndarray) -> list[float]:
        shares = (values / 2 - low / 2) / (high / 2 - low / 2 or 1)  # halves cannot overflow
        return [round(100 * share, 2) for share in np.clip(shares, 0, 1).tolist()]

    greatest, xs = float(np.nanmax(curve.gains, initial=0)), across(curve.thresholds)
    points = [
        (x, round(100 - 100 * gain / (greatest or 1), 1), f"{figure(gain)} at {column.threshold_text(threshold)}")
        for x, gain, threshold in zip(xs, curve.gains.tolist(), curve.thresholds, strict=True)
        if not np.isnan(gain)
    ]
    marked = None if curve.marked is None else (xs[curve.marked], column.threshold_text(curve.thresholds[curve.marked]))
    ticks, tallest = round_ticks(column, low, high), float(curve.bars.sum(axis=1).max())
    return ThresholdChart(
        ticks=list(zip(across(np.array(list(ticks))), ticks.values(), strict=True)),
        points=points,
        marked=marked,
        bars=_bars(across(curve.bar_edges), 100 * curve.bars / (tallest or 1), classes),
        greatest_gain=figure(greatest),
        tallest_bar=tallest,
        note=_note(curve, is_best),
    )


def round_ticks(column: Column, low: float, high: float) -> dict[float, str]:
    """Return a few round values between two cells, each with its label."""
    if not isinstance(column, DateColumn):
        return {tick: column.cell_text(float(f"{tick:.15g}")) for tick in round_numbers(low, high)}
    first, last = column.values(np.array([np.ceil(low), high]))
    for unit in "YMDhms":  # the longest of which two begin in the span
        start, end = (first - np.timedelta64(1, "s")).astype(f"M8[{unit}]") + 1, last.astype(f"M8[{unit}]")
        if end > start:
            break
    n_units = int((end - start).astype(int)) + 1
    dates = start + np.arange(0, n_units, max(1, -(-n_units // MOST_DATE_TICKS)))
    labels = map(str, dates) if unit in "YMD" else map(column.cell_text, pd.to_datetime(dates))
    return dict(zip(column.read(pd.Series(dates.astype("M8[s]"))).tolist(), labels, strict=True))


def _bars(edges: list[float], heights: np.ndarray, classes: list[str]) -> list[tuple[str, str, str]]:
    tops, bars = 100 - heights.cumsum(axis=1), []
    for index, (name, colour) in enumerate(zip(classes, class_colours(len(classes)), strict=True)):
        boxes = [
            f"M{edges[bar]} {tops[bar, index]:.2f}H{edges[bar + 1]}v{heights[bar, index]:.2f}H{edges[bar]}z"
            for bar in np.flatnonzero(heights[:, index])
        ]
        if boxes:
            bars.append((name, colour, "".join(boxes)))
    return bars


def _note(curve: ThresholdCurve, is_best: bool) -> str:
    notes = [f"{counted(curve.n_thresholds, 'threshold')} tried"]
    if len(curve.thresholds) < curve.n_thresholds:
        notes.append(f"{len(curve.thresholds)} are plotted")
    if len(curve.ties) and is_best:
        notes.append(
            f"the gain is the same at {listed(map(curve.column.threshold_text, curve.ties))}, and the lowest wins"
        )
    if curve.n_missing:
        notes.append(
            f"the side that gains more takes the {counted(curve.n_missing, 'row')} with no {curve.column.kind}"
        )
    return "; ".join(notes) + "."
