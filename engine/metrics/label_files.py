"""Any model's output, from a table of actual and predicted values: labels, labels with scores, or numbers."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..display import readable
from ..errors import InputError
from ..reading import Table, kind_of, match_table
from ..wording import Note, category_text, named, quoted
from .confusion import Answers
from .residuals import Residuals
from .summaries import usual_positive

ACTUAL = re.compile(r"actual|true|truth|observed|reference|expected|gold|y_test", re.IGNORECASE)
PREDICTED = re.compile(r"pred|guess|y_?hat|estimate", re.IGNORECASE)
SCORE = re.compile(r"score|prob|share_|risk|chance|logit|^p(_|$)", re.IGNORECASE)
RANGE = ("low", "high")  # as `glasswood predict` names them
MOST_LABELS = 30  # numbers with more values than this are amounts
FEWEST_WHOLE_SCORES = 5  # fewer whole numbers than this are labels


@dataclass(frozen=True, eq=False)
class LabelPairs:
    """A file's rows that have both labels, their `Answers`, and notes on matching the two columns.

    With a column of scores, `shares` is rows by classes, and has them from 0 to 1 for the class at `positive`.
    They can be read as chances only if `is_unscaled`.
    """

    rows: pd.DataFrame
    answers: Answers
    notes: list[Note]
    positive: int
    shares: Array | None = None
    is_unscaled: bool = True


def label_columns(table: Table) -> tuple[str, str]:
    """Return the likeliest actual and predicted columns: by name, then by how alike their values are."""
    frame = table.frame
    if frame.shape[1] < 2:
        raise InputError("The file has one column, and needs two: the actual labels and the predicted ones.")
    names = [name for name in frame if name not in table.left_out]
    names = names if len(names) >= 2 else list(frame)
    named_actual = [name for name in names if ACTUAL.search(name) and not PREDICTED.search(name)]
    unnamed = [name for name in names if name not in named_actual[:1]]
    fallback = next(filter(SCORE.search, reversed(unnamed)), unnamed[-1]) if named_actual else unnamed[-1]
    predicted = min(filter(PREDICTED.search, unnamed), key=lambda name: frame[name].nunique(), default=fallback)
    is_amount = _is_amount(frame[predicted])
    labels = set(frame[predicted].dropna().unique())

    def likeness(name: str) -> float:
        if is_amount:
            return 0.0 if name in RANGE or SCORE.search(name) else _closeness(frame[name], frame[predicted])
        own = set(frame[name].dropna().unique())
        return len(own & labels) / max(len(own | labels), 1)

    return max(named_actual or [name for name in names if name != predicted], key=likeness), predicted


def _is_amount(column: pd.Series) -> bool:
    return kind_of(column) == "numeric" and (column.nunique() > MOST_LABELS or bool((column.dropna() % 1).any()))


def _closeness(column: pd.Series, amounts: pd.Series) -> float:
    """Return the size of the rank correlation, for two labels or for numbers. Numbers on another scale get less."""
    if column.nunique() == 2:
        numbers, distance = column.astype("category").cat.codes.where(column.notna()), 0.0
    elif kind_of(column) == "numeric":
        numbers, distance = column, (column - amounts).abs().mean() / (min(column.std(), amounts.std()) or 1)
    else:
        return 0.0
    correlation = pd.DataFrame({0: numbers, 1: amounts}).corr("spearman").to_numpy()[0, 1]
    return float(np.nan_to_num(abs(correlation) / (1 + distance)))


def holds_numbers(table: Table, actual: str, predicted: str) -> bool:
    """Return whether two columns look like amounts and their estimates, rather than labels."""
    truths, guesses = table.frame[actual], table.frame[predicted]
    if not kind_of(truths) == kind_of(guesses) == "numeric" or truths.nunique() <= 2:
        return False
    are_few_labels = truths.nunique() <= MOST_LABELS and set(guesses.dropna()) <= set(truths.dropna())
    return not are_few_labels and (_is_amount(truths) or _is_amount(guesses))


def score_column(table: Table, actual: str, predicted: str) -> str | None:
    """Return the likeliest column of scores. It is `predicted` itself if that has numbers beside two actual labels."""
    frame = table.frame
    truths, guesses = frame[actual].dropna(), frame[predicted].dropna()
    is_scale = _is_amount(guesses) or (kind_of(guesses) == "numeric" and guesses.nunique() >= FEWEST_WHOLE_SCORES)
    if is_scale and truths.nunique() == 2 and not set(guesses) <= set(truths):
        return predicted
    numeric = [name for name in frame.select_dtypes("number") if name not in (actual, predicted)]
    names = [name for name in numeric if SCORE.search(name) or (PREDICTED.search(name) and _is_amount(frame[name]))]
    if truths.empty or not names:
        return None
    counts = truths.value_counts(sort=False).sort_index()
    usual = counts.index.tolist()[usual_positive(counts)]
    return max(names, key=lambda name: (_names_label(name, usual), bool(frame[name].dropna().between(0, 1).all())))


def _names_label(column: str, label: object) -> bool:
    """Whether a name ends in a label, as share_Yes and P(Yes) do."""
    return bool(re.search(rf"[\W_]{re.escape(category_text(label))}\W*$", column, re.IGNORECASE))


def starts_with_labels(table: Table) -> bool:
    """Return whether the first row of a file read without a header holds labels, rather than column names."""
    texts = table.cells.as_typed()[list(label_columns(table))].dropna().astype("str")
    if texts.empty:
        return False
    first, later = set(texts.iloc[0]), set(texts.iloc[1:].to_numpy().ravel())
    return len(first) == 1 or first <= later


def number_pairs(table: Table, actual: str, predicted: str) -> tuple[pd.DataFrame, Residuals]:
    """Return the rows that have both numbers, and their residuals, with any ranges that all of them have."""
    _require_numbers(table, actual, predicted)
    rows = _rows_with(table, actual, predicted)
    has_ranges = all(name in rows.select_dtypes("number") and rows[name].notna().all() for name in RANGE)
    low, high = (rows[name] if has_ranges else None for name in RANGE)
    return rows, Residuals.of(rows[actual], rows[predicted], None, low, high)


def label_pairs(
    table: Table, actual: str, predicted: str, score: str | None = None, scored_class: str | None = None
) -> LabelPairs:
    """Return the rows that have both labels and any score. If `score` is `predicted`, half of its scale is the line.

    `scored_class` is the text of the class that the scores are for, if it is not to be guessed.
    """
    if score is None:
        return _matched(table, _rows_with(table, actual, predicted), actual, predicted)
    _require_numbers(table, score)
    rows = _rows_with(table, actual, predicted, score)
    pairs = _matched(table, rows, actual, actual if score == predicted else predicted)
    answers, scores = pairs.answers, rows[score].to_numpy(float)
    if len(answers.classes) < 2:
        raise InputError(f"Scores need two classes to tell apart, and {quoted(actual)} has one.")
    low, high = scores.min(), scores.max()
    if not (is_unscaled := low >= 0 and high <= 1):
        scores = (scores - low) / ((high - low) or 1)
        ends = " to ".join(category_text(readable(float(end))) for end in (low, high))
        pairs.notes.append(Note(f"{quoted(score)} runs from {ends}, which is shown as a share of 0% to 100%."))
    positive = _scored_class(answers, scores, score, scored_class)
    # A row that is not flagged keeps the file's own label or, if that is the scored class, gets the commonest other.
    sizes = np.bincount(answers.actual, minlength=len(answers.classes))
    sizes[positive] = -1
    others = np.where(answers.predicted == positive, sizes.argmax(), answers.predicted)
    if score == predicted:
        if len(sizes) > 2:
            raise InputError("With more than two classes, scores need a column of predicted labels beside them.")
        guesses = answers.classes[np.where(scores > 0.5, positive, others)]
        answers = Answers(answers.classes[answers.actual], guesses, answers.classes)
    shares = np.zeros((len(scores), len(sizes)))
    shares[np.arange(len(scores)), others], shares[:, positive] = 1 - scores, scores
    return replace(pairs, answers=answers, positive=positive, shares=shares, is_unscaled=bool(is_unscaled))


def _scored_class(answers: Answers, scores: Array, column: str, chosen: str | None) -> int:
    """Return the chosen class; or the one that the column names; or else the one whose rows score highest."""
    texts = [category_text(label) for label in answers.classes.tolist()]
    if chosen in texts:
        return texts.index(chosen)
    if in_name := [text for text in texts if _names_label(column, text)]:
        return texts.index(max(in_name, key=len))
    labels = answers.predicted if np.ptp(answers.predicted) else answers.actual
    return int(pd.Series(scores).groupby(labels).mean().idxmax())


def _require_numbers(table: Table, *names: str) -> None:
    for name in names:
        if kind_of(table.frame[name]) != "numeric":
            raise InputError(f"{quoted(name)} does not hold numbers: choose another column.")


def _rows_with(table: Table, actual: str, *answers: str) -> pd.DataFrame:
    if actual in answers:
        raise InputError("The actual and the predicted values must be in different columns.")
    rows = table.frame.dropna(subset=[actual, *answers])
    if rows.empty:
        raise InputError("No row has both an actual and a predicted value.")
    return rows


def _matched(table: Table, rows: pd.DataFrame, actual: str, predicted: str) -> LabelPairs:
    """Predicted labels are matched to actual ones as a test file's are."""
    truths, guesses = (_whole_if_possible(rows[name]) for name in (actual, predicted))
    notes = []
    if "categorical" in (kind_of(truths), kind_of(guesses)):
        truths = truths.astype("str")
        matched = match_table(table, {predicted: truths.unique().tolist()})
        guesses = matched.frame[predicted].loc[rows.index].astype("str")
        notes = [note for note in matched.notes if note.kind != "unseen" and note not in table.notes]
    if set(truths.unique()).isdisjoint(guesses.unique()):
        notes.append(
            Note(
                f"No predicted label ({named(guesses.unique())}) is among the actual ones ({named(truths.unique())}): "
                "check the two columns.",
                "doubt",
            )
        )
    answers = Answers(truths, guesses)
    return LabelPairs(rows, answers, notes, usual_positive(answers.matrix.counts.sum(axis=1)))


def _whole_if_possible(column: pd.Series) -> pd.Series:
    """A gap turns a column of whole numbers into floats, which would name the classes 1.0 and 2.0."""
    is_whole = column.dtype.kind == "f" and (column % 1 == 0).all() and (column.abs() < 2**53).all()
    return column.astype("int64") if is_whole else column
