"""The words that differ by the kind of target, and the user's own names for the rows and the outcome."""

import re
from dataclasses import dataclass, replace
from typing import Self

from ..wording import counted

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


# By `target.kind`.
WORDS = {
    "classes": Words(
        errors_page="Confusion matrix",
        errors_question="How often is it right?",
        ranking_question="Who comes first?",
        answer="answer",
        actuals="true classes",
    ),
    "number": Words(
        errors_page="Errors",
        errors_question="How far off is it?",
        ranking_question="How much for each?",
        answer="estimate",
        actuals="actual values",
    ),
}
