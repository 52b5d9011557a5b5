"""Whom first: rows ranked by their share of the class of interest, each with its top reasons."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
import streamlit as st

from engine import InputError
from engine.rendering import SMALL_LEAF, cutoff_text, leaf_share, share_text, top_reasons
from engine.scoring import Batch, Ranking, positive_of, supports, trees_of
from engine.trees import class_names
from engine.wording import counted, quoted

from .. import text
from ..background import in_background
from ..chosen import Chosen
from ..components.class_picker import class_picker
from ..components.tables import ROW_HEIGHT, fitted_height
from ..navigation import go_to
from ..state import widget_state
from ..state.choices.explain import ONE_ROW
from ..studied import study
from .scored_file import N_REASONS, download_menu
from .source import file_taker, shown_batch, shown_file, source_switch

PAGE_ROWS = 100
ROWS_IN_VIEW = 11
MOST_NOTES = 30
CLICKED = "explain a ranked row"


def whom_first(chosen: Chosen) -> None:
    headline, taker = st.columns([3, 2], gap="medium")
    with taker:
        file_taker(chosen)
    warnings = st.container()
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        class_picker(chosen.class_of_interest, chosen.model.classes_.tolist())
        source_switch(chosen)
    try:
        batch = shown_batch(chosen)
    except InputError as error:  # the controls that can mend it are already drawn
        headline.error(text.markdown(error))
        return
    if batch is None:
        headline.subheader("Upload the rows to rank", anchor=False)
        headline.caption("A saved model holds no rows of its own.")
        return
    positive = positive_of(chosen.model)
    key = (chosen.stamp, shown_file(chosen), positive)
    with headline:
        ranking = in_background(
            chosen.workspace, "Scoring", lambda progress: batch.ranking(positive, progress), chosen.scope, key, "rows"
        )
        if ranking is None:
            return
        _headline(chosen, batch, ranking)
    if batch.warnings and batch.actual is None:
        said = " ".join([*batch.warnings, "If the file was misread, use Reading options."])
        warnings.warning(text.markdown(said), icon=":material/warning:")
    with toolbar:
        _notes(batch)
        listed = _listed(chosen, batch, ranking)
        download_menu(chosen, batch, ranking, key)
    _table(chosen, batch, ranking, listed, key)


def _headline(chosen: Chosen, batch: Batch, ranking: Ranking) -> None:
    model, name = chosen.model, quoted(_names(chosen)[ranking.positive])
    rows = counted(batch.n_rows, f"{chosen.rows.name} row" if batch.actual is not None and chosen.rows else "row")
    st.subheader(text.markdown(f"{ranking.n_flagged:,} of {rows} flagged as {name}"), anchor=False)
    rule = (
        f"The model answers {cutoff_text(model.cutoff)}."
        if model.cutoff
        else "The greatest share wins: no cut-off is set."
    )
    if batch.actual is None:
        source = f"From {batch.table.name}."
    else:
        n_right, n_members = ranking.n_members_flagged, ranking.n_members
        source = f"{n_right:,} of them really are, of {n_members:,} in all ({share_text(n_members / batch.n_rows)})."
    st.caption(text.markdown(f"{source} {rule}"))


def _notes(batch: Batch) -> None:
    if batch.notes:
        with st.popover(counted(len(batch.notes), "note"), icon=":material/info:"):
            st.markdown("\n".join(f"- {text.markdown(note)}" for note in batch.notes[:MOST_NOTES]))


def _listed(chosen: Chosen, batch: Batch, ranking: Ranking) -> np.ndarray:
    """The search box and the pager. Returns the positions of the rows that they pick, in order of rank."""
    choices = chosen.workspace.predict
    by = "row number" if batch.identifiers is None else text.shortened(batch.identifiers.name, 20)
    options: dict = {"label_visibility": "collapsed", "icon": ":material/search:", "width": 200}
    wanted = st.text_input("Find a row", placeholder=f"Find by {by}", **options, **choices.search.bind())
    order = ranking.order[batch.search(wanted)[ranking.order]] if wanted.strip() else ranking.order
    n_pages = -(-len(order) // PAGE_ROWS)
    page = choices.page.among(range(1, n_pages + 1))
    st.space("stretch")
    if n_pages > 1:
        st.pagination(n_pages, max_visible_pages=3, **page.bind())
    return order[(page.value - 1) * PAGE_ROWS :][:PAGE_ROWS]


def _table(chosen: Chosen, batch: Batch, ranking: Ranking, listed: np.ndarray, key: Hashable) -> None:
    if not len(listed):
        st.markdown("No row has that identifier or number.")
        return
    model, names, X = chosen.model, _names(chosen), batch.X.iloc[listed]
    label, slot = model.classes_.tolist()[ranking.positive], st.container()
    reasons = in_background(
        chosen.workspace,
        "Finding the reasons",
        lambda progress: top_reasons(model, X, N_REASONS, label, progress),
        chosen.scope,
        (key, listed.tobytes()),
        "rows",
    )
    column, share = st.column_config, f"Share of {text.shortened(names[ranking.positive], 16)}"
    rows = pd.DataFrame({"why": "Explain", "rank": ranking.ranks[listed], "row": batch.numbers[listed]})
    config = {
        "why": column.ButtonColumn("Why", type="tertiary", key=CLICKED),
        "rank": column.NumberColumn("Rank", format="localized"),
        "row": column.NumberColumn("Row", format="localized"),
    }
    if batch.identifiers is not None:
        rows["identifier"] = batch.identifiers.iloc[listed].to_numpy()
        config["identifier"] = column.TextColumn(str(batch.identifiers.name))
    behind = supports(model, X)
    if behind is None:
        rows["share"] = 100 * ranking.shares[listed]
        config["share"] = column.ProgressColumn(share, format="%.1f%%", min_value=0, max_value=100, width=120)
    else:
        rows["share"] = list(map(leaf_share, ranking.shares[listed], behind))
        config["share"] = column.TextColumn(share, help="Among the training rows of the row's leaf.")
    rows["prediction"] = [names[place] for place in ranking.answers[listed]]
    config["prediction"] = column.TextColumn("Predicted")
    if (actual := batch.actual_texts(listed)) is not None:
        rows["actual"], config["actual"] = actual, column.TextColumn("Actual")
    for number, (name, texts) in enumerate(() if reasons is None else reasons.items(), 1):
        rows[name] = texts.str.removesuffix(f" for {names[ranking.positive]}").to_numpy()
        config[name] = column.TextColumn(f"Reason {number}")
    slot.dataframe(
        rows,
        column_config=config,
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=fitted_height(len(rows), ROWS_IN_VIEW),
        alt="The rows in order of their share of the class of interest, with their top reasons",
    )
    if behind is not None and behind.min() < SMALL_LEAF:
        st.caption(f"A share of fewer than {SMALL_LEAF} rows is unsure. The forest, or a smaller tree, ranks better.")
    if click := widget_state(CLICKED):
        study(chosen.workspace, chosen.typed_row, int(batch.numbers[listed[click["row"]]]), batch.actual is None)
        chosen.workspace.explain.tab.set(ONE_ROW)
        go_to("explain")


def _names(chosen: Chosen) -> list[str]:
    return class_names(trees_of(chosen.model)[0])
