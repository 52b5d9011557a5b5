"""What stands beside the heatmap: all the metrics, one class's arithmetic, the worst confusions, the curves."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from engine.metrics import averages, ranked_confusions
from engine.rendering import class_colours, flagging_sentence

from .. import text
from ..components.charts import chart
from ..components.presenting import presenting
from ..components.tables import excerpt_table, pickable_table
from ..components.widgets import class_picker
from ..figures.curves import calibration_chart, gains_curve, precision_recall_curve, roc_curve
from ..figures.heatmap import Highlights
from ..practice.panel import practice_link
from ..state import Choice
from ..state.page_choices import Trail
from .chart import cell_opener, presented_chart, shown_class
from .headline import headline
from .metric_tables import METRICS, UNDEFINED, decimal, metric_table
from .source import MatrixSource

MOST_CONFUSIONS = 200
BADGES = {"tp": "green", "fn": "orange", "fp": "violet", "tn": "gray"}
MEANINGS = {
    "tp": "true positives: {0}, and predicted so",
    "fn": "false negatives: {0}, but missed",
    "fp": "false positives: not {0}, but predicted so",
    "tn": "true negatives: not {0}, nor predicted so",
}
FORMULAS = {
    "precision": r"\dfrac{{{tp}}}{{{tp} + {fp}}}",
    "recall": r"\dfrac{{{tp}}}{{{tp} + {fn}}}",
    "specificity": r"\dfrac{{{tn}}}{{{tn} + {fp}}}",
    "f1": r"\dfrac{{2 \times {tp}}}{{2 \times {tp} + {fp} + {fn}}}",
}
GUESSING = "The dotted line is guessing."
GAINS = f"How much of the class you find by acting on rows in the order of their shares. {GUESSING}"
CALIBRATION = (
    "On the dotted line, shares can be read as chances: of the rows given 30%, 30% are of the class. "
    "The bars are 95% intervals, and a lower Brier score is better."
)


def matrix_presentation(source: MatrixSource) -> None:
    with presenting(source.workspace) as top:
        with top:
            headline(source)
        left, right = st.columns([10, 9], gap="medium")
        with left:
            presented_chart(source, Highlights(source.index_of(shown_class(source).value)))
        with right:
            class_panel(source)


def metrics_panel(source: MatrixSource) -> None:
    if scored := source.scored:
        st.markdown(text.markdown(flagging_sentence(source.matrix, source.positive, source.words)))
    _figures(source.matrix.overall()[["accuracy", "balanced_accuracy", "kappa", "mcc"]].items())
    metric_table(source.matrix.per_class(), "Class", "Each class's counts and metrics", most_rows=7)
    is_lesson = source.selected is not None and not source.selected.is_for_analysis
    with st.expander("More metrics", type="compact") if is_lesson else st.container():
        if scored:
            _figures(each for each in scored.ranking().figures().items() if scored.are_chances or each[0] != "brier")
        metric_table(averages(source.matrix), "Average", "The metrics averaged over the classes", most_rows=3)


def _figures(figures: Iterable[tuple[Any, float]]) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for name, value in figures:
            label, definition = METRICS[name]
            st.metric(label, decimal(value), help=definition, width=140)


def class_panel(source: MatrixSource, offers_practice: bool = False) -> None:
    selected = shown_class(source)
    class_picker(selected, source.classes.tolist(), "Class shown")
    index = source.index_of(selected.value)
    metrics = source.matrix.per_class()
    name = f"**{text.markdown(text.shortened(selected.value, 24))}**"
    counts = {region: int(metrics[region].iloc[index]) for region in BADGES}
    lines = (f":{BADGES[r]}-badge[{r.upper()} {counts[r]:,}] {MEANINGS[r].format(name)}" for r in counts)
    st.markdown("  \n".join(lines))
    symbols = {region: rf"\mathrm{{{region.upper()}}}" for region in counts}
    for metric, formula in FORMULAS.items():
        result = decimal(metrics[metric].iloc[index])
        ending = rf"\text{{, {UNDEFINED}}}" if result == UNDEFINED else rf"= \mathbf{{{result}}}"
        # Each is a formula of its own, so that a narrow screen can break the line between them.
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            st.markdown(rf"$\text{{{METRICS[metric][0]}}} = {formula.format(**symbols)}$", width="content")
            st.markdown(f"$= {formula.format(**counts)} {ending}$", width="content")
    if offers_practice:
        practice_link(source.workspace, "matrix")


def confusions_panel(source: MatrixSource, trail: Choice[Trail]) -> None:
    ranked, on_cell = ranked_confusions(source.matrix), cell_opener(trail)
    if ranked.empty:
        st.markdown("No row was given the wrong class.")
        return
    worst = ranked.head(MOST_CONFUSIONS)
    shown = worst.astype({"actual": "str", "predicted": "str"}).assign(share=100 * worst["share"])
    options: dict = {
        "is_excerpt": len(worst) < len(ranked),
        "hide_index": True,
        "most_rows": 14,
        "alt": "The confusions, commonest first",
        "column_config": {
            "actual": "Actual",
            "predicted": "Predicted",
            "rows": "Rows",
            "share": st.column_config.ProgressColumn("Share of the actual class", format="%.1f%%", max_value=100),
        },
    }
    if source.answers:
        actual, predicted = (source.classes.get_indexer(worst[axis]).tolist() for axis in ("actual", "predicted"))
        pickable_table(shown, "confusions", lambda i: on_cell((actual[i], predicted[i])), **options)
    else:
        excerpt_table(shown, "confusions", **options)
    if len(ranked) > len(worst):
        st.caption(f"The worst {len(worst)} of {len(ranked):,} confusions.")


def curves_panel(source: MatrixSource) -> None:
    """A file has scores for one class only."""
    assert source.scored
    selected = shown_class(source) if source.selected else source.scored.interest
    with st.container(horizontal=True, vertical_alignment="center"):
        class_picker(selected, source.classes.tolist() if source.selected else [selected.value], "Class shown")
        st.caption("The dot is the matrix on screen.")
    index = source.index_of(selected.value)
    curves = source.scored.curves(index)
    if not 0 < curves.prevalence < 1:
        st.markdown(
            f"{'None' if curves.prevalence == 0 else 'All'} of these rows are of this class, so it has no curves."
        )
        return
    colour = class_colours(len(source.classes))[index]
    now, calibration = source.matrix.per_class().iloc[index], source.scored.calibration(index)
    charts = [
        ("**Gains**: highest shares first", GAINS, gains_curve(curves, colour, now)),
        (f"**Calibration**: Brier {decimal(calibration.brier)}", CALIBRATION, calibration_chart(calibration, colour)),
        (f"**ROC**: area {decimal(curves.roc_auc)}", GUESSING, roc_curve(curves, colour, now)),
        (
            f"**Precision and recall**: area {decimal(curves.average_precision)}",
            GUESSING,
            precision_recall_curve(curves, colour, now),
        ),
    ]
    if not source.scored.are_chances:
        del charts[1]
    columns = [*st.columns(2, gap="xsmall"), *st.columns(2, gap="xsmall")]
    for column, (heading, meaning, figure) in zip(columns, charts, strict=False):
        with column.container(gap=None):
            st.markdown(heading, help=meaning)
            chart(figure, heading.replace("*", ""))
