"""What stands beside the heatmap: all the metrics, one class's arithmetic, the worst confusions, the curves."""

from collections.abc import Callable

import streamlit as st

from engine.metrics import averages, ranked_confusions
from engine.rendering import class_colours

from .. import text
from ..components.tables import ROW_HEIGHT, fitted_height, pickable_table
from ..figures.curves import precision_recall_curve, roc_curve
from ..figures.heatmap import Cell
from ..figures.style import CONFIG
from ..state import Choice
from .subject import Subject
from .tables import METRICS, UNDEFINED, decimal, metric_table

MOST_CONFUSIONS = 200
BADGES = {"tp": "green", "fn": "orange", "fp": "violet", "tn": "gray"}
MEANINGS = {
    "tp": "{0}, and predicted so",
    "fn": "{0}, but missed",
    "fp": "not {0}, but predicted so",
    "tn": "not {0}, nor predicted so",
}
FORMULAS = {
    "precision": r"\dfrac{{{tp}}}{{{tp} + {fp}}}",
    "recall": r"\dfrac{{{tp}}}{{{tp} + {fn}}}",
    "specificity": r"\dfrac{{{tn}}}{{{tn} + {fp}}}",
    "f1": r"\dfrac{{2 \times {tp}}}{{2 \times {tp} + {fp} + {fn}}}",
}


def metrics_panel(subject: Subject) -> None:
    overall = subject.matrix.overall()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name in ("accuracy", "balanced_accuracy", "kappa", "mcc"):
            label, definition = METRICS[name]
            st.metric(label, decimal(overall[name]), help=definition, width="content")
    metric_table(subject.matrix.per_class(), "Class", "Each class's counts and metrics", most_rows=7)
    metric_table(averages(subject.matrix), "Average", "The metrics averaged over the classes", most_rows=3)


def class_picker(subject: Subject, chosen: Choice[int]) -> None:
    names = [str(name) for name in subject.classes]
    st.selectbox("Class", range(len(names)), format_func=names.__getitem__, width=220, **chosen.bind())


def class_panel(subject: Subject, chosen: Choice[int]) -> None:
    class_picker(subject, chosen)
    metrics = subject.matrix.per_class()
    name = f"**{text.markdown(text.shortened(subject.classes[chosen.value], 24))}**"
    counts = {region: int(metrics[region].iloc[chosen.value]) for region in BADGES}
    for column, regions in zip(st.columns(2), (("tp", "fp"), ("fn", "tn")), strict=True):
        column.markdown(
            "  \n".join(f":{BADGES[r]}-badge[{r.upper()} {counts[r]:,}] {MEANINGS[r].format(name)}" for r in regions)
        )
    symbols = {region: rf"\mathrm{{{region.upper()}}}" for region in counts}
    lines = []
    for metric, formula in FORMULAS.items():
        result = decimal(metrics[metric].iloc[chosen.value])
        ending = rf"\text{{, {UNDEFINED}}}" if result == UNDEFINED else rf"= \mathbf{{{result}}}"
        lines.append(
            rf"\text{{{METRICS[metric][0]}}} &= {formula.format(**symbols)} = {formula.format(**counts)} {ending}"
        )
    st.latex(r"\begin{aligned}" + r" \\[1.1em] ".join(lines) + r"\end{aligned}", width="content")


def confusions_panel(subject: Subject, on_cell: Callable[[Cell], None] | None) -> None:
    ranked = ranked_confusions(subject.matrix)
    if ranked.empty:
        st.markdown("No row was given the wrong class.")
        return
    worst = ranked.head(MOST_CONFUSIONS)
    shown = worst.astype({"actual": "str", "predicted": "str"}).assign(share=100 * worst["share"])
    options: dict = {
        "hide_index": True,
        "height": fitted_height(len(worst), 14),
        "alt": "The confusions, commonest first",
        "column_config": {
            "actual": "Actual",
            "predicted": "Predicted",
            "rows": "Rows",
            "share": st.column_config.ProgressColumn("Share of the actual class", format="%.1f%%", max_value=100),
        },
    }
    if on_cell:
        actual, predicted = (subject.classes.get_indexer(worst[axis]).tolist() for axis in ("actual", "predicted"))
        pickable_table(shown, "confusions", lambda i: on_cell((actual[i], predicted[i])), **options)
    else:
        st.dataframe(shown, row_height=ROW_HEIGHT, **options)
    if len(ranked) > len(worst):
        st.caption(f"The worst {len(worst)} of {len(ranked):,} confusions.")


def curves_panel(subject: Subject, chosen: Choice[int], threshold: Choice[float]) -> None:
    assert subject.scoring
    with st.container(horizontal=True, gap="medium"):
        class_picker(subject, chosen)
        if len(subject.classes) == 2:
            definition = "The share of the vote that this class needs. A tie goes to the first class."
            st.slider("Threshold", 0.0, 1.0, step=0.01, help=definition, **threshold.bind())
    curves = subject.scoring.curves(chosen.value)
    if not 0 < curves.prevalence < 1:
        st.markdown(
            f"{'None' if curves.prevalence == 0 else 'All'} of these rows are of this class, so it has no curves."
        )
        return
    colour = class_colours(len(subject.classes))[chosen.value]
    now = subject.matrix.per_class().iloc[chosen.value]
    drawn = {
        f"**ROC**: area {decimal(curves.roc_auc)}": roc_curve,
        f"**Precision and recall**: area {decimal(curves.average_precision)}": precision_recall_curve,
    }
    for column, (heading, draw) in zip(st.columns(2), drawn.items(), strict=True):
        column.markdown(heading)
        column.plotly_chart(draw(curves, colour, now), config=CONFIG, alt=heading.replace("*", ""))
    st.caption("The dot is the matrix on screen. The dotted line is guessing.")
