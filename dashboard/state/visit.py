"""What a browser tab remembers between runs. It holds only ids, so that a dropped workspace is freed."""

from dataclasses import dataclass, field
from typing import Any

from .streamlit_internals import session_value


@dataclass(eq=False)
class Visit:
    """The link between a tab and the workspace that it shows.

    `seen` is the version of the project that the tab last drew, and `was_stale` whether a change has been refused since
    because another tab had got there first. `notices` are shown once. `swept_at` stands for the data and the forest as
    they were when the tab's old widgets were last dropped, and `token` marks the tab's own changes.
    """

    workspace_id: str
    browser_id: str = ""
    seen: int = 0
    was_stale: bool = False
    notices: list[str] = field(default_factory=list)
    swept_at: int | None = None
    token: object = field(default_factory=object)


def this_visit() -> Visit | None:
    """The visit that this thread is serving, if any."""
    return session_value("visit")


def widget_state(key: str) -> Any:
    """What a keyed widget holds now, for its callback to read."""
    return session_value(key)
