"""Long work with real progress and a Cancel button. It carries on while the visitor clicks elsewhere."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from engine.forests import ForestClassifier, Progress
from engine.trees import ID3Classifier
from engine.warmup import is_warm

from .startup import COMPILING
from .state import Scope, Workspace
from .state.job import Job

T = TypeVar("T")

# Work that ends this soon never shows a progress bar.
PATIENCE_SECONDS = 0.8
POLL_SECONDS = 0.4
GROWING = "Growing the forest"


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
    stamp = workspace.stamp(scope), key
    job = workspace.jobs.get(label)
    if job is None or job.stamp != stamp:
        workspace.drop_job(label)
        job = workspace.jobs[label] = Job(work, stamp)
        job.wait(PATIENCE_SECONDS)
    if job.cancelled:
        with st.container(horizontal=True, vertical_alignment="center"):
            why = "was stopped, because the server ran short of memory" if job.was_stopped_for_room else "was cancelled"
            st.markdown(f"{label} {why}.", width="content")
            st.button("Start again", key=f"restart {label}", on_click=workspace.drop_job, args=(label,))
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
    if not job.done and not is_warm():
        count = f". {COMPILING}"
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"working {label}"):
        st.progress(min(job.done / max(job.total, 1), 1.0), text=label + count)
        st.button("Cancel", key=f"cancel {label}", on_click=job.cancel)


def grown_forest(workspace: Workspace) -> ForestClassifier | None:
    """The forest; or None, having drawn the progress of its growing here. Cancelling brings back the one before."""
    job = workspace.jobs.get(GROWING)
    stamp = workspace.stamp("forest")
    if job and job.stamp == (stamp, ()) and _was_called_off(job) and workspace.return_to_grown_forest():
        workspace.drop_job(GROWING)
        st.rerun()
    if workspace.forest is None:
        forest = in_background(workspace, GROWING, workspace.forest_work(), "forest")
        # A newer run may have changed the settings while this one waited.
        if forest is None or stamp != workspace.stamp("forest"):
            return None
        workspace.keep_forest(forest)
    workspace.drop_job(GROWING)
    return workspace.forest


def growing_job(workspace: Workspace) -> Job | None:
    return workspace.jobs.get(GROWING)


def _was_called_off(job: Job) -> bool:
    return job.cancelled and not job.was_stopped_for_room


def require_forest(workspace: Workspace) -> ForestClassifier:
    """The forest. Until it has grown, the page ends here."""
    forest = grown_forest(workspace)
    if forest is None:
        st.stop()
    return forest


def shown_tree(workspace: Workspace) -> ID3Classifier:
    """The tree for the stepper and the viewer: the single tree, one of the forest's, or an opened model's."""
    if (opened := workspace.opened_tree) is not None:
        return opened
    index = workspace.shown_index.value
    return workspace.tree if index is None else require_forest(workspace).estimators_[index]
