"""Finding a browser tab's workspace.

A cookie holds two ids: the browser's, which is the only way to any of its work, and that of the tab's workspace.
It also says whether that work would be missed, and which file the server had been started on.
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

COOKIE = re.compile(r"([0-9a-f]{64})\.([0-9a-f]{32})(\.work)?(?:\.([0-9a-f]+))?")
COPIED = "Another Glasswood server has this work open, so this is a copy. Changes here are kept apart."


def current() -> Workspace:
    """The workspace of the visitor whom this script run serves."""
    known: Visit | None = st.session_state.get("visit")
    try:
        workspace = STORE.find(known.workspace_id, known.browser_id) if known else None
    except InputError:  # _arrive then says why
        workspace = None
    if workspace is None:
        earlier = (known.browser_id, known.workspace_id, True, STORE.opening_digest) if known else _in_cookie()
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
    if other := _visit_to(workspace_id, this.browser_id, this.notices):
        st.session_state["visit"] = other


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
    is_work = saving.summary_of(current()).has_own_work and not STORE.is_untouched(this.workspace_id)
    parts = [this.browser_id, this.workspace_id, "work" if is_work else "", STORE.opening_digest]
    return f"{_cookie_name()}={'.'.join(filter(None, parts))}{lifetime}"


def _cookie_name() -> str:
    # Browsers share cookies between ports. Servers must not overwrite each other's, unless they keep the same folder.
    return f"glasswood-{STORE.folder.name if STORE.folder else st.get_option('server.port')}"


def _in_cookie() -> tuple[str, str | None, bool, str]:
    """The arguments of `_arrive`."""
    text = st.context.cookies.get(_cookie_name())
    if not isinstance(text, str):
        return secrets.token_hex(32), None, False, ""
    parts = COOKIE.fullmatch(text)
    return (parts[1], parts[2], bool(parts[3]), parts[4] or "") if parts else (secrets.token_hex(32), "", True, "")


def _arrive(browser_id: str, last_id: str | None, had_work: bool, opening_digest: str) -> Visit:
    """A refresh or Back finds the workspace that had this address. Any other link gets a new one.

    With no link, the latest work comes back, unless the server has since been started on another file.
    """
    query, summaries = st.query_params.to_dict(), STORE.summaries(browser_id)
    notices = [_expiry_notice()] if had_work and last_id not in summaries else []
    latest = sorted(summaries, key=lambda key: key != last_id)
    # Every upload has the empty address. After a restart, an old one must not displace what was done last.
    for key in latest if query else filter(STORE.is_open, latest):
        if summaries[key].address == query and (found := _visit_to(key, browser_id, notices)):
            return found
    linked, faults = read_link(query)
    notices += faults
    if STORE.opening and opening_digest != STORE.opening_digest:
        latest = list(filter(STORE.is_open, latest))
    if linked is None and latest and (found := _visit_to(latest[0], browser_id, notices)):
        return found
    workspace = linked or STORE.fresh()
    workspace.is_first_visit = not (summaries or had_work or linked or STORE.opening)
    return Visit(STORE.add(workspace, browser_id), browser_id, notices=notices)


def _visit_to(workspace_id: str, browser_id: str, notices: list[str]) -> Visit | None:
    """A visit to a workspace, which shows `notices`. If it cannot be had, the reason is added to them."""
    try:
        if STORE.find(workspace_id, browser_id):
            return Visit(workspace_id, browser_id, notices=notices)
        if copy_id := STORE.add_copy(workspace_id, browser_id):
            return Visit(copy_id, browser_id, notices=[*notices, COPIED])
        reason = _expiry_notice()
    except InputError as error:
        reason = f"Your kept work could not be opened. {error}"
    if reason not in notices:
        notices.append(reason)
    return None


def _expiry_notice() -> str:
    if STORE.folder:
        why = f" or was deleted. This server keeps it for {KEEP_DAYS} idle days, room allowing"
    else:
        why = f". It lasts for {IDLE_HOURS} idle hours, or until the server stops or runs short of memory"
    return f"Your earlier work has expired{why}. If you saved it, open the file from the Project menu."
