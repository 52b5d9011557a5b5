"""A first guess at the column to predict, from the columns' names, positions and numbers of values."""

import re

from ..errors import MAX_CLASSES
from ..reading import Table, affixes_of, distinct_counts, kinds_of
from ..reading.roles import words_in

MOST_LIKELY_CLASSES = 30  # a number with more values is a measurement
TARGET_WORDS = frozenset(
    ["class", "classification", "target", "label", "outcome", "decision", "diagnosis", "species", "survived", "churn"]
)
# These are trusted only as the whole name of the first column, or as the end of the last one's.
WEAK_WORDS = frozenset(["type", "category", "result", "letter", "digit", "status", "risk", "y"])
# The name of a yes or no that says what became of a row.
EVENT = re.compile(r"attrition|cancel+ed|churned|converted|defaulted|died|exited|fraud\w*|left|purchased|readmitted")
PAST_TENSE = re.compile(r"\w{2,}ed|bought|sold|paid|won|lost")
AMOUNT = re.compile(r"\w*price|sales|revenue|profit|salary|wage|rent(als?|ed)?|cost|charges|demand|delay|yield|mpg")
FEWEST_IN_SERIES = 5


def likeliest_target(table: Table) -> str:
    """Return a column named like a target or an outcome; failing that, an amount, the last or the first."""
    frame = table.frame
    distinct, kinds = distinct_counts(frame).to_dict(), kinds_of(frame)
    undated = [name for name in frame if kinds[name] != "date"] or list(frame)
    usable = [name for name in undated if name not in table.left_out] or undated
    usable = [name for name in usable if distinct[name] > 1] or usable
    possible = [name for name in usable if kinds[name] == "numeric" or distinct[name] <= MAX_CLASSES]
    few_valued = [name for name in possible if distinct[name] <= MOST_LIKELY_CLASSES]
    has_text_classes = any(kinds[name] == "categorical" for name in few_valued)
    first, last = usable[0], usable[0] if _ends_in_a_series(usable) else usable[-1]

    def likelihood(name: str) -> tuple[bool, ...]:
        words, is_last = words_in(name), name == last
        is_text, has_few = kinds[name] == "categorical", distinct[name] <= MOST_LIKELY_CLASSES
        is_event = any(map(EVENT.fullmatch, words)) or (is_last and bool(PAST_TENSE.fullmatch(words[-1])))
        sounds_like_amount = any(map(AMOUNT.fullmatch, words)) or bool(affixes_of(table.units.get(name))[0])
        is_amount = sounds_like_amount and not (is_text or has_few)
        has_target_word = not TARGET_WORDS.isdisjoint(words)
        return (
            len(words) == 1 and has_target_word,
            distinct[name] == 2 and is_event,
            has_few and name == first and name.casefold() in WEAK_WORDS,
            has_few and is_last and (has_target_word or words[-1] in WEAK_WORDS or few_valued == [name]),
            is_amount and name in (first, last),
            is_amount and len(words) == 1,
            is_amount,
            is_last and not is_text and (name == first or not has_text_classes),
            has_few,
            is_last and is_text,
            name.casefold() in ("status", "result"),
            is_last,
            has_target_word,
            name == first and is_text,
            is_text,
        )

    return max(reversed(possible), key=likelihood, default=usable[-1])


def _ends_in_a_series(names: list[str]) -> bool:
    """Whether the table ends in numbered columns, such as pixel_1 to pixel_64, and starts with something else."""
    stems = [name.rstrip("0123456789") for name in names]
    return stems[0] != stems[-1] and stems[-FEWEST_IN_SERIES:] == [stems[-1]] * FEWEST_IN_SERIES
