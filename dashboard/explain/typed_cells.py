"""The cells that were typed over the row under study, and the way to the form that changes them."""

from typing import NoReturn

import streamlit as st

from engine.rendering import cell_label
from engine.wording import listed

from .. import text
from ..chosen import Chosen
from ..navigation import go_to
from ..state import Workspace
from ..state.choices.predict import ONE_ROW
from ..studied import StudiedRow, changes_to


def changes_note(chosen: Chosen, row: StudiedRow) -> None:
    """Say which cells were typed over the row's own, with a way back."""
    changes = changes_to(chosen, row)
    if changes or row.number is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            cells = listed(cell_label(name, cell) for name, cell in changes.items())
            st.caption(
                text.markdown(f"{row.title}, with {cells} typed in." if changes else f"{row.title}."), width="content"
            )
            if st.button("Edit", icon=":material/edit:", type="tertiary"):
                show_form(chosen.workspace)
            if changes:
                st.button("Undo", icon=":material/undo:", type="tertiary", on_click=chosen.typed_row.set, args=({},))


def show_form(workspace: Workspace) -> NoReturn:
    """Go to Predict's form for the row under study."""
    workspace.predict.task.set(ONE_ROW)
    go_to("predict")
