"""The rows that the checks look at, and what differs between checking classes and checking a number."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..metrics import curves
from ..models import ForestOptions, Predictor, TreeOptions
from ..splitters import Splitter
from ..targets import Classes, Quantity, Target

MOST_ROWS = 5_000
EXTREME_SHARE = 0.01  # of a number's rows, at each end
ERROR_OF = "an error of "
LOPSIDED = 0.8  # where one of two classes has this share of the rows, accuracy hardly moves, so AUC is quoted


@dataclass(frozen=True, eq=False)
class Sample(ABC):
    """Some of a table's labelled rows, in random order, with all of its columns but the target."""

    leak_skill: ClassVar[float]  # from which one column alone is suspect
    forest_options: ClassVar[ForestOptions]

    frame: pd.DataFrame
    target: Target
    labels: Array
    splitter: Splitter

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Array) -> Self:
        return type(self)(self.frame.iloc[rows], self.target, self.labels[rows], self.splitter.take(rows))

    def split_by(self, splitter: Splitter) -> Self:
        return replace(self, splitter=splitter)

    @property
    def dates(self) -> list[str]:
        return [str(name) for name, dtype in self.frame.dtypes.items() if dtype.kind == "M"]

    @cached_property
    def codes(self) -> dict[str, Array]:
        """Each column's values as whole numbers, in the order of any numbers, and -1 for a gap."""
        return {
            str(name): pd.factorize(column, sort=column.dtype.kind in "fiuM")[0].astype(np.int16)
            for name, column in self.frame.items()
        }

    def drawn(self, keys: list[str]) -> Self:
        """Return at most MOST_ROWS rows. Rows that are equal in the `keys` come together, if they are hard to find."""
        random = np.random.default_rng(0)
        rows = random.choice(len(self), min(len(self), MOST_ROWS), replace=False)
        if len(self) > MOST_ROWS and (telling := _telling_columns(self.frame.iloc[rows], keys)):
            hashes = pd.util.hash_pandas_object(self.frame[telling], index=False).to_numpy()
            rows = random.permutation(np.sort(np.argpartition(hashes, MOST_ROWS)[:MOST_ROWS]))
        return self.take(rows)

    @property
    def strata(self) -> Array:
        return np.asarray(np.unique(self.target.strata(self.labels), return_inverse=True)[1])

    @property
    @abstractmethod
    def baseline_loss(self) -> float:
        """The mean loss of giving every row the same outputs."""

    @property
    @abstractmethod
    def tree_options(self) -> TreeOptions:
        """Those of a tree that is just large enough to tell the target from a copy of it."""

    @abstractmethod
    def neighbour_loss(self, order: Array) -> float:
        """Estimate the loss of the best guess from a column, by how the rows differ that are neighbours in it."""

    @abstractmethod
    def widened(self, outputs: Array, predictor: Predictor) -> Array:
        """Return a model's outputs as those of this sample's target."""

    @abstractmethod
    def figure(self, outputs: Array, rows: Array) -> str:
        """Return the score of these rows' outputs, in words."""


class ClassSample(Sample):
    leak_skill = 0.8
    forest_options = ForestOptions()
    target: Classes

    @cached_property
    def baseline_loss(self) -> float:
        return float(1 - ((np.bincount(self.labels) / len(self)) ** 2).sum())

    @property
    def tree_options(self) -> TreeOptions:
        return TreeOptions(categorical_split="binary", max_leaf_nodes=max(8, 2 * len(self.target)))

    def neighbour_loss(self, order: Array) -> float:
        return float(np.mean(np.diff(self.labels[order]) != 0))

    def widened(self, outputs: Array, predictor: Predictor) -> Array:
        shares = np.zeros((len(outputs), len(self.target)))  # the model may have met only some of the classes
        shares[:, predictor.classes.labels] = outputs
        return shares

    def figure(self, outputs: Array, rows: Array) -> str:
        labels = self.labels[rows]
        if len(self.target) == 2 and np.bincount(self.labels).max() >= LOPSIDED * len(self) and np.ptp(labels):
            return f"AUC {curves(labels == 1, outputs[:, 1]).roc_auc:.2f}"
        return f"{self.target.is_right(outputs, labels).mean():.1%} right"


class NumberSample(Sample):
    leak_skill = 0.95
    forest_options = ForestOptions.for_numbers(correction=False)
    target: Quantity

    @cached_property
    def baseline_loss(self) -> float:
        return float(self.labels.var())

    @property
    def tree_options(self) -> TreeOptions:
        return TreeOptions.for_numbers(categorical_split="binary", max_leaf_nodes=32)

    def neighbour_loss(self, order: Array) -> float:
        return float(np.mean(np.diff(self.labels[order]) ** 2) / 2)

    def widened(self, outputs: Array, predictor: Predictor) -> Array:
        return outputs

    def figure(self, outputs: Array, rows: Array) -> str:
        return f"{ERROR_OF}{self.target.text(float(self.target.misses(outputs, self.labels[rows]).mean()))}"


def sample_of(frame: pd.DataFrame, y: Any, kind: str, splitter: Splitter, unit: str | None = None) -> Sample:
    """Return all the rows. A number's extremes are drawn in, or a few rows' squared errors would decide every check."""
    if kind == "classes":
        return ClassSample(frame, *Classes.learn(y, len(frame)), splitter)
    target, values = Quantity.learn(y, len(frame))
    ends = np.quantile(values, [EXTREME_SHARE, 1 - EXTREME_SHARE], method="nearest")
    return NumberSample(frame, target.of_column(None, unit), np.clip(values, *ends), splitter)


def _telling_columns(frame: pd.DataFrame, keys: list[str]) -> list[str]:
    """Return a few of the keys that tell most of these rows apart, so that a draw by their values is as if random."""
    by_variety, hashes = frame[keys].nunique().sort_values(ascending=False, kind="stable").index.tolist(), np.uint64(0)
    for count, name in enumerate(by_variety, 1):
        hashes = pd.util.hash_array(hashes ^ pd.util.hash_pandas_object(frame[name], index=False).to_numpy())
        if len(pd.unique(hashes)) > 0.7 * len(frame):
            return by_variety[:count]
    return []
