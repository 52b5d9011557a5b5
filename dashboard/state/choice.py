"""A value that lives in the workspace and that a widget can show."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

import streamlit as st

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

    def bind(self) -> dict[str, Any]:
        """The keywords that make a widget show and change this value: `st.toggle("Guess", **guess.bind())`."""
        st.session_state[self.name] = self.value
        return {"key": self.name, "on_change": lambda: self.set(st.session_state[self.name])}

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
