"""Long work with real progress and a Cancel button. It carries on while the visitor clicks elsewhere."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from engine.models import FittedModel
from engine.threads import Progress
from engine.warmup import is_warm
from engine.wording import time_left

from .startup import COMPILING
from .state import Scope, Workspace
from .state.jobs import Job

T = TypeVar("T")

# Work that ends this soon never shows a progress bar.
PATIENCE_SECONDS = 0.8
POLL_SECONDS = 0.4
GROWING, GROWING_TREE = "Growing the forest", "Growing the tree"


def in_background(
    workspace: Workspace,
    label: str,
    work: Callable[[Progress], T],
    scope: Scope,
    key: Hashable = (),
    unit: str = "trees",
) -> T | None:
    """The result of `work(progress)`; or None, having drawn its progress here. The page reruns when it ends.

    The work starts again when `scope` or `key` changes. It runs on another thread, so it must touch neither
    Streamlit nor the workspace, and should call `progress(done, total)` often.
    """
    inputs = workspace.project.scope_key(scope), key
    job = workspace.jobs.get(label)
    if job is None or job.key != inputs:
        workspace.jobs.drop(label)
        job = workspace.jobs[label] = Job(work, inputs)
        job.wait(PATIENCE_SECONDS)
    if job.cancelled:
        with st.container(horizontal=True, vertical_alignment="center"):
            why = "was stopped, because the server ran short of memory" if job.was_stopped_for_room else "was cancelled"
            st.markdown(f"{label} {why}.", width="content")
            st.button("Start again", key=f"restart {label}", on_click=workspace.jobs.drop, args=(label,))
        return None
    if not job.wait():
        _progress(job, label, unit)
        return None
    if job.error:
        raise job.error
    return job.result


@st.fragment(run_every=POLL_SECONDS)
def _progress(job: Job, label: str, unit: str) -> None:
    if job.wait() or job.cancelled:
        st.rerun()
    count = f": {job.done:,} of {job.total:,} {unit}" if job.total else ""
    if seconds := job.seconds_left:
        count += f", {time_left(seconds)}"
    if not job.done and not is_warm():
        count = f". {COMPILING}"
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"working {label}"):
        st.progress(min(job.done / max(job.total, 1), 1.0), text=label + count)
        st.button("Cancel", key=f"cancel {label}", on_click=job.cancel)


def grown_forest(workspace: Workspace) -> FittedModel | None:
    """The forest; or None, having drawn the progress of its growing here. Cancel leaves things as they were before."""
    job = workspace.jobs.get(GROWING)
    inputs = workspace.project.scope_key(Scope.FOREST)
    if (
        job
        and job.key == (inputs, ())
        and job.cancelled
        and not job.was_stopped_for_room
        and (earlier := workspace.caches.forest)
    ):
        workspace.history.return_to(earlier.source)
        workspace.jobs.drop(GROWING)
        st.rerun()
    if workspace.forest is None:
        forest = in_background(workspace, GROWING, workspace.forest_work(), Scope.FOREST)
        # A newer run may have changed the settings while this one waited.
        if forest is None or inputs != workspace.project.scope_key(Scope.FOREST):
            return None
        workspace.keep_forest(forest)
    workspace.jobs.drop(GROWING)
    return workspace.forest


def growing_job(workspace: Workspace) -> Job | None:
    return workspace.jobs.get(GROWING)


def require_forest(workspace: Workspace) -> FittedModel:
    """The forest. Until it has grown, the page ends here."""
    forest = grown_forest(workspace)
    if forest is None:
        st.stop()
    return forest


def single_tree(workspace: Workspace) -> FittedModel:
    with st.spinner(GROWING_TREE, show_time=True):
        return workspace.tree


def shown_tree(workspace: Workspace) -> FittedModel:
    """The tree for the stepper and the viewer: the single tree, or one of the selected model's."""
    if (index := workspace.shown_index.value) is None:
        return single_tree(workspace)
    model = require_forest(workspace) if workspace.training_rows else workspace.opened_model
    return workspace.memo(Scope.SHOWN_TREE, "member", lambda: model.member(index)) if model.is_forest else model
