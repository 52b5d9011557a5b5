"""Exercises in ID3: each node's entropy, and each column's conditional entropy and gain."""

import math
from itertools import product

import numpy as np
import pandas as pd

from ..arrays import Array
from ..criteria import ENTROPY, GINI
from .exercise import Exercise, Part, Question

CLEAR_LEAD = 0.05  # bits by which a node's best column must beat the next, so that rounding cannot change the winner
ORDINALS = ("first", "second", "third")
# Made-up subjects: each column's values, with the target last.
SUBJECTS = (
    {
        "Soil": ("Clay", "Loam", "Sand"),
        "Water": ("Daily", "Rarely", "Weekly"),
        "Light": ("Shade", "Sun"),
        "Flowers": ("No", "Yes"),
    },
    {
        "Route": ("City", "Coast", "Hills"),
        "Time": ("Evening", "Morning", "Noon"),
        "Road": ("Dry", "Wet"),
        "Late": ("No", "Yes"),
    },
    {
        "Genre": ("Comedy", "Crime", "Drama"),
        "Length": ("Long", "Medium", "Short"),
        "Seen with": ("Friends", "Nobody"),
        "Liked": ("No", "Yes"),
    },
)

NATURAL_LOGS = "That is with natural logarithms. Use base 2: log₂ x = ln x / ln 2."
COMMON_LOGS = "That is with logarithms to base 10. Use base 2: log₂ x = log x / log 2."
UNWEIGHTED = "That is with unweighted branches. Weight each branch's entropy by its share of the node's rows."


def random_node_exercise(random: np.random.RandomState) -> Exercise:
    """Draw 10 to 14 rows whose tree has two levels, with a clear winner at each node."""
    subject = SUBJECTS[random.randint(len(SUBJECTS))]
    sizes = [len(values) for values in subject.values()][:-1]
    while not _is_clear(codes := _random_rows(random, sizes)):
        continue
    columns = {name: np.take(values, codes[:, index]) for index, (name, values) in enumerate(subject.items())}
    return node_exercise(pd.DataFrame(columns))


def node_exercise(table: pd.DataFrame) -> Exercise:
    """Return a part for the root and each of its mixed branches. The table holds categories, with the target last."""
    table = table.astype("str").set_axis(pd.RangeIndex(1, len(table) + 1, name="Row"))
    root = _part("The root", "The root", table)
    column, target = str(root.questions[-1].answer), table.columns[-1]
    mixed = [(value, rows) for value, rows in table.groupby(column) if rows[target].nunique() > 1]
    below = [
        _part(f"The root's {ordinal} branch, in alphabetical order, that is still mixed", f"{column} = {value}", rows)
        for ordinal, (value, rows) in zip(ORDINALS, mixed, strict=False)
    ]
    task = f"Grow an ID3 tree that predicts {target}. Work in bits, to three decimal places."
    return Exercise(task, table, (root, *below))


def _random_rows(random: np.random.RandomState, sizes: list[int]) -> Array:
    """Return distinct rows of codes. The last column is the class, given by a random tree of two levels."""
    every_row = np.array(list(product(*map(range, sizes))))
    rows = every_row[random.permutation(len(every_row))[: random.randint(10, 15)]]
    root = random.randint(len(sizes))
    second_columns, leaves = random.randint(len(sizes), size=sizes[root]), random.randint(2, size=(3, 3))
    branches = rows[:, root]
    return np.column_stack([rows, leaves[branches, rows[np.arange(len(rows)), second_columns[branches]]]])


def _is_clear(codes: Array) -> bool:
    """Return whether ID3 reaches pure leaves in two or three clear splits, and the root's branch weights matter."""
    root = _clear_winner(codes)
    if root is None:
        return False
    counts = _branch_counts(codes[:, root], codes[:, -1])
    if abs(ENTROPY.of(counts).mean() - _conditional_entropy(counts)) < CLEAR_LEAD / 2:
        return False
    branches = [codes[codes[:, root] == value] for value in np.unique(codes[:, root])]
    mixed = [rows for rows in branches if np.ptp(rows[:, -1])]
    for rows in mixed:
        winner = _clear_winner(rows)
        if winner is None or _conditional_entropy(_branch_counts(rows[:, winner], rows[:, -1])):
            return False
    return len(mixed) in (1, 2)


