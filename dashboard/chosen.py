"""The chosen model, as every page uses it: with its task, its voting rule and its cut-off."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Any, TypeVar

import streamlit as st

from engine import ForestClassifier, InputError
from engine.preparation import Rows
from engine.reading import AbsentColumns, Matching, Table
from engine.rendering import description
from engine.scoring import (
    Model,
    Task,
    labelled_rows,
    matched_for,
    matching_for,
    positive_of,
    read_for,
    task_of,
    voting_by,
    with_positive,
    with_task,
)
from engine.trees import with_cutoff
from engine.voting import VOTING_RULES

from . import text
from .background import require_forest
from .components.column_matcher import matching_menu, matching_offer
from .components.uploader import table_uploader, uploader
from .frame import LONGEST_NAME, set_context_line
from .state import FOREST, OPENED, TREE, Choice, Scope, Upload, Workspace
from .state.class_choice import class_choice

T = TypeVar("T")

TITLES = {TREE: "Single tree", FOREST: "Forest", OPENED: "Opened model"}
KINDS = TITLES | {TREE: "Tree"}  # for controls
SCOPES: dict[str, Scope] = {TREE: "tree", FOREST: "weights", OPENED: "opened"}
CUTOFF_FLATTERY = "These rows helped to choose the cut-off, so they flatter it a little."


@dataclass(frozen=True)
class Chosen:
    """A model and the choices that go with it. An opened model has its own; the tree and the forest share theirs."""

    workspace: Workspace
    kind: str
    model: Model

    @property
    def is_opened(self) -> bool:
        return self.kind == OPENED

    @property
    def title(self) -> str:
        return TITLES[self.kind]

    @property
    def source_name(self) -> str:
        """The name of the model's file, or of the table that it was grown on."""
        file = self.workspace.shared.opened_file.value
        return file.name if self.is_opened and file else self.workspace.data.table.name

    @property
    def voting(self) -> Choice[str]:
        return _voting(self.workspace, self.is_opened)

    @property
    def class_of_interest(self) -> Choice[Any]:
        return _class_of_interest(self.workspace, self.is_opened)

    @property
    def cutoff(self) -> Choice[float | None]:
        return _cutoff(self.workspace, self.is_opened)

    @property
    def typed_row(self) -> Choice[dict[str, float | str | None]]:
        return self.workspace.shared.opened_typed_row if self.is_opened else self.workspace.shared.typed_row

    @property
    def rows(self) -> Rows | None:
        """The rows to measure it on. An opened model has none until it is given a labelled file."""
        if not self.is_opened:
            return self.workspace.dataset.scored
        shared = self.workspace.shared
        file = shared.labelled_file.value
        return _labelled(self.workspace, file, shared.labelled_target.value)[0] if file else None

    @property
    def table(self) -> Table | None:
        """The table that `rows` are of."""
        if not self.is_opened:
            return self.workspace.data.test_table or self.workspace.data.table
        file = self.workspace.shared.labelled_file.value
        return _labelled_table(self.workspace, file) if file else None

    @property
    def scope(self) -> Scope:
        return SCOPES[self.kind]

    @property
    def stamp(self) -> Hashable:
        """With `scope`, all that its answers and its rows depend on: part of the key of a job or a result."""
        return self.stamp_for_every_rule, getattr(self.model, "voting", None)

    @property
    def stamp_for_every_rule(self) -> Hashable:
        """`stamp`, for work that covers all of a forest's voting rules at once."""
        shared, cutoff = self.workspace.shared, self.model.cutoff or {}
        labelled = (shared.labelled_file.value, shared.labelled_target.value) if self.is_opened else None
        return self.kind, tuple(cutoff.items()), labelled

    def chose_cutoff_on(self, rows_name: str) -> bool:
        """Whether the cut-off in use was chosen on the rows of this name."""
        return self.workspace.matrix.cutoff_chosen_on.value == (self.cutoff.value, rows_name)

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, remembered for this model, rule and cut-off."""
        return self.workspace.memo(self.scope, (self.stamp, key), compute)

    def file_name(self, ending: str) -> str:
        return text.file_name(self.source_name, ending if self.is_opened else f"-{self.kind}{ending}")


def chosen_model(workspace: Workspace, kind: str | None = None) -> Chosen:
    """The model of the chosen kind, or of `kind`. Until a forest has grown, the page ends here."""
    kind = kind or workspace.model_kind.value
    if kind != OPENED:
        own = workspace.tree if kind == TREE else require_forest(workspace)
        return Chosen(workspace, kind, own_model(workspace, own))
    chosen = Chosen(workspace, kind, _deciding(workspace, _opened(workspace), is_opened=True))
    name = text.markdown(text.shortened(chosen.source_name, LONGEST_NAME))
    set_context_line(f"Opened model: **{name}** · {text.markdown(description(chosen.model))}")
    return chosen


def own_model(workspace: Workspace, model: Model) -> Model:
    """The workspace's tree or forest with its task, and the voting rule and the cut-off that are chosen."""
    data = workspace.data
    task = workspace.memo("data", "task", lambda: Task.of(data.table, data.recipe))
    return _deciding(workspace, with_task(model, task), is_opened=False)


