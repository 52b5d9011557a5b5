"""Who comes first: rows ranked by their share of the class of interest, or by their estimate, with their reasons."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from engine.rendering import SMALL_LEAF, batch_reasons, listing
from engine.scoring import Batch, Ranking, supports
from engine.wording import counted

from .. import text
from ..background import in_background
from ..batches import ranked_by
from ..components.tables import excerpt_table
from ..model_in_use import for_listed_rows, source_batch
from ..navigation import go_to
from ..panels.ranking_note import ranking_note
from ..panels.row_finder import NOT_FOUND, best_matches, found_in, offer_matches, search_box
from ..selected_model import SelectedModel
from ..selected_row import origin_of, select_row
from ..state import Choice, widget_state
from ..state.page_choices import ExplainTab, PredictTask, RankedRows, RowOrigin
from .drift import drift_warning
from .headlines import LIST_HEADS
from .ranked_download import download_menu
from .row_sources import file_taker, source_switch

PAGE_ROWS = 100
ROWS_IN_VIEW = 11
MOST_NOTES = 30
DOWNLOAD_WIDTH = 118
LONGEST_HEADING = 25
CLICKED = "explain a ranked row"
NEW_ROWS = (RankedRows.FILE, RankedRows.UNLABELLED)


def ranked_rows(selected: SelectedModel) -> None:
    # The model that was scored also proposes the cut-off, even if another one answers.
    scored = selected.scored
    if scored.is_for_analysis and (fair_rows := scored.fair_rows) and scored.only_ranks(fair_rows):
        ranking_note(scored, fair_rows)
    headline, taker = st.columns([3, 2], gap="medium")
    warnings = st.container()
    with taker:
        file_taker(selected, warnings)
    # Download comes first in its row, since a table's own toolbar covers whatever is above its right-hand corner.
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    download_box = toolbar.container(width=DOWNLOAD_WIDTH)
    controls = toolbar.container(horizontal=True, width="content")
    with toolbar:
        source = source_switch(selected)
    if source is None:
        headline.subheader("Upload the rows to rank", anchor=False)
        why = "This model learned from every row of your table." if selected.data else "A model file holds no rows."
        headline.caption(why)
        return
    selected = for_listed_rows(selected)  # a file may have been taken just now
    workspace, batch, head = selected.workspace, source_batch(selected, source), LIST_HEADS[selected.target.kind]
    with controls:
        head.controls(selected, batch)
    by = ranked_by(selected, batch)
    key = (selected.key, source, workspace.predict.file_to_score.value, by, batch.most_flagged)
    with headline:
        ranking = in_background(workspace, "Scoring", partial(batch.ranking, by), selected.scope, key, "rows")
        if ranking is None:
            return
        head.headline(selected, batch, ranking, source)
    if source in NEW_ROWS:
        with warnings:
            advice = "If the file was misread, use Reading options." if source == RankedRows.FILE else ""
            drift_warning(selected, batch.drift, advice)
    with download_box:
        download_menu(selected, batch, ranking, key)
    with toolbar:
        _notes([*batch.notes, *([batch.drift.limits] if source in NEW_ROWS and batch.drift.limits else [])])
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
            f"list {hash(list_key)}",
            most_rows=ROWS_IN_VIEW,
            is_excerpt=True,
            column_config=columns,
            hide_index=True,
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


def _notes(notes: list[str]) -> None:
    if notes:
        with st.popover(counted(len(notes), "note"), icon=":material/info:"):
            st.markdown("\n".join(f"- {text.markdown(note)}" for note in notes[:MOST_NOTES]))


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


def _page(kept: Choice[tuple[Hashable, int]], key: Hashable) -> Choice[int]:
    """The page on show. Another list or search starts on its first."""
    if kept.value[0] != (shown := hash(key)):
        kept.set((shown, 1))
    return Choice(f"page of {shown}", lambda: kept.value[1], lambda page: kept.set((shown, page)))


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
    work, column = partial(batch_reasons, batch, listed, ranking.positive), st.column_config
    reasons = in_background(selected.workspace, "Finding the reasons", work, selected.scope, list_key, "rows")
    shown = listing(batch, ranking, listed, reasons)
    rows, headings = shown.rows, {key: text.shortened(each, LONGEST_HEADING) for key, each in shown.headings.items()}
    amounts = LIST_HEADS[selected.target.kind].amounts
    config: dict[str, Any] = {
        key: column.TextColumn(headings[key], alignment="right" if key in amounts else None) for key in rows
    }
    rows.insert(0, "why", "Explain")
    config["why"] = column.ButtonColumn("Why", key=CLICKED, pinned=True)
    config["rank"], config["row"] = (
        column.NumberColumn("Rank", format="localized"),
        column.NumberColumn("Row", format="%d"),
    )
    config["identifier" if "identifier" in rows else "row"]["pinned"] = True  # in view beside a reason, on a phone
    behind = supports(selected.predictor, batch.X.iloc[listed])
    if behind is None and "share" in rows:
        rows["share"] = 100 * ranking.scores[listed]
        config["share"] = column.ProgressColumn(headings["share"], format="%.1f%%", max_value=100, width=120)
    if behind is not None and behind.min() < SMALL_LEAF:
        st.caption(f"A leaf of fewer than {SMALL_LEAF} rows is unsure. The forest, or a smaller tree, ranks better.")
    return rows, config
