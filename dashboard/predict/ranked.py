"""Who comes first: rows ranked by their share of the class of interest, each with its top reasons."""

from collections.abc import Hashable
from functools import partial
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import streamlit as st

from engine.rendering import SMALL_LEAF, batch_reasons, leaf_share, policy_text, score_sentences, tie_note
from engine.scoring import Batch, Ranking, supports
from engine.wording import counted, quoted

from .. import text
from ..background import in_background
from ..components.tables import excerpt_table, fitted_height
from ..components.widgets import class_picker
from ..model_in_use import for_listed_rows, listed_filling, source_batch
from ..navigation import go_to
from ..panels.row_finder import NOT_FOUND, best_matches, found_in, offer_matches, search_box
from ..rare_class import only_ranks, ranking_note, score_on
from ..selected_model import SelectedModel
from ..selected_row import origin_of, select_row
from ..state import Choice, widget_state
from ..state.page_choices import ExplainTab, MatrixChoices, MatrixOf, MatrixTab, PredictTask, RankedRows, RowOrigin
from .ranked_download import download_menu
from .row_sources import file_taker, others_phrase, source_switch

PAGE_ROWS = 100
ROWS_IN_VIEW = 11
MOST_NOTES = 30
NOTES_IN_VIEW = ("odd_rows", "doubt")  # rows that were dropped or are suspect, and guesses
DOWNLOAD_WIDTH = 118
CLICKED = "explain a ranked row"


def ranked_rows(selected: SelectedModel) -> None:
    # The model that was scored also proposes the cut-off, even if another one answers.
    scored = selected.held_out or selected
    if scored.is_for_analysis and (fair_rows := scored.fair_rows) and only_ranks(scored, fair_rows):
        ranking_note(scored, fair_rows)
    headline, taker = st.columns([3, 2], gap="medium")
    warnings = st.container()
    with taker:
        file_taker(selected, warnings)
    # Download comes first in its row, since a table's own toolbar covers whatever is above its right-hand corner.
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    download = toolbar.container(width=DOWNLOAD_WIDTH)
    with toolbar:
        class_picker(selected.choices.class_of_interest, selected.target.labels.tolist())
        source = source_switch(selected)
    if source is None:
        headline.subheader("Upload the rows to rank", anchor=False)
        headline.caption("A model file holds no rows of its own.")
        return
    selected = for_listed_rows(selected)  # a file may have been taken just now
    batch = source_batch(selected, source)
    workspace, positive = selected.workspace, selected.model.positive
    key = (selected.key, source, workspace.predict.file_to_score.value, positive)
    with headline:
        ranking = in_background(workspace, "Scoring", partial(batch.ranking, positive), selected.scope, key, "rows")
        if ranking is None:
            return
        _headline(selected, batch, ranking, source)
    if batch.warnings:
        advice = ["If the file was misread, use Reading options."] if source == RankedRows.FILE else []
        warnings.warning(text.markdown(" ".join([*batch.warnings, *advice])), icon=":material/warning:")
    with download:
        download_menu(selected, batch, ranking, key)
    with toolbar:
        _notes(batch)
        sought = search_box(batch.table, workspace.predict.search)
    order = _found(selected, batch, ranking, sought) if sought else ranking.order
    if not len(order):
        _found_elsewhere(selected, sought, _origin(selected, source))
        return
    page = _page(workspace.predict.page, (key, sought))
    listed = order[(page.value - 1) * PAGE_ROWS :][:PAGE_ROWS]
    list_key = key, listed.tobytes()
    table = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        _pager(page, len(order))
        rows, columns = _columns(selected, batch, ranking, listed, list_key)
    with table:
        excerpt_table(
            rows,
            # Only a table that reports selections is made afresh by a new key. Any other keeps the last list's widths.
            f"list {hash(list_key)}",
            is_excerpt=True,  # even a whole list, since Download has its rows' other cells and is the one way out
            column_config=columns,
            hide_index=True,
            height=fitted_height(len(rows), ROWS_IN_VIEW),
            alt="The rows in order of rank, with their top reasons",
        )
    if click := widget_state(CLICKED):
        number = int(batch.numbers[listed[click["row"]]])
        select_row(workspace, number, _origin(selected, source))
        workspace.explain.tab.set(ExplainTab.ONE_ROW)
        go_to("explain")


def _origin(selected: SelectedModel, source: RankedRows) -> RowOrigin:
    if source == RankedRows.OTHERS and selected.training:
        return origin_of(selected, selected.training)
    return RowOrigin.TO_SCORE if source == RankedRows.FILE else RowOrigin.OWN


def _headline(selected: SelectedModel, batch: Batch, ranking: Ranking, source: RankedRows) -> None:
    model, name = selected.model, quoted(_names(selected)[ranking.positive])
    part = selected.rows.name if source == RankedRows.SCORED and selected.rows else ""
    rows = counted(batch.n_rows, f"{part} row".strip())
    st.subheader(text.markdown(f"{ranking.n_flagged:,} of {rows} flagged as {name}"), anchor=False)
    is_learned = selected.rows is selected.training and selected.is_for_analysis and not batch.voters
    if source == RankedRows.OTHERS:
        said = [f"These are all the rows that are {others_phrase(selected)}."]
    elif part and is_learned and (fair_rows := selected.fair_rows):
        said = score_sentences(score_on(selected, fair_rows), f"The {model.kind}")[:1]
    elif part:
        said = [f"Of the {ranking.n_members:,} that really are {name}, {ranking.n_members_flagged:,} are flagged."]
    else:
        said = [f"From {batch.table.name}.", *(note for note in batch.notes if note.kind in NOTES_IN_VIEW)][:3]
    if model.target.cutoff_option:
        said.append(f"The model answers {policy_text(model.target, selected.policy)}.")
    if filling := listed_filling(selected):
        said.append(tie_note(filling))
    if batch.voters or source == RankedRows.OTHERS:
        said.append(batch.learned_note)
    elif (part and selected.rows is selected.training) or selected.chose_cutoff_on(part):
        said.append("These rows helped to choose the model, so they flatter it.")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(text.markdown(" ".join(said)), width="content")
        label, about = (
            "Change the cut-off" if model.target.cutoff_option else "Set a cut-off",
            "To flag more rows, or fewer.",
        )
        if st.button(label, type="tertiary", icon=":material/tune:", help=about):
            _go_to_cutoff(selected.workspace.matrix)


