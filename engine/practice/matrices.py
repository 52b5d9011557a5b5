"""Exercises in reading a confusion matrix: one class's four counts, and the ratios made of them."""

import numpy as np

from ..metrics import ConfusionMatrix
from .exercise import Exercise, Part, Question

CLASSES = (("Apple", "Pear", "Plum"), ("Bus", "Car", "Van"), ("Crow", "Gull", "Owl"), ("Genuine", "Spam"))
CLEAR_GAP = 0.03  # between precision and recall, so that swapping rows and columns shows

SWAPPED = "That is with rows and columns swapped. Here a row is an actual class, and a column a predicted one."
COUNTS = {
    "tp": "the class's cell on the diagonal",
    "fp": "the rest of its column",
    "fn": "the rest of its row",
    "tn": "every cell outside its row and its column",
}
# Each ratio is the first count over the sum of both.
RATIOS = {"precision": ("tp", "fp"), "recall": ("tp", "fn"), "specificity": ("tn", "fp")}


def random_matrix_exercise(random: np.random.RandomState) -> Exercise:
    """Draw a matrix of two or three classes, and ask about one of them."""
    classes = CLASSES[random.randint(len(CLASSES))]
    index = random.randint(len(classes))
    while True:
        counts = random.randint(1, 16, (len(classes), len(classes)))
        np.fill_diagonal(counts, random.randint(20, 70, len(classes)))
        matrix = ConfusionMatrix.from_counts(counts, classes)
        own = matrix.per_class().iloc[index]
        if abs(own["precision"] - own["recall"]) >= CLEAR_GAP and own[list(COUNTS)].is_unique:
            return matrix_exercise(matrix, index)


def matrix_exercise(matrix: ConfusionMatrix, index: int) -> Exercise:
    """Return questions on the class at `index` against the rest."""
    counts = matrix.counts
    own = matrix.per_class().iloc[index]
    swapped = ConfusionMatrix.from_counts(counts.T, counts.index).per_class().iloc[index]
    diagonal = np.trace(counts)
    slips = {name: {SWAPPED: swapped[name]} for name in (*COUNTS, *RATIOS)}
    slips["tp"]["That is the whole diagonal. Count only this class's cell."] = diagonal
    slips["tn"]["That is only the diagonal. Mix-ups of other classes are true negatives too."] = diagonal - own["tp"]
    slips["fp"]["That is the whole column. Leave out the true positives."] = own["tp"] + own["fp"]
    slips["fn"]["That is the whole row. Leave out the true positives."] = own["tp"] + own["fn"]
    slips["specificity"]["That is the false positive rate. Specificity is 1 minus it."] = 1 - own["specificity"]

    questions = [
        Question("", name.upper(), "count", own[name], f"{own[name]:.0f}, {where}", slips[name])
        for name, where in COUNTS.items()
    ]
    for name, (top, rest) in RATIOS.items():
        working = (
            f"{top.upper()} / ({top.upper()} + {rest.upper()}) = "
            f"{own[top]:.0f} / ({own[top]:.0f} + {own[rest]:.0f}) = {own[name]:.4f}"
        )
        questions.append(Question("", name.capitalize(), "ratio", own[name], working, slips[name]))
    table = counts.rename(index="Actual {}".format, columns="Predicted {}".format).rename_axis(index="", columns=None)
    title = f"{counts.index[index]} against the rest"
    task = f"Take {counts.index[index]} as the positive class. Give the ratios to three decimal places."
    return Exercise(task, table, (Part(title, title, table.index, tuple(questions)),))
