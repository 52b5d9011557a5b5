"""The boxes in which a student answers one part of an exercise, and what is said of the answers."""

import streamlit as st

from engine.practice import Feedback, Part, Question, mark

from .. import text
from ..state import Choice, widget_state

BOX_WIDTH = 135
SIGNS = {"right": ":green[**✓**]", "slip": ":red[**✗**]", "wrong": ":red[**✗**]", "unreadable": ":orange[**?**]"}


def answer_form(part: Part, given: Choice[dict[str, str]]) -> None:
    """`given` holds the answers that were last checked, by their questions' labels."""
    keys = {question.label: f"{given.name} {question.label}" for question in part.questions}
    marked = {question.label: mark(question, given.value.get(question.label, "")) for question in part.questions}

    def check() -> None:
        given.set({label: widget_state(key) or "" for label, key in keys.items()})

    with st.form(given.name, border=False):
        for line in part.lines():
            with st.container(horizontal=True, vertical_alignment="bottom"):
                for question in line:
                    label = question.label
                    _box(question, given.value.get(label, ""), marked[label], keys[label])
            if remarks := [
                _remark(question, marked[question.label]) for question in line if marked[question.label].is_amiss
            ]:
                st.markdown("  \n".join(remarks))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button("Check", type="primary", on_click=check)
            st.markdown(_score(list(marked.values())))
    with st.expander("The working", key=f"{given.name} working"):
        st.markdown("  \n".join(f"**{text.markdown(q.label)}:** {text.markdown(q.working)}" for q in part.questions))


def _box(question: Question, typed: str, feedback: Feedback, key: str) -> None:
    label = f"{text.markdown(question.label)} {SIGNS.get(feedback.outcome, '')}".strip()
    if question.form == "name":
        chosen = question.options.index(typed) if typed in question.options else None
        st.radio(label, question.options, chosen, text.markdown, key=key, horizontal=True, width="content")
    else:
        width = max(BOX_WIDTH, 230 if question.about else 8 * len(question.label))
        st.text_input(label, typed, key=key, width=width, autocomplete="off")


def _remark(question: Question, feedback: Feedback) -> str:
    return f"{SIGNS[feedback.outcome]} **{text.markdown(question.label)}.** {text.markdown(feedback.message)}"


def _score(marks: list[Feedback]) -> str:
    outcomes = [feedback.outcome for feedback in marks]
    n_right, n_blank = outcomes.count("right"), outcomes.count("blank")
    if n_blank == len(marks):
        return ":gray[Answer as many as you like.]"
    if n_right == len(marks):
        return f":green[**All {n_right} right.**]"
    return f"**{n_right} of {len(marks) - n_blank}** right" + (f", with {n_blank} to go." if n_blank else ".")
