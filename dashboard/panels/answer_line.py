"""The model's answer to the selected row, in a line."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from engine.models import Predictor
from engine.rendering import SMALL_LEAF, fine_share, leaf_share, range_text, small_leaf_note, why_no_ranges, words_of
from engine.scoring import RowPrediction, estimate_row, predict_row
from engine.wording import category_text, counted, named, per_cent, quoted

from .. import text
from ..selected_row import SelectedRow

LONGEST_CLASS = 40


class AnswerWords(NamedTuple):
    """One row's answer as plain text."""

    title: str
    answer: str
    aside: str  # a few words that go in brackets after the answer, or nothing
    sentences: list[str]
    actual: Callable[[Any], str]  # words that follow "It is a test row"
    warning: str = ""


def answer_words(predictor: Predictor, row: pd.DataFrame, label: Any) -> AnswerWords:
    """`label` is the class whose share is to be given. A number has none."""
    return _WORDS[predictor.target.kind](predictor, row, label)


def share_of(predictor: Predictor, row: pd.DataFrame, label: Any) -> tuple[str, str]:
    """Return a class's share in words and, if it comes from a tiny leaf, a sentence that says how little it means."""
    return _share(predict_row(predictor, row), predictor.classes.index(label))


def answer_line(
    predictor: Predictor, row: pd.DataFrame, label: Any, selected: SelectedRow | None, title: str | None = None
) -> None:
    """Show the answer, with the share of `label` or a range and, if nothing is typed over the row, its actual value."""
    words = answer_words(predictor, row, label)
    said = list(words.sentences)
    if selected and selected.part and row is selected.X:
        said.append(f"It is a {selected.part} {words_of(predictor.model).row} {words.actual(selected.actual)}.")
    if selected and selected.trees is not None:
        n_trees = int(selected.trees[: len(predictor.model.members)].sum())
        said.append(f"Only the {counted(n_trees, 'tree')} that left it out may answer it.")
    if predictor.model.learned_all_rows:
        said.append("This model learned from all the rows.")
    st.subheader(f"{title or words.title}: {text.markdown(words.answer)}", anchor=False, width="content")
    st.caption(text.markdown(" ".join(said)), width="content" if words.warning else "stretch")
    if words.warning:
        st.markdown(f":small[:orange[:material/warning: {text.markdown(words.warning)}]]", width="content")


def _class_words(predictor: Predictor, row: pd.DataFrame, label: Any) -> AnswerWords:
    answer, index = predict_row(predictor, row), predictor.classes.index(label)
    (share, doubt), name = _share(answer, index), quoted(answer.names[index])
    return AnswerWords(
        "Prediction",
        text.shortened(answer.name, LONGEST_CLASS),
        f"{fine_share(answer.shares[index])} for {name}",
        [f"{name} has {share}.", doubt, *(["A tie goes to the first class."] if answer.is_tied else [])],
        lambda actual: f"of class {quoted(category_text(actual))}",
    )


def _number_words(predictor: Predictor, row: pd.DataFrame, _: Any) -> AnswerWords:
    found, target, aside = estimate_row(predictor, row), predictor.quantity, ""
    if predictor.has_ranges:
        aside = range_text(target, found.low, found.high)
        said = f"Its {per_cent(target.coverage)} range is {aside}."
    elif found.n_rows is None:
        said = why_no_ranges(predictor)
    else:
        said = f"That is the mean of {'only ' if found.n_rows < SMALL_LEAF else ''}{counted(found.n_rows, 'row')}."
    beyond = f"It is outside training's range in {named(found.outside)}, and trees cannot extrapolate."
    return AnswerWords(
        "Estimate",
        target.text(found.estimate),
        aside,
        [said],
        lambda actual: f"with an actual value of {target.text(actual)}",
        beyond if found.outside else "",
    )


def _share(answer: RowPrediction, index: int) -> tuple[str, str]:
    share = float(answer.shares[index])
    if answer.n_rows is None:
        return fine_share(share), ""
    return leaf_share(share, answer.n_rows, answer.is_weighted), small_leaf_note(share, answer.n_rows)


_WORDS = {"classes": _class_words, "number": _number_words}
