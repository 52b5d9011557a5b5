"""Accuracy as trees are added, and the yardsticks that a forest should beat."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import encode_labels, label_codes
from ..forests import RULES, ForestClassifier
from ..forests.electorate import Electorate, count_right, read_labelled
from ..forests.planting import Progress
from ..trees import ID3Classifier
from ..trees.routing import Block

MOST_SIZES = 80


def accuracy_by_size(forest: ForestClassifier, X: Any, y: Any, progress: Progress | None = None) -> pd.DataFrame:
    """Each rule's accuracy when only the first few trees vote, indexed by their number."""
    electorate = Electorate.of(forest)
    table, actual = read_labelled(electorate, X, y)
    sizes = np.unique(np.geomspace(1, len(electorate.trees), MOST_SIZES).round().astype(int))

    def score_block(rows: slice, block: Block) -> list[Array]:
        running = enumerate(electorate.running_totals(block), start=1)
        return [count_right(totals, actual[rows]) for size, totals in running if size in sizes]

    right = np.sum(electorate.map_blocks(table, score_block, progress), axis=0)
    # While every tree so far has no say, they have equal say, as they would in a forest of their own.
    has_say = electorate.weights.cumsum(axis=1).T[sizes - 1] > 0
    right = np.where(has_say, right, right[:, [RULES.index("majority")]])
    return pd.DataFrame(right / table.n_rows, pd.Index(sizes, name="trees"), RULES)


def yardsticks(tree: ID3Classifier, y_train: Any, X: Any, y: Any) -> pd.Series:
    """The accuracy of a single tree, and of always answering with the training rows' commonest class."""
    classes, trained = encode_labels(y_train, len(y_train))
    actual, predicted = (label_codes(labels, classes, len(y)) for labels in (y, tree.predict(X)))
    commonest = np.bincount(trained).argmax()
    return pd.Series({"single tree": np.mean(actual == predicted), "commonest class": np.mean(actual == commonest)})
