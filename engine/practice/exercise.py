"""An exercise, its parts and their questions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

Form = Literal["count", "figure", "ratio", "name"]


@dataclass(frozen=True, eq=False)
class Question:
    """One thing to work out. `asked` names it, as in "Gain", and `about` is its column, or empty.

    A "ratio" is a figure that may also be given in per cent, and a "name" is one of `options`. `slips` maps the
    message for each common mistake to the answer that it produces.
    """

    about: str
    asked: str
    form: Form
    answer: float | str
    working: str
    slips: Mapping[str, float | str] = field(default_factory=dict)
    options: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.about}: {self.asked.lower()}" if self.about else self.asked


@dataclass(frozen=True, eq=False)
class Part:
    """Questions on the same `rows` of an exercise's table. `heading` gives no answer away, and `title` may."""

    heading: str
    title: str
    rows: pd.Index
    questions: tuple[Question, ...]

    def lines(self) -> list[list[Question]]:
        """Return the questions in order, with those about the same thing together."""
        lines: list[list[Question]] = []
        for question in self.questions:
            if lines and lines[-1][0].about == question.about:
                lines[-1].append(question)
            else:
                lines.append([question])
        return lines


@dataclass(frozen=True, eq=False)
class Exercise:
    """A task, the table that it is set on, and its questions."""

    task: str
    table: pd.DataFrame
    parts: tuple[Part, ...]
