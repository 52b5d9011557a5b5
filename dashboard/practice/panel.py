"""Practice: an exercise beside its answer boxes, a link to it, and variants of it to print."""

import random
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from engine.practice import LAST_EXERCISE, MOST_VARIANTS, TOPICS, Exercise, Part, handout, make_exercise

from .. import text
from ..components.tables import compact_table
from ..components.widgets import download_after_typing, switch
from ..navigation import go_to
from ..state import Choice, Workspace
from ..state.page_choices import GrowTab
from .answers import answer_boxes

FIRST_TOPICS = {"classes": "node", "number": "variance"}  # by the kind of target
# The tab lies below the stepper, where someone who follows a link to it would not see it.
COME_INTO_VIEW = """
export default function () {
  const panel = document.querySelector(".st-key-practice-panel")
  if (!panel) return
  panel.style.scrollMarginTop = "120px"
  // The page is still filling in, so hold the panel in place as it grows, until the visitor takes over.
  const holding = new ResizeObserver(() => panel.scrollIntoView())
  holding.observe(panel.closest('[data-testid="stMainBlockContainer"]'))
  const release = () => holding.disconnect()
  for (const act of ["wheel", "pointerdown", "keydown"]) addEventListener(act, release, { once: true })
  return release
}
"""


def _topic(workspace: Workspace) -> Choice:
    return workspace.practice.topic.starting_at(FIRST_TOPICS[workspace.target_kind])


def practice_panel(workspace: Workspace) -> None:
    topic, number = _topic(workspace), workspace.practice.exercise
    with st.container(key="practice-panel"):
        with st.container(horizontal=True, vertical_alignment="center"):
            switch("Topic", TOPICS, topic, lambda name: TOPICS[name].title)
            st.button(
                "New exercise", icon=":material/casino:", on_click=lambda: number.set(random.randint(1, LAST_EXERCISE))
            )
            _link(workspace)
            _variants(workspace)
            st.components.v2.component("come_into_view", js=COME_INTO_VIEW)(data=topic.value, width="content")
        exercise = make_exercise(topic.value, number.value)
        left, right = st.columns([4, 5], gap="large")
        with right:
            part = _chosen_part(workspace, exercise)
            name = f"{topic.value} {number.value} {part.title}"
            answer_boxes(part, workspace.practice.answers.at(name, {}), workspace.practice.drafts.at(name, {}))
        with left:
            st.markdown(f"**Exercise {number.value}.** {text.markdown(exercise.task)}")
            compact_table(
                exercise.table.loc[part.rows], alt=exercise.task, key=f"exercise {topic.value} {number.value}"
            )


def practice_link(workspace: Workspace, topic: str, label: str = "Practise this") -> None:
    """A button for other pages, which leads to an exercise on `topic`."""
    if st.button(label, icon=":material/school:", type="tertiary"):
        workspace.practice.topic.set(topic)
        workspace.grow.tab.set(GrowTab.PRACTICE)
        workspace.shared.is_presenting.set(False)
        go_to("grow")


def _chosen_part(workspace: Workspace, exercise: Exercise) -> Part:
    if len(exercise.parts) == 1:
        return exercise.parts[0]
    names = ["The root", *(f"Mixed branch {index}" for index in range(1, len(exercise.parts)))]
    chosen = workspace.practice.parts.at(workspace.practice.exercise.value, 0)
    switch("Node", range(len(names)), chosen, names.__getitem__)
    return exercise.parts[chosen.value]


def _link(workspace: Workspace) -> None:
    """Exercises do not depend on the table, so the link opens a sample whatever the visitor has loaded."""
    topic, number = workspace.practice.topic, workspace.practice.exercise
    shown: dict = {
        workspace.grow.tab.field: GrowTab.PRACTICE,
        topic.field: _topic(workspace).value,
        number.field: number.value,
    }
    query = {"sample": "play_football"} | {field.link: value for field, value in shown.items()}
    with st.popover("Link", icon=":material/link:"):
        st.caption("Everyone who opens this link gets this exercise.")
        st.code(f"{(st.context.url or '').rstrip('/')}/?{urlencode(query)}", language=None, wrap_lines=True, width=420)
        st.number_input("Or go to an exercise by its number", 0, LAST_EXERCISE, **number.bind())


def _variants(workspace: Workspace) -> None:
    choices = workspace.practice
    with st.popover("Variants to print", icon=":material/print:"):
        st.number_input("Variants", 1, MOST_VARIANTS, **choices.n_variants.bind())
        st.caption("A page each, starting with this exercise.")
        for label, keys in (("Questions", False), ("Keys", True)):
            content = partial(_handout, workspace, keys)
            name = f"{_topic(workspace).value}-{label.lower()}.html"
            download_after_typing(label, content, name, "text/html")


def _handout(workspace: Workspace, keys: bool) -> str:
    choices = workspace.practice
    return handout(_topic(workspace).value, choices.exercise.value, choices.n_variants.value, keys=keys)
