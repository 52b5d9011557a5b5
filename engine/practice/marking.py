"""Marking a typed answer."""

import re
from dataclasses import dataclass
from typing import Literal

from .exercise import Question

# Exercises ask for three decimal places. Two are accepted, and a fourth is not held against an answer.
FEWEST_PLACES, MOST_PLACES = 2, 3
# Working to three places can put a figure of several steps this far out, or tip its second place the other way.
DRIFT, TIPPED = 0.002, 0.006
NOISE = 1e-9
DECIMAL = r"-?(?:[0-9]{1,9}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})"
NUMBER = re.compile(rf"(?P<top>{DECIMAL})(?:/(?P<bottom>{DECIMAL})|(?P<per_cent>%)|bits?)?")


@dataclass(frozen=True)
class Feedback:
    """The mark for an answer, and its message. A "slip" is a wrong answer whose cause can be named."""

    outcome: Literal["blank", "unreadable", "right", "slip", "wrong"]
    message: str = ""

    @property
    def is_amiss(self) -> bool:
        return self.outcome not in ("blank", "right")


RIGHT, WRONG = Feedback("right", "Right."), Feedback("wrong", "Not right. Try again, or see the working.")


def mark(question: Question, typed: str) -> Feedback:
    """Mark a name, or a number given as a decimal with a point or a comma, a fraction or a percentage."""
    if not typed.strip():
        return Feedback("blank")
    if question.form == "name":
        slips = [slip for slip, answer in question.slips.items() if answer == typed]
        return RIGHT if typed == question.answer else Feedback("slip", slips[0]) if slips else WRONG
    if (number := _read_number(typed, question)) is None:
        return Feedback("unreadable", "Type a number, such as 12, 0.94 or 5/14.")
    return _mark_number(question, *number)


def _mark_number(question: Question, value: float, places: int) -> Feedback:
    """A rightly rounded answer is right. One that is only near is right unless a slip is nearer."""
    places = min(max(places, FEWEST_PLACES), MOST_PLACES)
    rounding = 0.0 if question.form == "count" else 0.5 / 10**places + NOISE
    near = 0.0 if question.form == "count" else (DRIFT if places == MOST_PLACES else TIPPED) + NOISE
    error = abs(value - float(question.answer))
    if error <= rounding:
        return RIGHT
    distances = {slip: abs(value - float(answer)) for slip, answer in question.slips.items()}
    if slips := [slip for slip, distance in distances.items() if distance <= near and distance < error - NOISE]:
        return Feedback("slip", min(slips, key=distances.__getitem__))
    return RIGHT if question.form == "figure" and error <= near else WRONG  # a ratio is one step, so it cannot drift


def _read_number(typed: str, question: Question) -> tuple[float, int] | None:
    """Return the number and its decimal places, or None if the text is not a number."""
    match = NUMBER.fullmatch("".join(typed.lower().split()).replace("−", "-").replace(",", "."))
    if not match or (match["bottom"] and not float(match["bottom"])):
        return None
    value, places = float(match["top"]), len(match["top"].partition(".")[2])
    if match["bottom"]:
        return value / float(match["bottom"]), MOST_PLACES
    if match["per_cent"] or (question.form == "ratio" and value > 1):
        return value / 100, places + 2
    return value, places
