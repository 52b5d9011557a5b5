"""What stands beside the heatmap: all the metrics, one class's arithmetic, the worst confusions, the curves."""

from collections.abc import Callable

import streamlit as st

from engine.metrics import averages, ranked_confusions
from engine.rendering import class_colours

from .. import text
from ..components.tables import ROW_HEIGHT, fitted_height, pickable_table
from ..figures.curves import calibration_chart, gains_curve, precision_recall_curve, roc_curve
from ..figures.heatmap import Cell
from ..figures.style import CONFIG
from ..state import Choice, Workspace
from .subject import Scoring, Subject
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
GUESSING = "The dotted line is guessing."
GAINS = f"How much of the class you find by acting on rows in the order of their shares. {GUESSING}"
CALIBRATION = (
    "On the dotted line, shares can be read as chances: of the rows given 30%, 30% are of the class. "
    "The bars are 95% intervals, and a lower Brier score is better."
)


def metrics_panel(subject: Subject) -> None:
    overall = subject.matrix.overall()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name in ("accuracy", "balanced_accuracy", "kappa", "mcc"):
            label, definition = METRICS[name]
            st.metric(label, decimal(overall[name]), help=definition, width="content")
    metric_table(subject.matrix.per_class(), "Class", "Each class's counts and metrics", most_rows=7)
    metric_table(averages(subject.matrix), "Average", "The metrics averaged over the classes", most_rows=3)


def shown_class(workspace: Workspace, subject: Subject) -> Choice[int]:
    """The place of the class on show. It is the class of interest, unless changing that would undo a cut-off."""
    n_classes, scoring = len(subject.classes), subject.scoring
    if scoring and not scoring.model.cutoff:
        return interest_place(scoring)
    usual = interest_place(scoring).value if scoring else int(n_classes == 2)
    return workspace.matrix.class_place.starting_at(usual).among(range(n_classes))


def interest_place(scoring: Scoring) -> Choice[int]:
    """The class of interest, by its place in the matrix."""
    interest, classes = scoring.chosen.class_of_interest, scoring.classes
    return Choice("class", lambda: classes.index(interest.value), lambda place: interest.set(classes[place]))


def class_picker(subject: Subject, chosen: Choice[int], width: int = 220) -> None:
    names = [f"Class: {name}" for name in subject.classes]
    options: dict = {"format_func": names.__getitem__, "width": width, "label_visibility": "collapsed"}
    st.selectbox("Class", range(len(names)), **options, **chosen.bind())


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
    for metric, formula in FORMULAS.items():
        result = decimal(metrics[metric].iloc[chosen.value])
        ending = rf"\text{{, {UNDEFINED}}}" if result == UNDEFINED else rf"= \mathbf{{{result}}}"
        # Each is a formula of its own, so that a narrow screen can break the line between them.
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            st.markdown(rf"$\text{{{METRICS[metric][0]}}} = {formula.format(**symbols)}$", width="content")
            st.markdown(f"$= {formula.format(**counts)} {ending}$", width="content")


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


def curves_panel(subject: Subject, chosen: Choice[int]) -> None:
    assert subject.scoring
    with st.container(horizontal=True, vertical_alignment="center"):
        class_picker(subject, chosen)
        st.caption("The dot is the matrix on screen.")
    curves = subject.scoring.curves(chosen.value)
    if not 0 < curves.prevalence < 1:
        st.markdown(
            f"{'None' if curves.prevalence == 0 else 'All'} of these rows are of this class, so it has no curves."
        )
        return
    colour = class_colours(len(subject.classes))[chosen.value]
    now, calibration = subject.matrix.per_class().iloc[chosen.value], subject.scoring.calibration(chosen.value)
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
    places = [*st.columns(2, gap="xsmall"), *st.columns(2, gap="xsmall")]
    for place, (heading, meaning, figure) in zip(places, charts, strict=True):
        with place.container(gap=None):
            st.markdown(heading, help=meaning)
            st.plotly_chart(figure, config=CONFIG, alt=heading.replace("*", ""))
