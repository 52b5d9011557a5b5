"""Changes to the data. A control only asks for one; the page makes it, so that a failure is a sentence and no more."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from engine.preparation import revised_recipe
from engine.reading import Table

from ..failures import failures_shown
from ..frame import measured_on
from ..state import Choice, Data, Workspace


def request(workspace: Workspace, change: Callable[[], Data]) -> None:
    _requested(workspace).set(change)


def control(workspace: Workspace, name: str, value: Any, change: Callable[[Any], Data]) -> dict[str, Any]:
    """The keywords for a widget that shows `value` and asks for `change(new value)`. If that fails, it springs back."""
    return Choice(name, lambda: value, lambda new: request(workspace, lambda: change(new))).bind()


def make_requested_change(workspace: Workspace) -> None:
    requested = _requested(workspace)
    if (change := requested.value) is None:
        return
    with failures_shown(), st.spinner("Reading the table", show_time=True):
        requested.set(None)
        failures = failure_count(workspace)
        failures.set(failures.value + 1)
        workspace.use(change())
        failures.set(failures.value - 1)
        measured_on(None)


def failure_count(workspace: Workspace) -> Choice[int]:
    """Part of the key of an editor, which must forget an edit that was refused."""
    return workspace.data_page.n_failures


def with_table(data: Data, table: Table, **others: Any) -> Data:
    """The same data read another way, with the choices that still apply."""
    return replace(data, table=table, recipe=revised_recipe(data.recipe, data.table, table), **others)


def _requested(workspace: Workspace) -> Choice[Callable[[], Data] | None]:
    return workspace.data_page.requested_change
