"""Marking a typed answer."""

import re
from dataclasses import dataclass
from typing import Literal

from .exercise import Question

# People round as they go, so the last place that they give may be out by one, and the third place by two.
TWO_PLACES, MORE_PLACES = 0.00999, 0.002
DECIMAL = r"-?(?:[0-9]{1,9}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})"
NUMBER = re.compile(rf"(?P<top>{DECIMAL})(?:/(?P<bottom>{DECIMAL})|(?P<per_cent>%)|bits?)?")


@dataclass(frozen=True)
class Feedback:
    """What an answer is, and a sentence that says so. A "slip" is a wrong answer whose cause can be named."""

    outcome: Literal["blank", "unreadable", "right", "slip", "wrong"]
    message: str = ""

    @property
    def is_amiss(self) -> bool:
        return self.outcome not in ("blank", "right")


def mark(question: Question, typed: str) -> Feedback:
    """Mark a name, or a number given as a decimal with a point or a comma, a fraction or a percentage."""
    if not typed.strip():
        return Feedback("blank")
    if question.form == "name":
        is_right = typed == question.answer
        slips = [slip for slip, answer in question.slips.items() if answer == typed]
    elif (number := _read_number(typed, question)) is None:
        return Feedback("unreadable", "Type a number, such as 12, 0.94 or 5/14.")
    else:
        value, tolerance = number
        is_right = abs(value - float(question.answer)) <= tolerance
        distances = {slip: abs(value - float(answer)) for slip, answer in question.slips.items()}
        slips = sorted((slip for slip in distances if distances[slip] <= tolerance), key=distances.__getitem__)
    if is_right:
        return Feedback("right", "Right.")
    return Feedback("slip", slips[0]) if slips else Feedback("wrong", "Not right. Try again, or see the working.")


def _read_number(typed: str, question: Question) -> tuple[float, float] | None:
    """The number, and how far from the answer it may be. None if the text is not a number."""
    match = NUMBER.fullmatch("".join(typed.lower().split()).replace("−", "-").replace(",", "."))
    if not match or (match["bottom"] and not float(match["bottom"])):
        return None
    value, places = float(match["top"]), len(match["top"].partition(".")[2])
    if match["bottom"]:
        value, places = value / float(match["bottom"]), 3
    elif match["per_cent"] or (question.form == "ratio" and value > 1):
        value, places = value / 100, places + 2
    if question.form == "count":
        return value, 0.0
    return value, TWO_PLACES if places <= 2 else MORE_PLACES
