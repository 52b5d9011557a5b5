"""Where a model fails: its errors by the groups of any column, and its weak spots. Each leads to its own rows."""

from collections.abc import Callable
from itertools import islice

import streamlit as st

from engine.reading import kind_of
from engine.rendering import breakdown_texts, gap_sentence, weak_spot_sentences, weak_spot_table

from .. import text
from ..components.charts import chart
from ..components.tables import csv_button, pickable_table
from ..components.widgets import menu
from ..figures.groups import group_chart
from ..state import Choice
from ..state.page_choices import PartKind, PartOf
from .source import Part, Source

MOST_TRIED = 50  # columns, for one with a few categories to start on
FEW = range(2, 9)
NO_COLUMN = "The file has no other column to tell its rows apart by."
RATES_FOR = {"classes": "The rates are for {}. ", "number": ""}
HOW_FOUND = (
    "A small tree looks for rows with high losses in half of these rows, and a rule is kept only if the other half "
    "confirms it."
)


def column_choice(source: Source) -> tuple[list[str], Choice[str]]:
    """The table's columns, in use or not, and the one to group by."""
    assert source.rows and source.table
    frame, columns = source.table.frame, source.table.frame.columns if source.selected else source.rows.X.columns
    names = [name for name in columns if name not in (source.table.identifier, source.rows.y.name)]
    has_few = (
        name
        for name in islice(names, MOST_TRIED)
        if kind_of(frame[name]) == "categorical" and frame[name].nunique() in FEW
    )
    usual = source.memo("usual groups", lambda: next(has_few, names[0] if names else ""))
    return names, source.workspace.matrix.by.starting_at(usual).among(names)


def part_of(source: Source, part: PartOf) -> Part | None:
    """The rows of a group or a weak spot, if there still is one."""
    kind, index = part
    if kind == PartKind.SPOT:
        spots = source.weak_spots()
        return Part(weak_spot_table(spots)["rule"][index], spots.rows_in(index)) if index in spots.table.index else None
    names, column = column_choice(source)
    groups = source.breakdown(column.value).groups if names else None
    if groups is None or index not in range(len(groups.names)):
        return None
    return Part(f"{groups.column} is {groups.names[index]}", groups.rows_in(index))


def groups_panel(source: Source, on_part: Callable[[PartOf], None]) -> None:
    names, column = column_choice(source)
    if not names:
        st.markdown(NO_COLUMN)
        return
    found = source.breakdown(column.value)

    def open_group(index: int | None) -> None:
        if index is not None:
            on_part((PartKind.GROUP, index))

    with st.container(horizontal=True, vertical_alignment="center"):
        menu("Group by", names, column, "By {}".format)
        opened, titles = Choice("open group", lambda: None, open_group), found.groups.names
        menu("Group", range(len(titles)), opened, titles.__getitem__, index=None, placeholder="Open a group")
        csv_button("CSV", found.table.reset_index, "by-group.csv")
    st.markdown(text.markdown(gap_sentence(found, source.words.rows)))
    alt = "Each group's measures, with their 95% intervals"
    chart(group_chart(found), alt, f"groups-{names.index(column.value)}", open_group)
    about = RATES_FOR[source.kind].format(text.markdown(source.words.called(found.outcomes.positive)))
    st.caption(f"{about}A bar is a 95% interval. Click a dot for its group.")
    with st.expander("All the figures"):
        table = breakdown_texts(found)
        pickable_table(table, "group figures", open_group, most_rows=13, alt=alt)


def weak_spots_panel(source: Source, on_part: Callable[[PartOf], None]) -> None:
    assert source.rows
    if source.rows.X.columns.empty:
        st.markdown(NO_COLUMN)
        return
    with st.spinner("Looking for weak spots", show_time=True):
        found = source.weak_spots()
    sentences = [text.markdown(each) for each in weak_spot_sentences(found, source.words.rows)]
    if found.table.empty:
        st.markdown(sentences[0])
    for leaf, sentence in zip(found.table.index.tolist(), sentences, strict=False):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", border=True):
            st.markdown(sentence)
            st.button("See them", f"spot-{leaf}", on_click=on_part, args=((PartKind.SPOT, leaf),), wrap=False)
    if found.tree:
        st.caption(HOW_FOUND)
