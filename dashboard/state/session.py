"""Finding a browser tab's workspace.

A cookie holds two ids: the browser's, which is the only way to any of its work, and that of the tab's workspace.
"""

import re
import secrets
from io import BytesIO

import streamlit as st

from engine import InputError

from . import saving
from .data import Upload
from .keep_folder import KEEP_DAYS
from .links import read_link
from .project_schema import Summary
from .store import IDLE_HOURS, STORE
from .visit import Visit
from .workspace import Workspace

COOKIE = re.compile(r"([0-9a-f]{64})\.([0-9a-f]{32})(\.work)?")


def current() -> Workspace:
    """The workspace of the visitor whom this script run serves."""
    known: Visit | None = st.session_state.get("visit")
    try:
        workspace = STORE.find(known.workspace_id, known.browser_id) if known else None
    except InputError:  # _arrive then says why
        workspace = None
    if workspace is None:
        earlier = (known.browser_id, known.workspace_id, True) if known else _ids_in_cookie()
        st.session_state["visit"] = _arrive(*earlier)
        return current()
    return workspace


def visit() -> Visit:
    current()
    return st.session_state["visit"]


def other_work() -> dict[str, Summary]:
    """This browser's other workspaces that hold something of the visitor's own, the most recent first."""
    this = visit()
    summaries = STORE.summaries(this.browser_id)
    return {key: summary for key, summary in summaries.items() if summary.has_own_work and key != this.workspace_id}


def switch_to(workspace_id: str) -> None:
    """Take this tab to another of the browser's workspaces. The present one stays as it is."""
    this = visit()
    if _found(workspace_id, this.browser_id, this.notices):
        st.session_state["visit"] = Visit(workspace_id, this.browser_id)


def open_project(file: Upload) -> None:
    """Open a project file as a new workspace. One that is refused changes nothing."""
    workspace = saving.load(BytesIO(file.content), STORE.shared_data)
    switch_to(STORE.add(workspace, visit().browser_id, is_changed=True))


def start_afresh(*notices: str) -> None:
    """Take this tab to a new workspace. The present one stays as it is."""
    browser_id = st.session_state["visit"].browser_id
    st.session_state["visit"] = Visit(STORE.add(STORE.fresh(), browser_id), browser_id, notices=list(notices))


def delete_work() -> None:
    """Delete all that this browser has on the server, and start afresh."""
    STORE.forget(visit().browser_id)
    start_afresh("Your work has been deleted from this server.")


def cookie() -> str:
    """What the browser is to remember. It outlasts the browser's session only if the work does."""
    this = visit()
    lifetime = f"; Max-Age={KEEP_DAYS * 86_400}" if STORE.folder else ""
    mark = ".work" if current().project.has_own_work else ""
    return f"{_cookie_name()}={this.browser_id}.{this.workspace_id}{mark}{lifetime}"


def _cookie_name() -> str:
    # Browsers share cookies between ports. Servers must not overwrite each other's, unless they keep the same folder.
    return f"glasswood-{STORE.folder.name if STORE.folder else st.get_option('server.port')}"


def _ids_in_cookie() -> tuple[str, str | None, bool]:
    """The browser's id, its last workspace's if it has been here before, and whether that one would be missed."""
    text = st.context.cookies.get(_cookie_name())
    if not isinstance(text, str):
        return secrets.token_hex(32), None, False
    ids = COOKIE.fullmatch(text)
    return (ids[1], ids[2], bool(ids[3])) if ids else (secrets.token_hex(32), "", True)


def _arrive(browser_id: str, last_id: str | None, had_work: bool) -> Visit:
    """A refresh or Back finds the workspace that had this address. Any other link gets a new one."""
    query, summaries = st.query_params.to_dict(), STORE.summaries(browser_id)
    notices = [_expiry_notice()] if had_work and last_id not in summaries else []
    latest = sorted(summaries, key=lambda key: key != last_id)
    for key in latest:
        if summaries[key].address == query and _found(key, browser_id, notices):
            return Visit(key, browser_id, notices=notices)
    linked, faults = read_link(query)
    notices += faults
    if linked is None:
        for key in latest[:1]:
            if _found(key, browser_id, notices):
                return Visit(key, browser_id, notices=notices)
    workspace = linked or STORE.fresh()
    workspace.is_first_visit = not (summaries or had_work or linked or STORE.opening)
    return Visit(STORE.add(workspace, browser_id), browser_id, notices=notices)


def _found(workspace_id: str, browser_id: str, notices: list[str]) -> bool:
    """Whether a workspace can be had. If not, the reason is added to `notices`."""
    try:
        if STORE.find(workspace_id, browser_id):
            return True
        reason = _expiry_notice()
    except InputError as error:
        reason = f"Your kept work could not be opened. {error}"
    if reason not in notices:
        notices.append(reason)
    return False


def _expiry_notice() -> str:
    if STORE.folder:
        why = f" or was deleted. This server keeps it for {KEEP_DAYS} idle days, room allowing"
    else:
        why = f". It lasts for {IDLE_HOURS} idle hours, or until the server stops or runs short of memory"
    return f"Your earlier work has expired{why}. If you saved it, open the file from the Project menu."
