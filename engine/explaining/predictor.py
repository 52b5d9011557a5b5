"""A tree and a forest seen alike: a weighted sum of node values, and a decision rule."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..arrays import Array
from ..checks import class_place
from ..encoding import Schema
from ..errors import InputError
from ..forests import Aggregator, ForestClassifier
from ..trees import SHARES, Block, Cutoff, EncodedTable, Ensemble, NodeValues, cutoff_of, winners
from ..wording import require_name


@dataclass(frozen=True, eq=False)
class Predictor:
    """What a fitted classifier computes under one voting rule."""

    ensemble: Ensemble
    kind: NodeValues
    weights: Array  # one a tree, adding up to 1
    cutoff: Cutoff | None
    n_jobs: int | None

    @classmethod
    def of(cls, model: Any, voting: str | None = None) -> Self:
        check_is_fitted(model)
        if not isinstance(model, ForestClassifier):
            return cls(Ensemble([model.tree_]), SHARES, np.ones(1), cutoff_of(model), -1)
        aggregator = Aggregator.of(model, [voting])
        [kind], [weights] = aggregator.values, aggregator.weights
        return cls(aggregator.ensemble, kind, weights / weights.sum(), aggregator.cutoff, aggregator.n_jobs)

    @property
    def schema(self) -> Schema:
        return self.ensemble.schema

    @property
    def classes(self) -> Array:
        return self.ensemble.classes

    def read(self, X: Any) -> EncodedTable:
        return self.ensemble.read(X)

    def read_row(self, row: Any) -> Block:
        table = self.read(row)
        if table.n_rows != 1:
            raise InputError(f"Give a table of one row, such as X.iloc[[0]], not one of {table.n_rows:,} rows.")
        return table.block()

    def shares(self, block: Block, weights: Array | None = None) -> Array:
        """Return rows by classes, as `predict_proba` does; or the part of that which some trees' `weights` give."""
        ways = np.array([self.weights if weights is None else weights])
        return np.asarray(self.ensemble.totals(block, [self.kind], ways)[0])

    def decide(self, shares: Array) -> Array:
        return winners(shares, self.cutoff)

    def class_place(self, label: Any) -> int:
        return class_place(label, self.classes)

    def column_place(self, column: Any) -> int:
        """Return the place of a column, given by name or, where the training columns had no names, by position."""
        names = self.schema.names
        if not self.schema.named and column not in names and column in range(len(names)):
            return int(column)
        require_name(str(column), names)
        return names.index(str(column))
