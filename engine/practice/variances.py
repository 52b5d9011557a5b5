"""Exercises in a regression split: a node's variance, and each column's conditional variance and reduction."""

import numpy as np
import pandas as pd

from ..arrays import Array
from .exercise import Exercise, Part, Question

SIZES = ((2, 3, 5), (4, 6))  # of each column's branches: unequal, so that their weights matter
N_ROWS = 10
N_TRIED = 10_000  # targets at a time, since few have whole means
CLEAR_GAP = 0.5  # between the columns' reductions, and between an answer and its slips
# Made-up subjects: each column's values, and the target.
SUBJECTS = (
    ({"Soil": ("Clay", "Loam", "Sand"), "Light": ("Shade", "Sun")}, "Height"),
    ({"Route": ("City", "Coast", "Hills"), "Road": ("Dry", "Wet")}, "Minutes"),
    ({"Shift": ("Early", "Late", "Night"), "Oven": ("New", "Old")}, "Loaves"),
)

ONE_LESS = "That is dividing by n − 1. A tree divides by n, the number of rows."
DEVIATION = "That is with standard deviations. A variance takes no square root."
UNWEIGHTED = "That is with unweighted branches. Weight each branch's variance by its share of the node's rows."


def random_variance_exercise(random: np.random.RandomState) -> Exercise:
    """Draw ten rows in which every mean is a whole number, and one column clearly wins."""
    columns, target = SUBJECTS[random.randint(len(SUBJECTS))]
    while True:
        codes = [random.permutation(np.repeat(random.permutation(len(sizes)), sizes)) for sizes in SIZES]
        effects = sum(random.randint(9, size=3)[column] for column in codes)
        tried = 10 + effects + random.randint(-3, 4, (N_TRIED, N_ROWS))
        tried = tried[tried.sum(axis=1) % N_ROWS == 0]
        groups = np.vstack([np.eye(column.max() + 1, dtype=int)[column].T for column in codes])
        for values in tried[~(tried @ groups.T % groups.sum(axis=1)).any(axis=1)]:
            if _is_clear(codes, values):
                cells = {name: np.take(columns[name], column) for name, column in zip(columns, codes, strict=True)}
                return variance_exercise(pd.DataFrame(cells | {target: values}))


def variance_exercise(table: pd.DataFrame) -> Exercise:
    """Return questions on the root of a table of categories, with a numeric target last."""
    table = table.set_axis(pd.RangeIndex(1, len(table) + 1, name="Row"))
    *columns, target = table
    values = table[target].to_numpy()
    questions, reductions = _node_questions(values), {}
    for column in columns:
        questions += _column_questions(column, table[column].to_numpy(), values)
        reductions[column] = float(questions[-1].answer)
    best, worst = max(reductions, key=reductions.__getitem__), min(reductions, key=reductions.__getitem__)
    slips = {"That column leaves the most variance. The greatest reduction leaves the least.": worst}
    working = f"{best}, which has the greatest reduction"
    questions.append(Question("", "Column to split on", "name", best, working, slips, tuple(columns)))
    task = f"Choose the first split of a tree that predicts {target}. Work to three decimal places."
    return Exercise(task, table, (Part("The root", "The root", table.index, tuple(questions)),))


def _branches(cells: Array, values: Array) -> dict[str, Array]:
    return {name: values[cells == name] for name in np.unique(cells)}


def _weighted(figures: list[float], branches: list[Array]) -> float:
    return float(np.average(figures, weights=list(map(len, branches))))


def _is_clear(codes: list[Array], values: Array) -> bool:
    left = []
    for branches in (list(_branches(column, values).values()) for column in codes):
        variances = [branch.var() for branch in branches]
        left.append(_weighted(variances, branches))
        if abs(left[-1] - np.mean(variances)) < CLEAR_GAP or abs(2 * left[-1] - values.var()) < CLEAR_GAP:
            return False
    return bool(np.ptp(left) >= CLEAR_GAP and min(left) > 2)  # near 1, a variance passes for its square root


def _short(number: float) -> str:
    return f"{round(number, 4):g}"


def _variance_working(values: Array) -> str:
    squares = " + ".join(f"({value} − {_short(values.mean())})²" for value in values)
    total, n_rows = _short(values.var() * len(values)), len(values)
    return f"[{squares}] / {n_rows} = {total} / {n_rows} = {_short(values.var())}"


def _node_questions(values: Array) -> list[Question]:
    mean, variance = float(values.mean()), float(values.var())
    slips = {
        ONE_LESS: values.var(ddof=1),
        "That is the standard deviation. The variance is its square.": values.std(),
        "That is the standard deviation, with n − 1. Divide by n, and take no square root.": values.std(ddof=1),
        "That is the sum of the squares. Divide it by the number of rows.": variance * len(values),
    }
    return [
        Question("", "Mean of the node", "figure", mean, f"{values.sum()} / {len(values)} = {_short(mean)}"),
        Question("", "Variance of the node", "figure", variance, _variance_working(values), slips),
    ]


def _column_questions(column: str, cells: Array, values: Array) -> list[Question]:
    named = _branches(cells, values)
    branches = list(named.values())
    before, variances = float(values.var()), [float(branch.var()) for branch in branches]
    after = _weighted(variances, branches)
    # What each slip takes for the node's variance, and for the conditional variance.
    slipped = {
        UNWEIGHTED: (before, float(np.mean(variances))),
        f"{UNWEIGHTED} They were only added up.": (before, sum(variances)),
        DEVIATION: (values.std(), _weighted([branch.std() for branch in branches], branches)),
        ONE_LESS: (values.var(ddof=1), _weighted([branch.var(ddof=len(branch) > 1) for branch in branches], branches)),
    }
    after_slips = {slip: left for slip, (_, left) in slipped.items()}
    after_slips["That is the reduction. The conditional variance is what is left after the split."] = before - after
    slips = {slip: whole - left for slip, (whole, left) in slipped.items()} | {
        "That is the conditional variance. Take it from the node's variance.": after,
        "The subtraction is the wrong way round: a reduction is never negative.": after - before,
    }
    each = "; ".join(f"{name} has {_variance_working(branch)}" for name, branch in named.items())
    terms = " + ".join(f"{len(branch)}/{len(values)} × {_short(branch.var())}" for branch in branches)
    difference = f"{_short(before)} − {_short(after)} = {_short(before - after)}"
    return [
        Question(column, "Conditional variance", "figure", after, f"{each}. So {terms} = {_short(after)}", after_slips),
        Question(column, "Reduction", "figure", before - after, difference, slips),
    ]
