"""The longer measurements. Each runs in the background when first shown, and for all the rules at once."""

from functools import partial
from typing import cast, get_args

import pandas as pd
import streamlit as st
from msgspec import structs

from engine.evaluation import (
    N_FOLDS,
    CrossValidation,
    ForestPair,
    accuracy_by_share,
    accuracy_by_size,
    cross_validate,
    grow_pair,
    matrix_of,
)
from engine.forests import OnTree
from engine.metrics import baseline_of
from engine.models import reweighted
from engine.preparation import Rows, as_validation
from engine.threads import Progress
from engine.voting import VOTING_RULES
from engine.wording import counted

from .. import text
from ..background import in_background
from ..components.tables import ROW_HEIGHT, fitted_height
from ..figures.style import CONFIG
from ..figures.voting import fold_strips, share_curves, size_curves
from ..frame import measured_on
from ..selected_model import SelectedModel, selected_model
from ..state import ModelKind, Scope, Workspace
from ..state.forest_work import GrowingWork
from ..state.page_choices import Repeats
from ..state.settings import WeightRows
from .results import RuleResults
from .shown import measured

CROSS_VALIDATING, LAST_FINISHED = "Cross-validating", "The last cross-validation"


def size_panel(shown: SelectedModel, results: RuleResults) -> None:
    workspace, rows = shown.workspace, results.rows
    if results.scored.is_out_of_bag:
        measured_on(rows := workspace.dataset.parts[-1])
    curves = measured(shown, "Adding one tree at a time", partial(accuracy_by_size, shown.predictor, rows.X, rows.y))
    if curves is None:
        return
    levels = {"Commonest class": shown.memo_for_every_rule("baseline", lambda: baseline_of(rows.y)).accuracy}
    sentence = "Accuracy when only the first few trees vote."
    if shown.training:
        tree = selected_model(workspace, ModelKind.TREE)
        levels["Single tree"] = tree.memo("accuracy", lambda: matrix_of(tree.predictor, rows).accuracy)
        sentence += f" The single tree scores **{levels['Single tree']:.1%}**."
    st.markdown(sentence + _flattery(shown, rows))
    alt = "Each rule's accuracy against the number of trees"
    st.plotly_chart(size_curves(curves, levels, shown.choices.voting.value), config=CONFIG, alt=alt)


def _flattery(shown: SelectedModel, rows: Rows) -> str:
    return " These are training rows, so every score flatters." if rows is shown.training else ""


def shuffling_panel(shown: SelectedModel) -> None:
    workspace, forest, data = shown.workspace, shown.model, shown.workspace.dataset
    st.markdown(
        "A tree that learns from shuffled labels knows nothing. Majority voting still gives it a full vote; the "
        f"weighted rules can find it out.{_flattery(shown, data.scored)}"
    )
    measured_on(data.scored)
    settings = structs.replace(workspace.forest_settings, shuffled_share=0.0)
    n_new = len({0.0, 1.0} - {forest.forest_options().shuffled_share}) * settings.n_estimators
    rows = data.training
    growing = GrowingWork(partial(grow_pair, forest, rows.X, rows.y, splitter=rows.splitter), n_new)
    pair = in_background(workspace, "Growing the experiment's trees", growing, Scope.DATA, settings)
    if pair is None:
        return
    weighed_on = data.validation if forest.forest.tree_scores.source == WeightRows.VALIDATION else None
    validation, power = as_validation(weighed_on), forest.options.weight_power

    def score(progress: Progress) -> pd.DataFrame:
        each = (reweighted(one, validation, power).with_target(forest.target) for one in pair)
        return accuracy_by_share(ForestPair(*each), data.scored.X, data.scored.y, progress)

    key = settings, workspace.weighting, shown.key_for_every_rule
    if (curves := in_background(workspace, "Scoring the experiment", score, Scope.DATA, key, "rows")) is not None:
        baseline = shown.memo_for_every_rule("baseline", lambda: baseline_of(data.scored.y))
        figure = share_curves(
            curves, forest.forest_options().shuffled_share, baseline.accuracy, shown.choices.voting.value
        )
        st.plotly_chart(figure, config=CONFIG, alt="Each rule's accuracy against the share of shuffled trees")


