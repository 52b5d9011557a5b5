"""A number's errors: the sentence, predicted against actual, the measures and the ranges' coverage."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.evaluation import UNSEEN, group_rows, residuals_of
from engine.metrics import Residuals
from engine.models import NOT_MEASURED
from engine.rendering import (
    MEASURE_TITLES,
    NOT_PROMISED,
    bias_sentence,
    coverage_sentence,
    error_sentence,
    interval_text,
    measure_text,
    measure_texts,
)
from engine.wording import per_cent

from .. import text
from ..components.charts import chart
from ..components.tables import text_table
from ..figures.estimates import MOST_POINTS, estimates_chart
from ..panels.model_menus import coverage_menu
from ..state import Choice
from ..state.model_controls import COVERAGES
from ..state.page_choices import MatrixTab, Trail
from .headline import fair_headline, source_notes
from .source import ErrorSource

HEIGHT = 400
MEANINGS = {
    "mae": "Mean absolute error: the typical miss.",
    "rmse": "Root mean squared error: it counts large misses more.",
    "r2": "The part of the variance that is explained: 1 is perfect, 0 is no better than these rows' mean.",
    "bias": "Estimate minus actual, on average: above 0, the estimates run high.",
    "coverage": "How many of the actual values lie within their ranges.",
}


def error_headline(source: ErrorSource) -> None:
    if fair_headline(source, f"typically off by **{text.markdown(source.quantity.text(source.shown.mae))}**."):
        return
    sentence = text.markdown(error_sentence(source.shown, source.quantity))
    with st.container(gap="xxsmall"):
        if source.shown.beats_baseline:
            st.markdown(f"**{sentence}**")
        else:
            st.warning(sentence, icon=":material/warning:")
        aim = f"{per_cent(source.quantity.coverage)} " if source.selected else ""  # a file does not say
        held = f" Its {aim}ranges hold {source.shown.coverage:.1%} of the actual values." * source.shown.has_ranges
        st.caption(f"{source.subject}.{held} {text.markdown(bias_sentence(source.shown, source.quantity))}")
        source_notes(source)


def error_chart(source: ErrorSource, trail: Choice[Trail], height: int = HEIGHT, key: str = "estimates") -> None:
    """A click on a cell opens its rows, and one on a point opens that row among its cell's."""
    now, rows = trail.value, source.positions

    def clicked(actual: int, predicted: int, row: int | None = None) -> None:
        trail.set(Trail(now.side, (actual, predicted), row, part=now.part))

    figure = estimates_chart(source.residuals, rows, source.quantity, height, now.cell)
    chart(figure, f"{source.title}: predicted against actual", f"{key}-{now.cell}", clicked)


def errors_view(source: ErrorSource, trail: Choice[Trail], _: MatrixTab | None) -> None:
    error_headline(source)
    error_chart(source, trail, HEIGHT - 40 * trail.value.is_open)
    if len(source.positions) > MOST_POINTS:
        how = "A stronger colour means more rows: click a cell for them."
    else:
        how = "Click a point for its row."
    st.caption(f"On the dotted line, the estimate is exact. {how}")


def row_estimate(source: ErrorSource, row: int) -> str:
    """Return Markdown: the row's estimate with any range, and how far that is from its actual value."""
    found, amount = source.residuals, source.quantity.text
    estimate, actual, off, low, high = (
        text.markdown(amount(values[row]))
        for values in (found.estimate, found.actual, found.misses, found.low, found.high)
    )
    span = f" ({per_cent(source.quantity.coverage)} range: {low} to {high})" if found.has_ranges else ""
    how = f"{off} too {'high' if found.errors[row] > 0 else 'low'}" if found.errors[row] else "exact"
    return f"The estimate is **{estimate}**{span}, and the actual value {actual}: {how}."


def measures_panel(source: ErrorSource) -> None:
    table = measure_texts(source.outcomes, source.residuals)
    text_table(table, "The measures of error, beside those of always answering the mean")
    mean = text.markdown(source.quantity.text(source.residuals.mean))
    lines = [
        f"**{MEASURE_TITLES[name]}**: {meaning}"
        for name, meaning in MEANINGS.items()
        if MEASURE_TITLES[name] in table.index
    ]
    lines.append(f"The mean is that of {'the training' if source.selected else 'these'} rows, {mean}.")
    st.caption("  \n".join(lines))


def ranges_panel(source: ErrorSource) -> None:
    selected, rows, found = source.selected, source.rows, source.residuals
    assert selected and rows
    if not found.has_ranges:
        st.markdown(_why_no_ranges(source))
        return
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.markdown(text.markdown(coverage_sentence(found, source.quantity)))
        coverage_menu(selected)
    if is_by_time := selected.model.split.kind == "time":
        st.caption(NOT_PROMISED)

    def at(coverage: float) -> Residuals:
        predictor = selected.predictor.with_target(source.quantity.with_coverage(coverage))
        return source.memo(("ranges", coverage), partial(residuals_of, predictor, rows.X, rows.y))

    _coverages(
        source, "Aim" if is_by_time else "Promised", {per_cent(coverage): at(coverage) for coverage in COVERAGES}
    )
    bands = group_rows(found.estimate)
    by_band = [found.take(bands.rows_in(band)) for band in range(len(bands.names))]
    names = [
        " to ".join(source.quantity.text(end) for end in (each.estimate.min(), each.estimate.max())) for each in by_band
    ]
    _coverages(
        source, f"{per_cent(source.quantity.coverage)} ranges, by estimate", dict(zip(names, by_band, strict=True))
    )


def _why_no_ranges(source: ErrorSource) -> str:
    assert source.selected and source.rows
    if not source.selected.model.is_forest:
        return "A single tree gives no ranges. A forest does: they come from how far its trees disagree."
    if source.selected.predictor.has_ranges and source.rows.name in UNSEEN:
        return (
            "These rows set the ranges' width, so they cannot test it. On the Data page, set some aside as test rows."
        )
    if source.selected.model.imported_from:
        return NOT_MEASURED
    return "This forest gives no ranges: it has too few rows that it did not learn from to set their width by."


def _coverages(source: ErrorSource, heading: str, by_name: dict[str, Residuals]) -> None:
    rows = {}
    for name, found in by_name.items():
        value, low, high = found.intervals().loc["coverage"]
        measured = (
            measure_text(source.outcomes, "coverage", value),
            interval_text(source.outcomes, "coverage", low, high),
        )
        rows[name] = [*measured, source.quantity.text(found.width)]
    table = pd.DataFrame.from_dict(rows, "index", columns=["Measured", "95% interval", "Mean width"])
    text_table(table.rename_axis(heading), f"{heading}: how many of the actual values the ranges hold")
