"""A separate test file: giving one, matching its columns, and taking it away."""

from dataclasses import replace
from functools import partial

import streamlit as st

from engine.preparation import matching_for_test
from engine.reading import AbsentColumns, Matching

from .. import text
from ..components.column_matcher import matching_menu, matching_offer
from ..components.uploader import table_uploader
from ..state import Data, Scope, Upload, Workspace
from .changes import request

LONGEST_NAME = 30


def picker(workspace: Workspace) -> None:
    if (file := workspace.data.test_file) is None:
        help = "It is read as the training table was, and its columns are matched by name."
        table_uploader("Or test on a separate file", partial(_use, workspace), help=help)
    else:
        st.button(
            f"Stop testing on {text.markdown(text.shortened(file.name, LONGEST_NAME))}",
            icon=":material/close:",
            on_click=request,
            args=(workspace, lambda data: replace(data, test_file=None)),
        )


def offer_to_match(workspace: Workspace) -> None:
    unmatched = workspace.data_page.unmatched_test_file
    if unmatched.value:
        file, lack = unmatched.value
        with matching_offer(file, lack, _matching(workspace, file), partial(_use, workspace)):
            st.button("Dismiss", on_click=unmatched.set, args=(None,), type="tertiary")


def matched_columns(workspace: Workspace) -> None:
    if file := workspace.data.test_file:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Test file: **{text.markdown(text.shortened(file.name, LONGEST_NAME))}**", width="stretch")
            matching_menu(file, partial(_matching, workspace, file), partial(_use, workspace))


def _use(workspace: Workspace, file: Upload) -> None:
    def change(data: Data) -> Data:
        try:
            return replace(data, test_file=file)
        except AbsentColumns as error:
            workspace.data_page.unmatched_test_file.set((file, error.lack))
            return data

    request(workspace, change)


def _matching(workspace: Workspace, file: Upload) -> Matching:
    data = workspace.data

    def propose() -> Matching:
        test_table = data.test_table if data.test_table and file == data.test_file else data.read_as_test(file)
        return matching_for_test(test_table, data.table, data.recipe)

    return workspace.memo(Scope.DATA, ("matching", file), propose)
