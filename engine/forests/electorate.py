"""Count the same ballots in several ways at once, asking each tree only once and keeping no ballot."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np

from ..arrays import Array
from ..encoding import label_codes
from ..errors import InputError
from ..kernels.tallying import add_votes
from ..trees.routing import Block, EncodedTable, add_class_shares, stops_in_block
from ..trees.tree import Tree
from ..wording import named
from .classifier import ForestClassifier
from .planting import Progress
from .voting import RULES, winners

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Electorate:
    """Some trees, and some ways to count their votes. Each way has a rule and a row of `weights`."""

    trees: Sequence[Tree]
    rules: Sequence[str]
    weights: Array  # ways by trees; 0 where a tree takes no part
    n_jobs: int | None

    @classmethod
    def of(cls, forest: ForestClassifier) -> Self:
        """A forest under each of the rules, in their usual order."""
        weights = np.array([forest.tree_weights(rule) for rule in RULES])
        return cls([estimator.tree_ for estimator in forest.estimators_], RULES, weights, forest.n_jobs)

    @property
    def classes(self) -> Array:
        return self.trees[0].classes

    def read(self, X: Any) -> EncodedTable:
        return EncodedTable(self.trees[0].schema, X, "the forest")

    def map_blocks(
        self, table: EncodedTable, function: Callable[[slice, Block], Result], progress: Progress | None = None
    ) -> list[Result]:
        """Call `function(rows, block)` on blocks of rows whose totals take bounded memory. Progress is in rows."""
        done = []

        def run(rows: slice, block: Block) -> Result:
            result = function(rows, block)
            done.append(len(block))
            if progress:
                progress(sum(done), table.n_rows)
            return result

        return table.map_blocks(run, self.n_jobs, len(self.rules) * len(self.classes))

    def running_totals(self, block: Block) -> Iterator[Array]:
        """Ways by rows by classes, after each tree has voted. It is the same array every time."""
        totals = np.zeros((len(self.rules), len(block), len(self.classes)))
        for tree, weights in zip(self.trees, self.weights.T.tolist(), strict=True):
            stops = stops_in_block(tree.flat, block)
            votes = tree.flat.predictions.view(np.int16).take(stops)
            for rule, weight, way_totals in zip(self.rules, weights, totals, strict=True):
                if weight and rule == "soft":
                    add_class_shares(tree.flat, stops, way_totals)
                elif weight:
                    add_votes(votes, weight, way_totals)
            yield totals

    def totals(self, block: Block) -> Array:
        return deque(self.running_totals(block), maxlen=1).pop()


def count_right(totals: Array, actual: Array) -> Array:
    """How many rows each way of counting gets right."""
    return np.array([np.count_nonzero(winners(way_totals) == actual) for way_totals in totals])


def read_labelled(electorate: Electorate, X: Any, y: Any) -> tuple[EncodedTable, Array]:
    """Rows to be scored, and each one's actual class."""
    table = electorate.read(X)
    if not table.n_rows:
        raise InputError("There are no rows to score.")
    actual = label_codes(y, electorate.classes, table.n_rows)
    if not (actual < len(electorate.classes)).any():
        raise InputError(f"No row has one of the forest's classes, which are {named(electorate.classes)}.")
    return table, actual