def cross_validation_panel(shown: SelectedModel) -> None:
    workspace, forest, dataset = shown.workspace, shown.model, shown.workspace.dataset
    parts = [rows for rows in (dataset.training, dataset.validation) if rows]
    measured_on("cross-validated rows")
    is_by_time = dataset.split.kind == "time"
    with st.container(horizontal=True, vertical_alignment="center"):
        used = f"the {sum(len(rows.y) for rows in parts):,} {' and '.join(rows.name for rows in parts)} rows"
        folds = f"period of {used}, grown on the periods before it" if is_by_time else f"of {N_FOLDS} folds of {used}"
        st.markdown(
            f"One split can be lucky, so score a new forest on each {folds}.",
            help=text.markdown(
                f"Rows are split {dataset.split.phrase}. Each forest is weighted on its out-of-bag rows."
            ),
            width="stretch",
        )
        if not is_by_time:  # every repeat would have the same folds
            st.selectbox(
                "Repeats",
                get_args(Repeats),
                format_func=lambda n: counted(n, "repeat"),
                label_visibility="collapsed",
                width=130,
                **workspace.forest_page.repeats.bind(),
            )
        st.button("Cross-validate", type="primary", on_click=_request, args=(workspace,))
    _return_after_cancel(workspace)
    if not (n_repeats := workspace.forest_page.cross_validated.value):
        return

    def grow(progress: Progress, on_tree: OnTree) -> CrossValidation:
        rows, seed = dataset.all_rows(with_test=False), forest.forest_options().random_state
        X, y = rows.X, rows.y
        return cross_validate(shown.predictor, X, y, n_repeats, seed, progress, on_tree, splitter=rows.splitter)

    work = GrowingWork(grow, len(forest.trees))
    if result := in_background(workspace, CROSS_VALIDATING, work, Scope.WEIGHTS, (n_repeats, shown.key_for_every_rule)):
        _folds(result, shown.choices.voting.value)


def _request(workspace: Workspace) -> None:
    job = workspace.jobs.get(CROSS_VALIDATING)
    if job and (job.cancelled or job.error):
        workspace.jobs.drop(CROSS_VALIDATING)
    elif job and job.wait():
        workspace.jobs[LAST_FINISHED] = job
    workspace.forest_page.cross_validated.set(workspace.forest_page.repeats.value)


def _return_after_cancel(workspace: Workspace) -> None:
    """Put the last finished result back, if it is of the same forest as the run that was cancelled."""
    job, last = workspace.jobs.get(CROSS_VALIDATING), workspace.jobs.get(LAST_FINISHED)
    if job and last and job.cancelled and not job.was_stopped_for_room:
        (forest, (_, choices)), (last_forest, (n_repeats, last_choices)) = cast(tuple, job.key), cast(tuple, last.key)
        if (forest, choices) == (last_forest, last_choices):
            workspace.jobs[CROSS_VALIDATING] = last
            workspace.forest_page.cross_validated.set(n_repeats)


def _folds(result: CrossValidation, in_use: str) -> None:
    left, right = st.columns(2, gap="medium")
    left.plotly_chart(fold_strips(result.accuracies), config=CONFIG, alt="Each rule's accuracy in every fold")
    summary = result.summary()
    baseline = text.markdown(result.baseline.sentence(summary.loc[in_use, "mean"]))
    summary = summary.rename(index=lambda name: VOTING_RULES[name].title)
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
    n_folds = len(result.accuracies)
    right.caption(f"Better, level and worse count the {n_folds} folds against majority voting. {baseline}")
    for note in result.notes:
        right.caption(text.markdown(note))
