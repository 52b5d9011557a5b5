"""Small controls and notes that several pages draw."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from engine.metrics import Baseline
from engine.models import AUTO
from engine.wording import category_text

from .. import text
from ..state import Choice
from ..state.fields import FieldChoice
from ..state.settings import SettingChoice

LONGEST_CLICK_SECONDS = 10


def class_picker(choice: Choice[Any], classes: Iterable[Any], label: str = "Class of interest") -> None:
    """Draw the choice of class. It is as high as a button, so that it sits in a row of them."""
    st.selectbox(
        label,
        list(classes),
        format_func=lambda each: f"{label}: {category_text(each)}",
        label_visibility="collapsed",
        width=230,
        **choice.bind(),
    )


def number_setting(label: str, setting: SettingChoice, **looks: Any) -> None:
    """Draw a box that takes every number that a link or a project file could hold."""
    least, most = setting.bounds
    if setting.value == AUTO:
        looks |= {"value": None, "placeholder": "Auto"}
    shown = setting.shown_as(lambda value: None if value == AUTO else value, lambda value: value)
    st.number_input(label, least, most, **looks, **shown.bind())


def download_after_typing(label: str, content: Callable[[], str], file_name: str, mime: str, **looks: Any) -> None:
    """Draw a download button whose `content` reads a box that may have been left without Enter.

    The browser asks for the file at once, but sends the box's value with the click, so the file waits for the click.
    """
    clicks = st.session_state.setdefault(f"clicks on {label}", threading.Semaphore(0))

    def after_click() -> str:
        clicks.acquire(timeout=LONGEST_CLICK_SECONDS)
        return content()

    st.download_button(label, after_click, file_name, mime, on_click=clicks.release, **looks)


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


def baseline_note(accuracy: float, baseline: Baseline) -> None:
    """Show the score of always answering the commonest class: as a caption, or a warning if it is not beaten."""
    sentence = text.markdown(baseline.sentence(accuracy))
    if baseline.is_beaten_by(accuracy):
        st.caption(sentence)
    else:
        st.warning(sentence, icon=":material/warning:")
