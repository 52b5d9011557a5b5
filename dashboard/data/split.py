"""The split of the rows."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from engine.errors import MAX_SEED
from engine.preparation import Split
from engine.reading import kinds_of

from .. import text
from ..state import Choice, Data, Workspace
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


def split_menu(workspace: Workspace) -> None:
    sizes = " · ".join(f"**{len(rows.y):,}** {rows.name}" for rows in workspace.dataset.parts)
    if (chosen := workspace.dataset.split).kind != "random":
        how = f"by {text.shortened(chosen.column, LONGEST_NAME)}" if chosen.column else "twins together"
        sizes += f" :gray[· {text.markdown(how)}]"
    rows = workspace.own.words.rows
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.markdown(f"{text.markdown(rows[0].upper() + rows[1:])}: {sizes}", width="stretch")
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
