"""The checks on an upload: running them, and the lines that say what they found."""

from functools import partial

import streamlit as st

from engine.models import Finding
from engine.pitfalls import undo_label

from . import text
from .background import in_background
from .failures import failures_shown
from .labelled_file import TRAINING_TABLE, is_its_training_table
from .state import Scope, Workspace

CHECKING = "Checking the table"
LONGEST_LABEL = 40


def finish_checks(workspace: Workspace) -> bool:
    """Whether the workspace has its checked data. If not, the checks' progress or failure has been drawn here."""
    data = workspace.data
    with failures_shown():
        if data.needs_checks:
            checked = in_background(workspace, CHECKING, lambda _: data.checked(), Scope.DATA, data.origin)
            with workspace.history.lock:
                if checked and workspace.data is data:  # a newer run may have changed it while this one waited
                    workspace.use(checked)
    return not workspace.data.needs_checks


def finding_lines(workspace: Workspace) -> None:
    """A line for each finding, with the way back from its change. A question is quieter than a change."""
    if not (findings := workspace.data.findings):
        return
    lines = st.container(gap=None, key="findings")
    for number, finding in enumerate(findings):
        with lines.container(horizontal=True, wrap=False, vertical_alignment="center"):
            _sentence(finding)
            look: dict = {"key": f"answer finding {number}", "type": "tertiary", "wrap": False}
            if label := undo_label(finding):
                label = text.markdown(text.shortened(label, LONGEST_LABEL))
                st.button(label, icon=":material/undo:", on_click=_undo, args=(workspace, finding), **look)
            elif finding.kind in ("leak", "rests_on"):
                use = partial(_use_column, workspace, str(finding.column))
                st.button("Leave it out", icon=":material/close:", on_click=use, args=(False,), **look)
                if finding.kind == "rests_on":
                    look["key"] += " yes"
                    st.button("Yes, keep it", icon=":material/check:", on_click=use, args=(True,), **look)


def saved_finding_lines(workspace: Workspace) -> None:
    """The findings that an opened model's file holds, and a warning if it is being scored on its own table."""
    for finding in workspace.opened_model.provenance.findings:
        _sentence(finding)
    if is_its_training_table(workspace):
        st.markdown(f":orange[:material/warning:] :small[{TRAINING_TABLE}]")


def _sentence(finding: Finding) -> None:
    sentence = text.markdown(finding.text)
    if finding.kind == "rests_on":
        st.caption(f":material/help: {sentence}", width="content")
    else:
        icon = ":green[:material/fact_check:]" if finding.is_applied else ":orange[:material/warning:]"
        st.markdown(f"{icon} :small[{sentence}]", width="content")


def _undo(workspace: Workspace, finding: Finding) -> None:
    workspace.use(workspace.data.undoing(finding))


def _use_column(workspace: Workspace, column: str, is_used: bool) -> None:
    workspace.use(workspace.data.with_columns({column: is_used}))
