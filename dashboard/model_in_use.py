"""The model that answers rows and is exported, and the lists of rows that it can rank."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from engine.evaluation import with_policy
from engine.metrics import Capacity, Filling, fill_capacity
from engine.models import FittedModel
from engine.preparation import train_on_all_rows, usually_learns_all_rows
from engine.scoring import Batch

from .background import in_background
from .batches import file_batch, has_others, lists_scored_rows, others_batch, rows_batch
from .selected_model import SelectedModel, under_choices
from .selected_row import SelectedRow, table_of
from .state import Choice
from .state.caches import CachedModel
from .state.page_choices import RankedRows, RowOrigin

LEARNING = "Learning from all rows"


def all_rows_choice(selected: SelectedModel) -> Choice[bool] | None:
    """Whether the model that goes into use learns from all the rows; or None, where that is not on offer."""
    if selected.data is None or not selected.is_for_analysis or selected.model.tree.growth.overrides:
        return None
    dataset, choice = selected.data.dataset, selected.workspace.predict.learns_all_rows
    return choice.starting_at(usually_learns_all_rows(dataset)) if len(dataset.own_parts) > 1 else None


def model_in_use(selected: SelectedModel) -> SelectedModel:
    """The model that answers rows and is exported. While it learns from all the rows, the page ends here."""
    choice = all_rows_choice(selected)
    return for_listed_rows(_on_all_rows(selected) if choice and choice.value else selected)


def _on_all_rows(selected: SelectedModel) -> SelectedModel:
    workspace = selected.workspace
    source, caches = (selected.kind, workspace.project.scope_key(selected.scope)), workspace.caches
    if (kept := caches.on_all_rows) is None or kept.source != source:
        work = partial(train_on_all_rows, selected.model, workspace.dataset)
        if (grown := in_background(workspace, LEARNING, work, selected.scope, source)) is None:
            st.stop()
        kept = caches.on_all_rows = CachedModel(source, grown)
        workspace.jobs.drop(LEARNING)
    model = replace(kept.model, provenance=selected.model.provenance)
    predictor = under_choices(model, selected.choices).with_target(selected.target)
    return replace(selected, predictor=predictor, held_out=selected)


def for_listed_rows(selected: SelectedModel, source: RankedRows | None = None) -> SelectedModel:
    """The model with the cut-off that fills any capacity from `source` or the rows that Predict lists."""
    filling = listed_filling(selected, source)
    return selected if filling is None else selected.with_cutoff(filling.cutoff)


def for_row(selected: SelectedModel, row: SelectedRow) -> SelectedModel:
    """The model as it answers one row: by the trees that left it out, and as the list does if it won a tie."""
    if (filling := listed_filling(selected)) and filling.n_tied and (source := listed_source(selected)):
        batch = source_batch(selected, source)
        flagged = selected.memo((batch, "flagged"), lambda: batch.numbers[batch.ranking().is_flagged])
        if batch.table is table_of(selected, row.origin) and row.number in flagged:
            selected = selected.with_cutoff(filling.tied_share)
    return selected.of_trees(row.trees)


def listed_filling(selected: SelectedModel, source: RankedRows | None = None) -> Filling | None:
    """How the listed rows fill the model's capacity; None without either."""
    uncut = selected.with_cutoff(None)
    if not isinstance(selected.policy, Capacity) or (source := source or listed_source(uncut)) is None:
        return None
    batch, positive = source_batch(uncut, source), selected.model.positive
    most_flagged = batch.most_flagged
    assert most_flagged

    def compute() -> Filling:
        with st.spinner("Scoring the rows", show_time=True):
            return fill_capacity(batch.ranking(positive).scores, most_flagged)

    return uncut.memo(
        ("filling", source, selected.workspace.predict.file_to_score.value, positive, most_flagged), compute
    )


def model_to_save(selected: SelectedModel) -> Callable[[], FittedModel]:
    """Work that gives the model with its policy. It needs no session, so a download can do it."""
    scored = selected.scored
    return partial(with_policy, selected.model, selected.policy, scored.predictor, scored.parts)


def row_sources(selected: SelectedModel) -> list[RankedRows]:
    """The lists that there are to rank."""
    is_there = {
        RankedRows.FILE: table_of(selected, RowOrigin.TO_SCORE) is not None,
        RankedRows.SCORED: lists_scored_rows(selected),
        RankedRows.UNLABELLED: _unlabelled(selected) is not None,
        RankedRows.OTHERS: has_others(selected),
    }
    return [source for source in is_there if is_there[source]]


def listed_source(selected: SelectedModel) -> RankedRows | None:
    sources, chosen = row_sources(selected), selected.workspace.predict.source.value
    return chosen if chosen in sources else next(iter(sources), None)


def source_batch(selected: SelectedModel, source: RankedRows) -> Batch:
    """One of the lists. Under a capacity, exactly so many of its rows are flagged."""
    batch, capacity = _plain_batch(selected, source), selected.policy
    if not isinstance(capacity, Capacity):
        return batch
    most_flagged = capacity.most_flagged_among(batch.n_rows) if source == RankedRows.SCORED else capacity.n_actions
    return selected.memo((batch, most_flagged), lambda: replace(batch, most_flagged=most_flagged))


def _plain_batch(selected: SelectedModel, source: RankedRows) -> Batch:
    upload, rows, table = selected.workspace.predict.file_to_score.value, selected.rows, selected.table
    if source == RankedRows.FILE and upload:
        return file_batch(selected, upload)
    if source == RankedRows.UNLABELLED and (unlabelled := _unlabelled(selected)):
        return unlabelled
    if source == RankedRows.OTHERS:
        return others_batch(selected)
    assert rows and table
    return rows_batch(selected, table, rows)


def _unlabelled(selected: SelectedModel) -> Batch | None:
    if (data := selected.data) is None or data.test_file:  # then a row's number is that in another file
        return None
    return selected.memo("unlabelled batch", lambda: Batch.of_unlabelled(selected.predictor, data.table, data.dataset))
