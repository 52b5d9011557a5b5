"""From a browser tab to its workspace. Session state holds only the id, so that a dropped workspace is freed."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from .data import Upload
from .links import workspace_from
from .store import STORE
from .workspace import Workspace


@dataclass
class Visit:
    """`displaced_id` is a workspace with an upload that a link has taken the place of."""

    workspace_id: str
    has_expired: bool = False
    displaced_id: str | None = None


def current() -> Workspace:
    """The workspace of the visitor whom this script run serves."""
    known = st.session_state.get("visit")
    workspace = STORE.find(known.workspace_id) if known else None
    if workspace is None:
        st.session_state["visit"] = _arrive(known.workspace_id if known else st.context.cookies.get(cookie_name()))
        return current()
    return workspace


def visit() -> Visit:
    current()
    return st.session_state["visit"]


def return_to_displaced() -> None:
    if displaced_id := visit().displaced_id:
        st.session_state["visit"] = Visit(displaced_id)


def widget_state(key: str) -> Any:
    """What a keyed widget holds now, for its callback to read."""
    return st.session_state.get(key)


def cookie_name() -> str:
    # Browsers share cookies between ports, and two servers on one machine must not overwrite each other's.
    return f"glasswood-{st.get_option('server.port')}"


def _arrive(earlier_id: str | None) -> Visit:
    """A refresh finds its workspace again. A link to another view gets a new one, so that it overwrites nothing."""
    earlier = STORE.find(earlier_id)
    query = st.query_params.to_dict()
    linked = None if earlier and query == earlier.address else workspace_from(query)
    if earlier_id and earlier and linked is None:
        return Visit(earlier_id)
    return Visit(
        STORE.add(linked or STORE.fresh()),
        has_expired=isinstance(earlier_id, str) and earlier is None,
        displaced_id=earlier_id if earlier and isinstance(earlier.data.source, Upload) else None,
    )
