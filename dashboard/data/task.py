"""The target, its classes and the split of the rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from engine.errors import MAX_SEED
from engine.pitfalls import Checked
from engine.preparation import MOST_BANDS, Split, class_balance, edges_text, revised_recipe, typed_edges
from engine.reading import kind_of, kinds_of

from .. import text
from ..figures.balance import MOST_BARS, balance_chart
from ..figures.style import CONFIG
from ..state import Choice, Data, Scope, Workspace
from . import separate_file
from .changes import control, request

MOST_PER_CENT = 45
LONGEST_NAME = 30
SPLIT_KINDS = {
    "random": "At random",
    "group": "Keep together by a column",
    "time": "Test on the latest",
    "twins": "Keep identical rows together",
}


def target_picker(workspace: Workspace) -> None:
    table, recipe = workspace.data.table, workspace.data.recipe
    with st.container(horizontal=True):
        bound = control(workspace, "target", recipe.target, _retargeted)
        st.selectbox("Target", list(table.frame), help="The column to predict.", **bound)
        could_be_cut = recipe.bands or len(workspace.dataset.classes) > 2
        if could_be_cut and kind_of(table.frame[recipe.target]) == "numeric":
            st.selectbox(
                "Cut into bands",
                [0, *range(2, MOST_BANDS + 1)],
                format_func=lambda bands: f"{bands} bands" if bands else "No",
                help="Bands hold about as many rows each. A value on an edge goes in the lower band.",
                width=125,
                **control(
                    workspace, "bands", recipe.bands or 0, lambda data, n: data.with_recipe(bands=n or None, edges=None)
                ),
            )
            st.text_input(
                "Or at edges",
                placeholder="e.g. 10; 25",
                help="Your own edges between the bands, with semicolons or spaces between them.",
                width=115,
                **control(workspace, "edges", edges_text(recipe.edges or (), table), _cut_at),
            )


def _retargeted(data: Data, target: str) -> Data:
    _, recipe = Checked(data.table, data.recipe, data.findings).undone()  # or a check's change would pass for a choice
    return replace(data, recipe=revised_recipe(recipe, data.table, data.table, target))


def _cut_at(data: Data, typed: str) -> Data:
    return data.with_recipe(edges=typed_edges(typed, data.table, data.recipe.target))


def balance(workspace: Workspace) -> None:
    counts = workspace.memo(
        Scope.DATA, "balance", lambda: class_balance(workspace.dataset.parts, workspace.dataset.classes)
    )
    st.plotly_chart(balance_chart(counts), config=CONFIG, alt="Bar chart of the number of rows in each class")
    if len(counts) > MOST_BARS:
        st.caption(f"The {MOST_BARS} largest of {len(counts):,} classes.")


def split(workspace: Workspace) -> None:
    sizes = " · ".join(f"**{len(rows.y):,}** {rows.name}" for rows in workspace.dataset.parts)
    if (chosen := workspace.dataset.split).kind != "random":
        how = f"by {text.shortened(chosen.column, LONGEST_NAME)}" if chosen.column else "twins together"
        sizes += f" :gray[· {text.markdown(how)}]"
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.markdown(f"Rows: {sizes}", width="stretch")
        # A new key closes the popover, which would cover the offer to match a test file's columns.
        key = f"split {hash(workspace.data_page.unmatched_test_file.value)}"
        with st.popover("Split", icon=":material/call_split:", key=key, wrap=False):
            left, right = st.columns(2, gap="medium", width=620)
            with left:
                _split_kind(workspace)
                _seed(workspace)
            with right:
                _shares(workspace)
                separate_file.picker(workspace)
    separate_file.matched_columns(workspace)


def _split_kind(workspace: Workspace) -> None:
    """A kind that needs a column changes nothing until the column is chosen."""
    data, asked = workspace.data, workspace.data_page.asked_split
    chosen = data.recipe.split
    kind = asked.value or chosen.kind
    has_twins = chosen.kind == "twins" or any(finding.kind == "twins" for finding in data.findings)

    def choose(new: Any) -> None:
        needs_column = Split(new).needs_column
        asked.set(new if needs_column else None)
        if not needs_column:
            request(workspace, lambda data: data.with_split(Split(new)))

    st.radio(
        "Hold out rows",
        [name for name in SPLIT_KINDS if name != "twins" or has_twins],
        format_func=SPLIT_KINDS.__getitem__,
        help="Keep together the rows of one patient or customer. Test on the latest if the model is for the future.",
        **Choice("split kind", lambda: kind, choose).bind(),
    )
    if Split(kind).needs_column:
        kinds, column = kinds_of(data.table.frame), chosen.column if chosen.kind == kind else None
        names = [name for name in kinds if kind == "group" or kinds[name] != "categorical" or name == column]
        st.selectbox(
            "Keep together by" if kind == "group" else "Latest by",
            [name for name in names if name != data.recipe.target],
            index=None,
            placeholder="Choose a column" if kind == "group" else "Choose a date or a number",
            **control(
                workspace,
                f"split by {kind}",
                column,
                lambda data, name: data.with_split(Split(kind, name) if name else Split()),
            ),
        )


def _shares(workspace: Workspace) -> None:
    def slider(label: str, share: float, change: Callable[[Data, float], Data], **options: Any) -> None:
        per_cent = min(round(100 * share), MOST_PER_CENT)
        bound = control(workspace, label, per_cent, lambda data, new: change(data, new / 100))
        st.slider(label, 0, MOST_PER_CENT, step=5, format="%d%%", **options, **bound)

    recipe, has_test_file = workspace.data.recipe, workspace.data.test_file is not None
    help = "Used to weigh the forest's trees and to choose a depth."
    slider(
        "Validation rows", recipe.validation_share, lambda data, new: data.with_recipe(validation_share=new), help=help
    )
    help = "Used only to score the models."
    slider(
        "Test rows",
        recipe.test_share,
        lambda data, new: data.with_recipe(test_share=new),
        help=help,
        disabled=has_test_file,
    )


def _seed(workspace: Workspace) -> None:
    st.number_input(
        "Seed",
        0,
        MAX_SEED,
        help="Another seed gives another split, unless that is by time.",
        **control(workspace, "split_seed", workspace.data.recipe.seed, lambda data, seed: data.with_recipe(seed=seed)),
    )
