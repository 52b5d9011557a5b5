"""Which model the page is about: the tree, the forest under a voting rule, or one opened from a file."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePath
from typing import TypeVar

import streamlit as st

from engine import ForestClassifier, load_model
from engine.rendering import description
from engine.scoring import Model, Task, voting_by, with_task

from .. import text
from ..background import require_forest
from ..failures import failures_shown
from ..forest.rules import rule_switch
from ..frame import LONGEST_NAME, set_context_line
from ..state import Choice, Scope, Workspace

T = TypeVar("T")

TREE, FOREST, SAVED = "tree", "forest", "saved"
TITLES = {TREE: "Single tree", FOREST: "Forest", SAVED: "Saved model"}


@dataclass(frozen=True)
class Opened:
    """The file that the workspace's saved model came from. `number` tells it from those opened before."""

    name: str = ""
    number: int = 0


@dataclass(frozen=True)
class Chosen:
    workspace: Workspace
    kind: str
    model: Model

    @property
    def opened(self) -> Opened:
        return _opened(self.workspace).value

    @property
    def scope(self) -> Scope:
        scopes: dict[str, Scope] = {TREE: "tree", FOREST: "weights", SAVED: "visit"}
        return scopes[self.kind]

    @property
    def columns_key(self) -> str:
        """The same for models with the same columns."""
        return f"saved {self.opened.number}" if self.kind == SAVED else "own"

    def file_name(self, ending: str) -> str:
        if self.kind == SAVED:
            return file_name(self.opened.name, ending)
        return file_name(self.workspace.data.table.name, f"-{self.kind}{ending}")

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        voting = getattr(self.model, "voting", None)
        return self.workspace.memo(self.scope, ("predict", self.kind, self.columns_key, voting, key), compute)


def file_name(after: str, ending: str) -> str:
    return (re.sub(r"\W+", "-", PurePath(after).stem).strip("-")[:60] or "model") + ending


def own_model(workspace: Workspace, model: Model) -> Model:
    """The workspace's tree or forest as it is taken away: with its task, and the voting rule on screen."""
    data = workspace.data
    model = with_task(model, workspace.memo("data", "task", lambda: Task.of(data.table, data.recipe)))
    return voting_by(model, workspace.voting.value) if isinstance(model, ForestClassifier) else model


def model_opener(workspace: Workspace) -> None:
    opened = _opened(workspace)
    # New keys close the popover and empty the uploader once a model has been opened.
    with st.popover("Open a model", icon=":material/folder_open:", key=f"opener {opened.value.number}"):
        file = st.file_uploader("A saved model", key=f"model file {opened.value.number}", width=340)
        if file is None:
            return
        with failures_shown():
            with st.spinner("Checking the model"):
                model = workspace.saved_model = load_model(BytesIO(file.getvalue()))
            opened.set(Opened(file.name, opened.value.number + 1))
            _kind(workspace).set(SAVED)
            if isinstance(model, ForestClassifier):
                workspace.voting.set(model.voting)
            st.rerun()


def model_switch(workspace: Workspace) -> str:
    kind = _kind(workspace)
    options: dict = {"required": True, "label_visibility": "collapsed", "format_func": TITLES.__getitem__}
    st.segmented_control("Model", _kinds(workspace), **options, **kind.bind())
    if kind.value == FOREST or (kind.value == SAVED and isinstance(workspace.saved_model, ForestClassifier)):
        rule_switch(workspace)
    return kind.value


def chosen_model(workspace: Workspace, kind: str) -> Chosen:
    """Until a forest has grown, the page ends here."""
    model = workspace.saved_model
    if kind != SAVED or model is None:
        own = workspace.tree if kind == TREE else require_forest(workspace)
        return Chosen(workspace, kind, own_model(workspace, own))
    model = voting_by(model, workspace.voting.value) if isinstance(model, ForestClassifier) else model
    name = text.markdown(text.shortened(_opened(workspace).value.name, LONGEST_NAME))
    set_context_line(f"Saved model: **{name}** · {text.markdown(description(model))}")
    return Chosen(workspace, kind, model)


def _opened(workspace: Workspace) -> Choice[Opened]:
    return workspace.choice("opened model", Opened(), "visit")


def _kinds(workspace: Workspace) -> list[str]:
    return [TREE, FOREST] if workspace.saved_model is None else [TREE, FOREST, SAVED]


def _kind(workspace: Workspace) -> Choice[str]:
    return workspace.choice("predictor", TREE, "data", among=_kinds(workspace))
