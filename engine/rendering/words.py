"""The words that differ by the kind of target, and the user's own names for the rows and the outcome."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

from ..models import FittedModel
from ..wording import category_text, counted, quoted

# How a plural ends, and how its singular does. The first that fits is used.
_SINGULARS = (
    ("people$", "person"),
    ("children$", "child"),
    (r"(\b|wo)men$", r"\1man"),
    (r"\b(series|species|movie|cookie)s?$", r"\1"),
    (r"(?<=\w\w)ies$", "y"),
    (r"(ss|x|ch|sh|\bbus)es$", r"\1"),
    ("(?<!s)s$", ""),
)


@dataclass(frozen=True)
class Words:
    """What sentences and labels call things. `rows` and `outcome` may be the user's own text, so escape them."""

    errors_page: str  # the title of the page about what a model gets wrong
    errors_question: str  # the question that it answers
    ranking_question: str  # the question that the ranked list answers
    answer: str  # what a model gives a row
    actuals: str  # what labelled rows have
    labels: str  # what training rows have
    misses_on: str  # what a model does on some rows, with a place for its error rate or its MAE
    score_name: str  # of a single tree
    scores: str  # what a tree does, before its score
    peaks: str  # what the score does at its best,
    falls: str  # and after that
    rows_example: str  # these three ask the user for the names below
    outcome_question: str  # with a place for the class of interest
    outcome_example: str
    rows: str = "rows"
    # A verb for the class of interest, as in "16% left"; or a noun for a number. Empty unless the user gave one.
    outcome: str = ""

    def with_names(self, rows: str, outcome: str) -> Self:
        return replace(self, rows=" ".join(rows.split()) or self.rows, outcome=" ".join(outcome.split()))

    @property
    def row(self) -> str:
        """The singular of `rows`."""
        for ending, singular in _SINGULARS:
            if re.search(ending, self.rows):
                return re.sub(ending, singular, self.rows)
        return self.rows

    def count(self, n_rows: int, role: str = "") -> str:
        """Return words such as `1 row`, `294 employees` or `294 test employees`."""
        return counted(n_rows, f"{role} {self.row}".lstrip(), f"{role} {self.rows}".lstrip())

    def renamed(self, phrase: str) -> str:
        """Return a phrase that ends in `row` or `rows`, such as `294 test rows`, with the user's name in its place."""
        return re.sub(r"\brow(s?)$", lambda found: self.rows if found[1] else self.row, phrase)

    def are(self, label: Any, n_rows: int = 2) -> str:
        """Return what is said of rows of the class of interest: `left`, or else `are “Yes”` or `is “Yes”`."""
        return self.outcome or f"{'is' if n_rows == 1 else 'are'} {quoted(category_text(label))}"

    def called(self, label: Any) -> str:
        """Return the class of interest or the number as a name: `“left”`, or else `“Yes”`."""
        return quoted(self.outcome or category_text(label))


# By `target.kind`.
WORDS = {
    "classes": Words(
        errors_page="Confusion matrix",
        errors_question="How often is it right?",
        ranking_question="Who comes first?",
        answer="answer",
        actuals="true classes",
        labels="classes",
        misses_on="is wrong on {} of",
        score_name="accuracy",
        scores="scores",
        peaks="peaks",
        falls="falls",
        rows_example="such as: employees",
        outcome_question="Those that are {} did what?",
        outcome_example="such as: left",
    ),
    "number": Words(
        errors_page="Errors",
        errors_question="How far off is it?",
        ranking_question="How much for each?",
        answer="estimate",
        actuals="actual values",
        labels="values",
        misses_on="is typically off by {} on",
        score_name="error (RMSE)",
        scores="has an RMSE of",
        peaks="is least",
        falls="rises",
        rows_example="such as: houses",
        outcome_question="The number is their",
        outcome_example="such as: sale price",
    ),
}
PLAIN = WORDS["classes"]  # for a sentence that needs only the names, where none were given


def words_of(model: FittedModel) -> Words:
    """Return the words for a model's kind of target, with the names that it was given."""
    kept = model.provenance
    outcome = kept.outcome_names.get(_outcome_key(model), "") if kept.outcome_names else ""
    return WORDS[model.target.kind].with_names(kept.rows_name, outcome)


def with_names(model: FittedModel, rows: str | None, outcome: str | None) -> FittedModel:
    """Return the model with names for its rows, and for its class of interest or its number. None keeps a name."""
    kept = model.provenance
    return model.with_provenance(
        rows_name=kept.rows_name if rows is None else rows,
        outcome_names=kept.outcome_names | ({} if outcome is None else {_outcome_key(model): outcome}),
    )


def _outcome_key(model: FittedModel) -> str:
    return str(model.classes.labels.tolist()[model.positive]) if model.target.kind == "classes" else ""