def _go_to_cutoff(matrix: MatrixChoices) -> NoReturn:
    """The worked example, a comparison or an open cell would each stand in place of the tab."""
    matrix.source.set(MatrixOf.MODEL)
    matrix.versus.set(matrix.versus.default)
    matrix.trail.set(matrix.trail.default)
    matrix.tab.set(MatrixTab.CUTOFF)
    go_to("matrix")


def _notes(batch: Batch) -> None:
    if batch.notes:
        with st.popover(counted(len(batch.notes), "note"), icon=":material/info:"):
            st.markdown("\n".join(f"- {text.markdown(note)}" for note in batch.notes[:MOST_NOTES]))


def _found(selected: SelectedModel, batch: Batch, ranking: Ranking, sought: str) -> np.ndarray:
    """The positions of the rows that fit a search, in order of rank, but with whole matches first."""
    is_whole = found_in(selected.workspace, batch.table, sought)["is_whole"]
    numbers = batch.numbers[ranking.order]
    return np.concatenate([ranking.order[np.isin(numbers, is_whole.index[is_whole == each])] for each in (True, False)])


def _found_elsewhere(selected: SelectedModel, sought: str, origin: RowOrigin) -> None:
    def show_row() -> None:
        selected.workspace.predict.task.set(PredictTask.ONE_ROW)
        st.rerun()

    matches = best_matches(selected, sought, origin)
    st.markdown(NOT_FOUND if matches.empty else "That is not in this list, but it is here:")
    offer_matches(selected, matches, show_row)


def _page(kept: Choice[tuple[Hashable, int]], listing: Hashable) -> Choice[int]:
    """The page on show. Another list or search starts on its first."""
    if kept.value[0] != (listing := hash(listing)):
        kept.set((listing, 1))
    return Choice(f"page of {listing}", lambda: kept.value[1], lambda page: kept.set((listing, page)))


def _pager(page: Choice[int], n_rows: int) -> None:
    if n_rows > PAGE_ROWS:
        key = f"{page.name} {page.value}"  # it takes its page as a default, and warns if that is also set by key
        st.pagination(
            -(-n_rows // PAGE_ROWS), default=page.value, key=key, on_change=lambda: page.set(widget_state(key))
        )


def _columns(
    selected: SelectedModel, batch: Batch, ranking: Ranking, listed: np.ndarray, list_key: Hashable
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The listed rows as a table, and its `column_config`. Draws any caveat, and the progress of finding reasons."""
    model, names, X = selected.model, _names(selected), batch.X.iloc[listed]
    work = partial(batch_reasons, batch, listed, ranking.positive)
    reasons = in_background(selected.workspace, "Finding the reasons", work, selected.scope, list_key, "rows")
    column, share = st.column_config, f"Share of {text.shortened(names[ranking.positive], 16)}"
    rows = pd.DataFrame({"why": "Explain", "rank": ranking.ranks[listed], "row": batch.numbers[listed]})
    config = {
        "why": column.ButtonColumn("Why", key=CLICKED, pinned=True),
        "rank": column.NumberColumn("Rank", format="localized"),
        "row": column.NumberColumn("Row", format="%d"),
    }
    if batch.identifiers is not None:
        rows["identifier"] = batch.identifiers.iloc[listed].to_numpy()
        config["identifier"] = column.TextColumn(str(batch.identifiers.name))
    behind = supports(selected.predictor, X)
    if behind is None:
        rows["share"] = 100 * ranking.shares[listed]
        config["share"] = column.ProgressColumn(share, format="%.1f%%", min_value=0, max_value=100, width=120)
    else:
        is_weighted = model.tree.is_weighted
        rows["share"] = [leaf_share(*each, is_weighted) for each in zip(ranking.shares[listed], behind, strict=True)]
        config["share"] = column.TextColumn(share, help="Among the training rows of the row's leaf.")
    rows["prediction"] = [names[index] for index in ranking.answers[listed]]
    config["prediction"] = column.TextColumn("Predicted")
    if (actual := batch.actual_texts(listed)) is not None:
        rows["actual"], config["actual"] = actual, column.TextColumn("Actual")
    for number, (name, texts) in enumerate(() if reasons is None else reasons.items(), 1):
        if texts.ne("").any():
            rows[name] = texts.str.removesuffix(f" for {names[ranking.positive]}").to_numpy()
            config[name] = column.TextColumn(f"Reason {number}")
    if behind is not None and behind.min() < SMALL_LEAF:
        st.caption(f"A share of fewer than {SMALL_LEAF} rows is unsure. The forest, or a smaller tree, ranks better.")
    return rows, config


def _names(selected: SelectedModel) -> list[str]:
    return selected.model.tree.target.names
