"""A value that lives in the workspace and that a widget can show."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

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

    def at(self: "Choice[dict[K, V]]", key: K, default: V) -> "Choice[V]":
        """One entry of a choice that is a dict."""
        return Choice(
            f"{self.name} {key}", lambda: self.value.get(key, default), lambda new: self.set(self.value | {key: new})
        )
