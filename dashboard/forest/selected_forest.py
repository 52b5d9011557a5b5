"""The forest that the page is about: the visitor's own, or one opened from a file."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from engine.threads import Progress

from ..background import in_background
from ..components.widgets import switch
from ..navigation import PageName, go_to
from ..selected_model import SelectedModel, is_forest
from ..state import Choice, ModelKind, Workspace

T = TypeVar("T")


def judged_key(selected: SelectedModel) -> Hashable:
    """All that the rules' scores depend on. Under a policy, that is not the cut-off of the rule in use."""
    return (
        (selected.with_cutoff(None).key_for_every_rule, selected.policy, selected.model.positive)
        if selected.policy
        else selected.key_for_every_rule
    )


def measured(selected: SelectedModel, label: str, work: Callable[[Progress], T]) -> T | None:
    """The result of a pass over the rows under every rule; or None, having drawn its progress here."""
    return in_background(selected.workspace, label, work, selected.scope, judged_key(selected), "rows")


def open_tree(selected: SelectedModel, index: int, page: PageName) -> None:
    """Leave for a page that shows one of the forest's trees, counted from 0."""
    if selected.workspace.model_kind.value == ModelKind.OPENED:  # an opened single tree would be shown in its place
        selected.workspace.model_kind.set(selected.kind)
    selected.workspace.shown_index.set(index)
    go_to(page)


def forest_kind(workspace: Workspace) -> Choice[ModelKind]:
    """Which forest the page shows."""
    kind = workspace.model_kind
    is_opened = kind.value == ModelKind.OPENED and is_forest(workspace, ModelKind.OPENED)
    return Choice("shown forest", lambda: ModelKind.OPENED if is_opened else ModelKind.FOREST, kind.set)


def forest_switch(workspace: Workspace) -> None:
    """Drawn only where a forest has been opened."""
    if is_forest(workspace, ModelKind.OPENED):
        titles = {ModelKind.FOREST: "Your forest", ModelKind.OPENED: "Opened forest"}
        switch("Forest", titles, forest_kind(workspace), titles.__getitem__)
