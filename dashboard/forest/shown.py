"""The forest that the page is about: the visitor's own, or one opened from a file."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from engine.forests import ForestClassifier, Progress
from engine.preparation import Rows

from .. import text
from ..background import in_background
from ..chosen import chosen_model, labelled_file_picker
from ..navigation import PageName, go_to
from ..state import FOREST, OPENED, Choice, Scope, Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class ShownForest:
    """`scope` and `key` cover all that its answers depend on but the voting rule, so a switch of rule costs nothing."""

    workspace: Workspace
    forest: ForestClassifier
    rows: Rows | None  # those that it is scored on; an opened forest has none until it is given a labelled file
    voting: Choice[str]
    is_opened: bool
    scope: Scope
    key: Hashable

    def memo(self, name: Hashable, compute: Callable[[], T]) -> T:
        return self.workspace.memo(self.scope, ("forest page", self.key, name), compute)

    def measured(self, label: str, work: Callable[[Progress], T]) -> T | None:
        """The result of a pass over the rows; or None, having drawn its progress here."""
        return in_background(self.workspace, label, work, self.scope, self.key, "rows")

    def open_tree(self, index: int, page: PageName) -> None:
        """Leave for a page that shows one of the forest's trees, counted from 0."""
        if self.is_opened:
            self.workspace.shared.opened_tree.set(index)
        else:
            if self.workspace.model_kind.value == OPENED:  # an opened single tree would be shown in its place
                self.workspace.model_kind.set(FOREST)
            self.workspace.shown_index.set(index)
        go_to(page)


def shown_kind(workspace: Workspace) -> str:
    """OPENED or FOREST. Where a forest has been opened, the control that chooses is drawn here."""
    if not isinstance(workspace.opened_model, ForestClassifier):
        return FOREST
    kind = workspace.model_kind
    narrowed = Choice("shown forest", lambda: OPENED if kind.value == OPENED else FOREST, kind.set)
    titles = {FOREST: "Your forest", OPENED: "Opened forest"}
    options: dict = {"format_func": titles.__getitem__, "required": True, "label_visibility": "collapsed"}
    st.segmented_control("Forest", list(titles), **options, **narrowed.bind())
    return narrowed.value


def labelled_file_menu(workspace: Workspace) -> None:
    with st.popover("Labelled file"):
        for note in labelled_file_picker(workspace):
            st.caption(text.markdown(note))


def shown_forest(workspace: Workspace, kind: str) -> ShownForest:
    chosen = chosen_model(workspace, kind)
    assert isinstance(chosen.model, ForestClassifier)
    key = chosen.stamp_for_every_rule
    return ShownForest(workspace, chosen.model, chosen.rows, chosen.voting, chosen.is_opened, chosen.scope, key)