def _clear_winner(codes: Array) -> int | None:
    left = [_conditional_entropy(_branch_counts(column, codes[:, -1])) for column in codes.T[:-1]]
    best, second = np.argsort(left, kind="stable")[:2]
    return int(best) if left[second] - left[best] >= CLEAR_LEAD else None


def _branch_counts(column: Array, labels: Array) -> Array:
    """Return counts, branches by classes, both in sorted order."""
    branches, classes = (np.unique(values, return_inverse=True)[1] for values in (column, labels))
    counts = np.zeros((branches.max() + 1, classes.max() + 1), dtype=int)
    np.add.at(counts, (branches, classes), 1)
    return counts


def _conditional_entropy(counts: Array) -> float:
    return float(np.average(ENTROPY.of(counts), weights=counts.sum(axis=1)))


def _part(heading: str, title: str, rows: pd.DataFrame) -> Part:
    *columns, target = rows
    labels = rows[target].to_numpy()
    questions, gains = [_entropy_question(np.unique(labels, return_counts=True)[1])], {}
    for column in columns:
        conditional, gain = _column_questions(column, _branch_counts(rows[column].to_numpy(), labels))
        questions += [conditional, gain]
        gains[column] = float(gain.answer)
    best, worst = max(gains, key=gains.__getitem__), min(gains, key=gains.__getitem__)
    slips = {"That column leaves the most entropy. ID3 takes the greatest gain, which leaves the least.": worst}
    working = f"{best}, which has the greatest gain"
    choice = Question("", "Column to split on", "name", best, working, slips, tuple(columns))
    return Part(heading, title, rows.index, (*questions, choice))


def _entropy_question(counts: Array) -> Question:
    entropy, total = float(ENTROPY.of(counts)), counts.sum()
    terms = " ".join(f"− {count}/{total} log₂({count}/{total})" for count in counts)
    slips = _other_bases(entropy) | {
        "The minus sign is missing: an entropy is never negative.": -entropy,
        "That is the Gini impurity. Entropy is −Σ p log₂ p.": float(GINI.of(counts)),
    }
    return Question("", "Entropy of the node", "figure", entropy, f"{terms} = {entropy:.4f}", slips)


def _column_questions(column: str, counts: Array) -> tuple[Question, Question]:
    before, branches, after = float(ENTROPY.of(counts.sum(axis=0))), ENTROPY.of(counts), _conditional_entropy(counts)
    gain = max(0.0, before - after)
    sizes = counts.sum(axis=1)
    terms = " + ".join(f"{size}/{sizes.sum()} × {entropy:.4f}" for size, entropy in zip(sizes, branches, strict=True))
    summed = f"{UNWEIGHTED} They were only added up."
    after_slips = _other_bases(after) | {
        UNWEIGHTED: float(branches.mean()),
        summed: float(branches.sum()),
        "That is the gain. The conditional entropy is what is left after the split.": gain,
    }
    gain_slips = _other_bases(gain) | {
        UNWEIGHTED: before - float(branches.mean()),
        summed: before - float(branches.sum()),
        "That is the conditional entropy. Take it from the node's entropy.": after,
        "The subtraction is the wrong way round: a gain is never negative.": -gain,
    }
    return (
        Question(column, "Conditional entropy", "figure", after, f"{terms} = {after:.4f}", after_slips),
        Question(column, "Gain", "figure", gain, f"{before:.4f} − {after:.4f} = {gain:.4f}", gain_slips),
    )


def _other_bases(bits: float) -> dict[str, float]:
    return {NATURAL_LOGS: bits * math.log(2), COMMON_LOGS: bits * math.log10(2)}
