"""Changes to the data. A control only asks for one; the page makes it, so that a failure is a sentence and no more.

A change is given the data to start from. Streamlit keeps a widget's callback long after the widget has gone, so a
change that held on to a table of its own would keep every replaced upload in memory.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine import InputError
from engine.pitfalls import codes_of
from engine.preparation import revised_recipe
from engine.reading import AbsentColumns, Table

from ..failures import failures_shown
from ..frame import measured_on
from ..state import Choice, Data, Upload, Workspace


def request(workspace: Workspace, change: Callable[[Data], Data]) -> None:
    waiting = workspace.data_page.waiting_changes
    waiting.set((*waiting.value, change))


def control(workspace: Workspace, name: str, value: Any, change: Callable[[Data, Any], Data]) -> dict[str, Any]:
    """The keywords for a widget that shows `value` and asks for `change(data, new value)`, or springs back."""
    return Choice(name, lambda: value, lambda new: request(workspace, lambda data: change(data, new))).bind()


def make_requested_changes(workspace: Workspace, progress: DeltaGenerator) -> None:
    """Make them in the order asked for. Failures are shown here, and the wait in `progress`."""
    waiting = workspace.data_page.waiting_changes
    while waiting.value:
        with failures_shown(), progress, st.spinner("Reading the table", show_time=True):
            change, *later = waiting.value
            waiting.set(tuple(later))
            try:
                workspace.use(change(workspace.data))
            except AbsentColumns as error:
                if workspace.data.test_file:
                    raise InputError(f"{error.lack}: first stop testing on that file, under Split.") from None
                raise
        measured_on(None)


def with_table(data: Data, table: Table, **others: Any) -> Data:
    """The same data read another way, with the choices that still apply."""
    findings, overruled = data.findings, data.overruled
    if isinstance(new := others.get("source"), Upload) and isinstance(old := data.source, Upload):
        # The file has been read afresh, without the checks' codes. One that was taken off the list stays off.
        findings = tuple(each for each in findings if each.kind != "missing_code")
        if new.options.get("missing") != old.options.get("missing"):
            for finding in data.findings:
                if not set(codes_of([finding])) <= set(table.conventions.missing):
                    overruled = overruled.undoing(finding)
    recipe = revised_recipe(data.recipe, data.table, table)
    return replace(data, table=table, recipe=recipe, findings=findings, overruled=overruled, **others)
