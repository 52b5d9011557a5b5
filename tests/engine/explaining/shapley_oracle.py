"""Shapley values straight from their definition: a sum over every coalition of columns."""

from itertools import combinations
from math import factorial

import numpy as np
import pandas as pd

from engine.trees import Side


def takes(branch, cell):
    if isinstance(branch, Side):
        return branch.takes_missing if pd.isna(cell) else (cell > branch.threshold) == branch.above
    return (None if pd.isna(cell) else cell) in branch.values


def expected(tree, values, row, known, node=0):
    """The tree's answer when only the `known` columns follow the row, and the others go every way by weight."""
    if tree.is_leaf(node):
        return values[node]
    name, children = tree.column(node).name, tree.children(node)
    if name not in known:
        parts = [tree.weights[child] * expected(tree, values, row, known, child) for child in children]
        return sum(parts) / tree.weights[node]
    for child, branch in zip(children, tree.branches(node), strict=True):
        if takes(branch, row[name]):
            return expected(tree, values, row, known, child)
    return values[node]


def shapley_values(tree, values, row):
    """Columns by outputs, and the base values."""
    names = tree.schema.names
    coalitions = [frozenset(each) for size in range(len(names) + 1) for each in combinations(names, size)]
    worth = {known: expected(tree, values, row, known) for known in coalitions}

    def value_of(name):
        gains = [
            factorial(len(known)) * factorial(len(names) - len(known) - 1) * (worth[known | {name}] - worth[known])
            for known in coalitions
            if name not in known
        ]
        return sum(gains) / factorial(len(names))

    return np.array([value_of(name) for name in names]), worth[frozenset()]
