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
    Judge,
    cross_validate,
    grow_pair,
    score_by_share,
    score_by_size,
)
from engine.forests import OnTree
from engine.metrics import Costs
from engine.models import reweighted
from engine.preparation import Rows, as_validation
from engine.threads import Progress
from engine.wording import counted

from .. import text
from ..background import in_background
from ..components.charts import chart
from ..components.tables import compact_table
from ..components.widgets import menu
from ..figures.voting import fold_strips, share_curves, size_curves
from ..frame import measured_on
from ..selected_model import SelectedModel, selected_model
from ..state import ModelKind, Scope, Workspace
from ..state.forest_work import GrowingWork
from ..state.page_choices import Repeats
from ..state.settings import WeightRows
from .results import RuleResults
from .selected_forest import judged_key, measured

CROSS_VALIDATING, LAST_FINISHED = "Cross-validating", "The last cross-validation"
NO_HELD_OUT_ROWS = (
    "This experiment needs rows that no tree learned from, and this table has none. Try **Cross-validation**, or a "
    "larger table."
)


def size_panel(selected: SelectedModel, results: RuleResults) -> None:
    workspace, rows = selected.workspace, results.rows
    if results.scored.is_out_of_bag:
        if (rows := workspace.dataset.parts[-1]) is selected.training:
            st.info(NO_HELD_OUT_ROWS)
            return
        measured_on(rows)
    judge = results.judge
    work = partial(score_by_size, selected.predictor, rows.X, rows.y, judge=judge, validation=_validation(selected))
    if (curves := measured(selected, "Adding one tree at a time", work)) is None:
        return
    levels, sentence = _baseline(selected, judge, rows), f"{judge.title} when only the first few trees vote."
    if selected.training:
        tree = selected_model(workspace, ModelKind.TREE)
        levels["Single tree"] = tree.memo(
            ("judged", tree.policy), lambda: judge.score_of(tree.predictor, rows.X, rows.y)
        )
        sentence += f" For the single tree it is **{text.markdown(judge.text(levels['Single tree']))}**."
    st.markdown(sentence + _cutoff_note(selected))
    figure = size_curves(curves, judge, levels, selected.choices.voting.value)
    chart(figure, f"{judge.title} under each rule, against the number of trees")


def _baseline(selected: SelectedModel, judge: Judge, rows: Rows) -> dict[str, float]:
    baseline = selected.memo_for_every_rule(("baseline", selected.policy), lambda: judge.baseline(rows.y))
    return {baseline.name: baseline.score}


def _validation(selected: SelectedModel) -> Rows | None:
    return selected.data.dataset.validation if selected.data else None


def _cutoff_note(selected: SelectedModel) -> str:
    keeps_cutoffs = isinstance(selected.policy, Costs) and _validation(selected) is None
    return " With no validation rows to choose another, each rule keeps its cut-off." * keeps_cutoffs


def shuffling_panel(selected: SelectedModel) -> None:
    workspace, forest, data = selected.workspace, selected.model, selected.workspace.dataset
    if data.scored is data.training:
        st.info(NO_HELD_OUT_ROWS)
        return
    judge, correction = selected.judge, " The correction takes no part here." * forest.forest_options().correction
    st.markdown(
        f"A tree that learns from shuffled labels knows nothing. {judge.plainest.capitalize()} voting still gives it "
        f"a full vote; weights can find it out.{correction}{_cutoff_note(selected)}"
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
        return score_by_share(
            ForestPair(*each), data.scored.X, data.scored.y, progress, judge=judge, validation=data.validation
        )

    key = settings, workspace.weighting, judged_key(selected)
    if (curves := in_background(workspace, "Scoring the experiment", score, Scope.DATA, key, "rows")) is not None:
        levels, now = _baseline(selected, judge, data.scored), forest.forest_options().shuffled_share
        figure = share_curves(curves, judge, levels, selected.choices.voting.value, now)
        chart(figure, f"{judge.title} under each rule, as more trees are shuffled")


def cross_validation_panel(selected: SelectedModel) -> None:
    workspace, forest, dataset = selected.workspace, selected.model, selected.workspace.dataset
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
            menu("Repeats", get_args(Repeats), workspace.forest_page.repeats, lambda n: counted(n, "repeat"), width=130)
        st.button("Cross-validate", type="primary", on_click=_request, args=(workspace,))
    _return_after_cancel(workspace)
    if not (n_repeats := workspace.forest_page.cross_validated.value):
        return

    judge = selected.judge

    def grow(progress: Progress, on_tree: OnTree) -> CrossValidation:
        rows, seed = dataset.all_rows(with_test=False), forest.forest_options().random_state
        X, y = rows.X, rows.y
        return cross_validate(
            selected.predictor,
            X,
            y,
            n_repeats,
            seed,
            progress,
            on_tree,
            splitter=rows.splitter,
            judge=judge,
            n_listed=len(dataset.scored.y),
        )

    work = GrowingWork(grow, len(forest.members))
    if result := in_background(workspace, CROSS_VALIDATING, work, Scope.WEIGHTS, (n_repeats, judged_key(selected))):
        _folds(result, selected.choices.voting.value)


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
    judge, summary = result.judge, result.summary()
    with left:
        chart(fold_strips(result.scores, judge), f"{judge.title} in every fold, by rule")
    baseline = text.markdown(result.baseline.sentence(summary.loc[in_use, "mean"]))
    summary[["mean", "sd"]] = summary[["mean", "sd"]].map(judge.fine_text)
    headings = {name: "SD" if name == "sd" else name.capitalize() for name in summary}
    with right:
        alt = f"{judge.title} in cross-validation, by rule"
        compact_table(summary.rename(index=str.capitalize), column_config=headings, alt=alt)
        folds = counted(len(result.scores), "fold")
        st.caption(f"Better, level and worse count the {folds} against {judge.plainest} voting. {baseline}")
        for note in result.notes:
            st.caption(text.markdown(note))
