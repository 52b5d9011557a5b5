"""The longer measurements. Each runs in the background when first shown, and for all the rules at once."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from engine.evaluation import (
    N_FOLDS,
    CrossValidation,
    ForestPair,
    accuracy_by_share,
    accuracy_by_size,
    cross_validate,
    grow_pair,
)
from engine.explaining import N_SHUFFLES, gain_importance, permutation_importance
from engine.forests import ForestClassifier, reweighted
from engine.metrics import baseline_of
from engine.wording import counted

from .. import text
from ..background import in_background
from ..components.tables import ROW_HEIGHT, fitted_height
from ..figures.style import CONFIG
from ..figures.voting import fold_strips, importance_bars, share_curves, size_curves
from ..state import Workspace
from ..state.job import Progress

MOST_COLUMNS = 15


def size_panel(workspace: Workspace, forest: ForestClassifier) -> None:
    rows = workspace.dataset.scored
    work = partial(accuracy_by_size, forest, rows.X, rows.y)
    curves = in_background(workspace, "Adding one tree at a time", work, "weights", unit="rows")
    if curves is None:
        return
    levels = pd.Series(
        {"single tree": workspace.tree.score(rows.X, rows.y), "commonest class": baseline_of(rows.y).accuracy}
    )
    st.markdown(
        f"Accuracy when only the first few trees vote. The single tree scores **{levels['single tree']:.1%}**, "
        f"and always answering with the commonest class **{levels['commonest class']:.1%}**."
    )
    alt = "Each rule's accuracy against the number of trees"
    st.plotly_chart(size_curves(curves, levels, workspace.voting.value), config=CONFIG, alt=alt)


def shuffling_panel(workspace: Workspace, forest: ForestClassifier) -> None:
    st.markdown(
        ":orange-badge[Experiment] A tree that learns from shuffled labels knows nothing. Majority voting still gives "
        "it a full vote; the weighted rules can find it out."
    )
    data, settings = workspace.dataset, replace(workspace.forest_settings, shuffled_share=0.0)
    growing = partial(grow_pair, forest, data.training.X, data.training.y)
    twins = in_background(workspace, "Growing the experiment's trees", growing, "data", settings)
    if twins is None:
        return
    weighed_on = data.validation if forest.tree_scores_.source == "validation" else None
    X_val, y_val = (weighed_on.X, weighed_on.y) if weighed_on else (None, None)

    def score(progress: Progress) -> pd.DataFrame:
        weighted = ForestPair(*(reweighted(twin, X_val, y_val, forest.weight_power) for twin in twins))
        return accuracy_by_share(weighted, data.scored.X, data.scored.y, progress)

    curves = in_background(workspace, "Scoring the experiment", score, "data", (settings, workspace.weighting), "rows")
    if curves is not None:
        figure = share_curves(curves, forest.shuffled_share, workspace.voting.value)
        st.plotly_chart(figure, config=CONFIG, alt="Each rule's accuracy against the share of shuffled trees")


def importance_panel(workspace: Workspace, forest: ForestClassifier) -> None:
    rows, rule = workspace.dataset.scored, workspace.voting.value
    gains = workspace.memo("forest", "gain importance", lambda: gain_importance(forest))
    left, right = st.columns(2, gap="medium")
    left.markdown(
        "**Share of the gain**, on training rows",
        help="How much of all that the forest's splits gained came from each column. It flatters columns with many "
        "values, which can split anything.",
    )
    figure = importance_bars(gains.nlargest(MOST_COLUMNS))
    left.plotly_chart(figure, key="gains", config=CONFIG, alt="Each column's share of the gain")
    with right:
        work = partial(permutation_importance, forest, rows.X, rows.y, forest.random_state)
        importance = in_background(workspace, "Shuffling each column", work, "weights", unit="columns")
        if importance is not None:
            st.markdown(
                f"**Accuracy lost by shuffling**, on {counted(importance.n_rows, f'{rows.name} row')}",
                help=f"The fall in {rule} voting's accuracy when the column's values are shuffled among the rows: the "
                f"mean and standard deviation of {N_SHUFFLES} shuffles. Columns that can stand in for each other all "
                "look unimportant.",
            )
            figure = importance_bars(importance.loss[rule].nlargest(MOST_COLUMNS), importance.sd[rule])
            st.plotly_chart(figure, key="losses", config=CONFIG, alt="The accuracy lost by shuffling each column")
    if len(gains) > MOST_COLUMNS:
        st.caption(f"Each chart shows its top {MOST_COLUMNS} of {len(gains):,} columns.")


def cross_validation_panel(workspace: Workspace, forest: ForestClassifier) -> None:
    parts = [rows for rows in (workspace.dataset.training, workspace.dataset.validation) if rows]
    repeats = workspace.forest_page.repeats
    requested = workspace.forest_page.cross_validated
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"One split can be lucky, so score a new forest on each of {N_FOLDS} folds of the "
            f"{sum(len(rows.y) for rows in parts):,} {' and '.join(rows.name for rows in parts)} rows.",
            help="The folds are stratified, and each forest is weighted on its out-of-bag rows.",
            width="stretch",
        )
        st.selectbox(
            "Repeats",
            [1, 3, 5, 10],
            format_func=lambda n: counted(n, "repeat"),
            label_visibility="collapsed",
            width=130,
            **repeats.bind(),
        )
        st.button("Cross-validate", type="primary", on_click=requested.set, args=(repeats.value,))
    if not (n_repeats := requested.value):
        return

    def work(progress: Progress) -> CrossValidation:
        X, y = pd.concat([rows.X for rows in parts]), pd.concat([rows.y for rows in parts])
        return cross_validate(forest, X, y, n_repeats, forest.random_state, progress)

    if result := in_background(workspace, "Cross-validating", work, "weights", n_repeats):
        _folds(result)


def _folds(result: CrossValidation) -> None:
    left, right = st.columns(2, gap="medium")
    left.plotly_chart(fold_strips(result.accuracies), config=CONFIG, alt="Each rule's accuracy in every fold")
    summary = result.summary().rename(index=str.capitalize)
    columns = {name: st.column_config.NumberColumn(name.capitalize()) for name in ("better", "level", "worse")}
    for name, label in (("mean", "Mean"), ("sd", "SD")):
        summary[name] *= 100
        columns[name] = st.column_config.NumberColumn(label, format="%.2f%%")
    right.dataframe(
        summary,
        column_config=columns,
        row_height=ROW_HEIGHT,
        height=fitted_height(len(summary), len(summary)),
        alt="Each rule's cross-validated accuracy",
    )
    right.caption(f"Better, level and worse count the {len(result.accuracies)} folds against majority voting.")
    for note in result.notes:
        right.caption(text.markdown(note))
