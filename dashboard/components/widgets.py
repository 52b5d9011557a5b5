"""Small controls that several pages draw."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.models import AUTO
from engine.wording import category_text

from ..state import Choice
from ..state.fields import FieldChoice
from ..state.settings import SettingChoice

T = TypeVar("T")
LONGEST_CLICK_SECONDS = 10


def switch(label: str, options: Iterable[T], choice: Choice[T], title: Callable[[T], str] = str) -> None:
    """Draw a few options side by side. Only a screen reader gets the label."""
    st.segmented_control(
        label, list(options), format_func=title, required=True, label_visibility="collapsed", **choice.bind(title)
    )


def menu(label: str, options: Iterable[Any], choice: Choice, title: Callable[[Any], str] = str, **looks: Any) -> None:
    """Draw a list that is as high as a button, so that it sits in a row of them. The titles must say what it is for."""
    st.selectbox(label, list(options), format_func=title, label_visibility="collapsed", **looks, **choice.bind())


def class_picker(choice: Choice[Any], classes: Iterable[Any], label: str = "Class of interest") -> None:
    menu(label, classes, choice, lambda each: f"{label}: {category_text(each)}", width=230)


def open_tab(names: Sequence[str], tab: Choice) -> DeltaGenerator:
    """Draw tabs, and return the one that is open."""
    return st.tabs(names, **tab.bind())[names.index(tab.value)]


def download(label: str, content: Callable[[], str | bytes], file_name: str, mime: str, **looks: Any) -> None:
    """Draw a button for a file that is made only if it is asked for."""
    st.download_button(label, content, file_name, mime, **{"on_click": "ignore", **looks}, icon=":material/download:")


def number_setting(label: str, setting: SettingChoice, **looks: Any) -> None:
    """Draw a box that takes every number that a link or a project file could hold."""
    least, most = setting.bounds
    if setting.value == AUTO:
        looks |= {"value": None, "placeholder": "Auto"}
    shown = setting.shown_as(lambda value: None if value == AUTO else value, lambda value: value)
    st.number_input(label, least, most, **looks, **shown.bind())


def download_after_typing(label: str, content: Callable[[], str], file_name: str, mime: str) -> None:
    """Draw a download button whose `content` reads a box that may have been left without Enter.

    The browser asks for the file at once, but sends the box's value with the click, so the file waits for the click.
    """
    clicks = st.session_state.setdefault(f"clicks on {label}", threading.Semaphore(0))

    def after_click() -> str:
        clicks.acquire(timeout=LONGEST_CLICK_SECONDS)
        return content()

    download(label, after_click, file_name, mime, on_click=clicks.release)


@dataclass(frozen=True)
class MapAxes:
    """Two different columns, from among those that can be an axis."""

    columns: Sequence[str]
    across: Choice[str]
    up: Choice[str]

    @classmethod
    def of(cls, across: FieldChoice, up: FieldChoice, columns: Sequence[str], table_order: list[str]) -> "MapAxes":
        """They start as the first two of `columns`, in the table's order."""
        first, second = sorted(columns[:2], key=table_order.index)
        across = across.starting_at(first).among(columns)
        others = [name for name in columns if name != across.value]
        return cls(columns, across, up.starting_at(first if across.value == second else second).among(others))

    @property
    def names(self) -> tuple[str, str]:
        return self.across.value, self.up.value

    def pickers(self) -> None:
        st.selectbox("Across", self.columns, **self.across.bind())
        st.selectbox("Up", [name for name in self.columns if name != self.across.value], **self.up.bind())
