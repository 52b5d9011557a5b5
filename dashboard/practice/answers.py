"""The boxes in which a student answers one part of an exercise, and what is said of the answers."""

import streamlit as st

from engine.practice import Feedback, Part, Question, mark

from .. import text
from ..state import Choice

BOX_WIDTH = 135
SIGNS = {"right": ":green[**✓**]", "slip": ":red[**✗**]", "wrong": ":red[**✗**]", "unreadable": ":orange[**?**]"}


def answer_boxes(part: Part, checked: Choice[dict[str, str]], drafts: Choice[dict[str, str]]) -> None:
    """`checked` holds the answers that were last checked and `drafts` those typed since, by their questions' labels."""
    standing = {label: answer for label, answer in checked.value.items() if label not in drafts.value}
    marked = {question.label: mark(question, standing.get(question.label, "")) for question in part.questions}

    for line in part.lines():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for question in line:
                label = question.label
                _box(question, drafts.at(label, checked.value.get(label, "")), marked[label])
        remarks = [_remark(question, marked[question.label]) for question in line if marked[question.label].is_amiss]
        slot = st.empty()  # so that the boxes below keep their places, and the keyboard focus, when a remark goes
        if remarks:
            slot.markdown("  \n".join(remarks))
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Check", type="primary"):
            checked.set(checked.value | drafts.value)
            drafts.set({})
            st.rerun()
        st.markdown(_score(list(marked.values())))
    with st.expander("The working", key=f"{checked.name} working"):
        st.markdown("  \n".join(f"**{text.markdown(q.label)}:** {text.markdown(q.working)}" for q in part.questions))


def _box(question: Question, answer: Choice[str], feedback: Feedback) -> None:
    label = f"{text.markdown(question.label)} {SIGNS.get(feedback.outcome, '')}".strip()
    if question.form == "name":
        chosen: Choice = answer.shown_as(lambda name: name if name in question.options else None, str)
        st.radio(label, question.options, None, text.markdown, horizontal=True, width="content", **chosen.bind())
    else:
        width = max(BOX_WIDTH, 230 if question.about else 9 * len(question.label))
        st.text_input(label, width=width, autocomplete="off", **answer.bind())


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
