"""A value that lives in the workspace and that a widget can show.

One rule holds for every control: it shows what the project holds, and only a person's change to it is written back.

Streamlit alone does not keep that rule. With each click the browser sends the values of all its widgets, and any that
differs from the server's counts as changed. But a widget takes a new value from the server only while it is on screen,
so one in a closed popover goes on sending its old value, as does any widget until the server's answer arrives. So a
widget is never given a value other than the one that it holds. It is replaced by a widget with a new key.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

import pandas as pd
import streamlit as st

from .streamlit_internals import session_value, start_widget_at

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


@dataclass(frozen=True)
class Choice(Generic[T]):
    """`set` also serves as a callback: `st.button("First", on_click=step.set, args=(0,))`."""

    name: str
    get: Callable[[], T]
    set: Callable[[T], None]

    @property
    def value(self) -> T:
        return self.get()

    def bind(self, label_of: Callable[[T], object] = lambda value: value) -> dict[str, Any]:
        """The keywords that make a widget show and change this value: `st.toggle("Guess", **guess.bind())`.

        The browser holds an option as its label. Where a value's label can change, give `format_func` as `label_of`.
        """
        value = self.value
        widget = _widget(self.name, lambda widget: _is_same(widget.held, label_of(value)))
        widget.held = label_of(value)
        start_widget_at(widget.key, value)

        def write_back() -> None:
            sent = session_value(widget.key)
            if not _is_same(label_of(sent), widget.held):
                widget.held = label_of(sent)
                self.set(sent)

        return {"key": widget.key, "on_change": write_back}

    def keyed(self, suffix: object) -> Self:
        """The same choice under another widget key, to show it twice on a page."""
        return replace(self, name=f"{self.name} {suffix}")

    def shown_as(self, shown: Callable[[T], V], meant: Callable[[V], T]) -> "Choice[V]":
        """The same choice, for a widget that holds it in another form."""
        return Choice(self.name, lambda: shown(self.value), lambda value: self.set(meant(value)))

    def at(self: "Choice[dict[K, V]]", key: K, default: V) -> "Choice[V]":
        """One entry of a choice that is a dict."""
        return Choice(
            f"{self.name} {key}", lambda: self.value.get(key, default), lambda new: self.set(self.value | {key: new})
        )


def editor_key(name: str, frame: pd.DataFrame) -> str:
    """The key for a `st.data_editor` of `frame`. An editor that holds an edit which the frame lacks is replaced."""

    def agrees(widget: _Widget) -> bool:
        edits = st.session_state.get(widget.key, {}).get("edited_rows", {})
        return all(frame[column].iloc[int(row)] == cell for row in edits for column, cell in edits[row].items())

    return _widget(name, agrees).key


@dataclass
class _Widget:
    """A control in one browser tab. `edition` counts its replacements, and `held` is its value in the browser."""

    name: str
    edition: int = 0
    held: Any = None

    @property
    def key(self) -> str:
        return f"{self.name} #{self.edition}" if self.edition else self.name


def _widget(name: str, agrees: Callable[[_Widget], bool]) -> _Widget:
    """This tab's widget of that name, or its replacement if it no longer `agrees` with the project."""
    widgets: dict[str, _Widget] = st.session_state.setdefault("widgets", {})
    if name not in widgets:
        widgets[name] = _Widget(name)
    elif not agrees(widgets[name]):
        widgets[name] = _Widget(name, widgets[name].edition + 1)
    return widgets[name]


def _is_same(one: Any, other: Any) -> bool:
    """A multiselect sends a list, whatever sequence it was given."""
    return (
        list(one) == list(other) if isinstance(one, list | tuple) and isinstance(other, list | tuple) else one == other
    )
