"""The forest that the page is about: the visitor's own, or one opened from a file."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from engine.forests import ForestClassifier, Progress
from engine.preparation import Rows

from .. import text
from ..background import in_background
from ..labelled_file import labelled_file_picker
from ..navigation import PageName, go_to
from ..selected_model import is_forest, selected_model
from ..state import Choice, ModelKind, Scope, Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class ShownForest:
    """`scope` and `key` cover all that its answers depend on but the voting rule, so a switch of rule costs nothing."""

    workspace: Workspace
    kind: ModelKind
    forest: ForestClassifier
    rows: Rows | None  # those that it is scored on; an opened forest has none until it is given a labelled file
    voting: Choice[str]
    training: Rows | None
    scope: Scope
    key: Hashable

    def memo(self, name: Hashable, compute: Callable[[], T]) -> T:
        return self.workspace.memo(self.scope, ("forest page", self.key, name), compute)

    def measured(self, label: str, work: Callable[[Progress], T]) -> T | None:
        """The result of a pass over the rows; or None, having drawn its progress here."""
        return in_background(self.workspace, label, work, self.scope, self.key, "rows")

    def open_tree(self, index: int, page: PageName) -> None:
        """Leave for a page that shows one of the forest's trees, counted from 0."""
        if self.workspace.model_kind.value == ModelKind.OPENED:  # an opened single tree would be shown in its place
            self.workspace.model_kind.set(self.kind)
        self.workspace.shown_index.set(index)
        go_to(page)


def shown_kind(workspace: Workspace) -> ModelKind:
    """Which forest the page shows. Where a forest has been opened, the control that chooses is drawn here."""
    if not is_forest(workspace, ModelKind.OPENED):
        return ModelKind.FOREST
    kind = workspace.model_kind
    narrowed = Choice(
        "shown forest", lambda: ModelKind.OPENED if kind.value == ModelKind.OPENED else ModelKind.FOREST, kind.set
    )
    titles = {ModelKind.FOREST: "Your forest", ModelKind.OPENED: "Opened forest"}
    options: dict = {"format_func": titles.__getitem__, "required": True, "label_visibility": "collapsed"}
    st.segmented_control("Forest", list(titles), **options, **narrowed.bind())
    return narrowed.value


def labelled_file_menu(workspace: Workspace) -> None:
    with st.popover("Labelled file"):
        for note in labelled_file_picker(workspace):
            st.caption(text.markdown(note))


def shown_forest(workspace: Workspace, kind: ModelKind) -> ShownForest:
    selected = selected_model(workspace, kind)
    assert isinstance(selected.model, ForestClassifier)
    key = selected.key_for_every_rule
    return ShownForest(
        workspace, kind, selected.model, selected.rows, selected.choices.voting, selected.training, selected.scope, key
    )