def model_switch(workspace: Workspace) -> str:
    """The controls for the kind of model and, for a forest, its rule. Returns the kind."""
    kind = workspace.model_kind
    options: dict = {"required": True, "label_visibility": "collapsed", "format_func": KINDS.__getitem__}
    st.segmented_control("Model", workspace.model_kinds, **options, **kind.bind())
    if kind.value == FOREST or (kind.value == OPENED and isinstance(workspace.opened_model, ForestClassifier)):
        rule_menu(_voting(workspace, kind.value == OPENED))
    return kind.value


def rule_menu(voting: Choice[str]) -> str:
    """The control for a forest's rule where the rules are not the subject. Returns the rule."""
    titles = {name: f"{rule.title} voting" for name, rule in VOTING_RULES.items()}
    options: dict = {"format_func": titles.__getitem__, "label_visibility": "collapsed", "width": 178}
    st.selectbox("Voting rule", titles, **options, **voting.bind())
    return voting.value


def model_opener(workspace: Workspace) -> None:
    # A new key closes the popover once a model has been opened.
    with st.popover("Open a model", icon=":material/folder_open:", key=workspace.key("opener", "opened")):
        uploader("A model file", workspace.open_model, width=340)


def labelled_file_picker(workspace: Workspace) -> list[str]:
    """The controls that give an opened model its `rows`. Returns the notes on reading them."""
    shared = workspace.shared

    def take(file: Upload) -> None:
        try:  # a file that is refused does not displace the last
            if task_of(_opened(workspace)).target:
                _labelled(workspace, file, None)
            elif hasattr(_opened(workspace), "feature_names_in_"):
                matched_for(_opened(workspace), _labelled_table(workspace, file))
        except AbsentColumns as error:
            shared.unmatched_file.set((file, error.lack))
            return
        shared.unmatched_file.set(None)
        shared.labelled_file.set(file)
        shared.labelled_target.set(None)

    def matching(file: Upload) -> Matching:
        model, table = _opened(workspace), _labelled_table(workspace, file)
        return workspace.memo("opened", ("matching", file), lambda: matching_for(model, table, needs_target=True))

    table_uploader("A table with this model's columns and the true classes", take, "labelled file")
    if unmatched := shared.unmatched_file.value:
        with matching_offer(*unmatched, matching(unmatched[0]), take):
            st.button("Dismiss", on_click=shared.unmatched_file.set, args=(None,), type="tertiary")
    if (file := shared.labelled_file.value) is None:
        return []
    matching_menu(file, partial(matching, file), take)
    if not task_of(_opened(workspace)).target:
        columns = _possible_targets(_opened(workspace), _labelled_table(workspace, file))
        st.selectbox("True classes", columns, **shared.labelled_target.starting_at(columns[-1]).among(columns).bind())
    return _labelled(workspace, file, shared.labelled_target.value)[1]


def _labelled(workspace: Workspace, file: Upload, target: str | None) -> tuple[Rows, list[str]]:
    def read() -> tuple[Rows, list[str]]:
        model, table = _opened(workspace), _labelled_table(workspace, file)
        return labelled_rows(model, table, target or task_of(model).target or _possible_targets(model, table)[-1])

    return workspace.memo("opened", ("labelled rows", file, target), read)


def _possible_targets(model: Model, table: Table) -> list[str]:
    """Return the columns that the model does not predict from or, failing any, all of them."""
    used = set(table.present(getattr(model, "feature_names_in_", ())).values())
    return [name for name in table.frame if name not in used] or list(table.frame)


def _labelled_table(workspace: Workspace, file: Upload) -> Table:
    def read() -> Table:
        return read_for(_opened(workspace), BytesIO(file.content), name=file.name, **file.options)

    return workspace.memo("opened", ("labelled table", file), read)


def _opened(workspace: Workspace) -> Model:
    if (model := workspace.opened_model) is None:
        raise InputError("No model has been opened.")
    return model


def _deciding(workspace: Workspace, model: Model, is_opened: bool) -> Model:
    """A copy of `model` under the rule and the cut-off of the opened model, or else of the workspace's own."""
    share, positive = _cutoff(workspace, is_opened).value, _class_of_interest(workspace, is_opened).value
    model = with_positive(model, positive)
    model = with_cutoff(model, None if share is None or positive not in list(model.classes_) else {positive: share})
    return voting_by(model, _voting(workspace, is_opened).value) if isinstance(model, ForestClassifier) else model


def _voting(workspace: Workspace, is_opened: bool) -> Any:
    if not is_opened:
        return workspace.voting
    return workspace.shared.opened_voting.starting_at(getattr(_opened(workspace), "voting", None))


def _class_of_interest(workspace: Workspace, is_opened: bool) -> Choice[Any]:
    if not is_opened:
        return workspace.class_of_interest
    model = _opened(workspace)
    classes = model.classes_.tolist()
    return class_choice(
        workspace.shared.opened_class_of_interest, classes, classes[positive_of(model)], _cutoff(workspace, is_opened)
    )


def _cutoff(workspace: Workspace, is_opened: bool) -> Choice[float | None]:
    if not is_opened:
        return workspace.cutoff
    return workspace.shared.opened_cutoff.starting_at(next(iter((_opened(workspace).cutoff or {}).values()), None))
