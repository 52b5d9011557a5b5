"""The forest that the page is about: the visitor's own, or one opened from a file."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from engine.threads import Progress

from .. import text
from ..background import in_background
from ..labelled_file import labelled_file_picker
from ..navigation import PageName, go_to
from ..selected_model import SelectedModel, is_forest
from ..state import Choice, ModelKind, Workspace

T = TypeVar("T")


def judged_key(shown: SelectedModel) -> Hashable:
    """All that the rules' scores depend on. Under a policy, that is not the cut-off of the rule in use."""
    return (
        (shown.with_cutoff(None).key_for_every_rule, shown.policy, shown.model.positive)
        if shown.policy
        else shown.key_for_every_rule
    )


def measured(shown: SelectedModel, label: str, work: Callable[[Progress], T]) -> T | None:
    """The result of a pass over the rows under every rule; or None, having drawn its progress here."""
    return in_background(shown.workspace, label, work, shown.scope, judged_key(shown), "rows")


def open_tree(shown: SelectedModel, index: int, page: PageName) -> None:
    """Leave for a page that shows one of the forest's trees, counted from 0."""
    if shown.workspace.model_kind.value == ModelKind.OPENED:  # an opened single tree would be shown in its place
        shown.workspace.model_kind.set(shown.kind)
    shown.workspace.shown_index.set(index)
    go_to(page)


def shown_kind(workspace: Workspace) -> Choice[ModelKind]:
    """Which forest the page shows."""
    kind = workspace.model_kind
    is_opened = kind.value == ModelKind.OPENED and is_forest(workspace, ModelKind.OPENED)
    return Choice("shown forest", lambda: ModelKind.OPENED if is_opened else ModelKind.FOREST, kind.set)


def forest_switch(workspace: Workspace) -> None:
    """Drawn only where a forest has been opened."""
    if is_forest(workspace, ModelKind.OPENED):
        titles = {ModelKind.FOREST: "Your forest", ModelKind.OPENED: "Opened forest"}
        options: dict = {"format_func": titles.__getitem__, "required": True, "label_visibility": "collapsed"}
        st.segmented_control("Forest", list(titles), **options, **shown_kind(workspace).bind())


def labelled_file_menu(workspace: Workspace) -> None:
    with st.popover("Labelled file"):
        for note in labelled_file_picker(workspace):
            st.caption(text.markdown(note))
