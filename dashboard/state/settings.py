"""The models' settings. The fields of the first two are the classifiers' arguments."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from engine.criteria import CATEGORICAL_SPLITS, CRITERIA, DEFAULT_CRITERION
from engine.errors import MAX_SEED, MAX_TREES
from engine.forests import TUNED

MOST_LEAVES = 10_000


@dataclass(frozen=True)
class TreeSettings:
    criterion: str = DEFAULT_CRITERION
    categorical_split: str = "multiway"
    max_depth: int | None = None
    min_samples_leaf: int = 1
    min_gain: float = 0.0
    prune_confidence: float | None = None
    class_weight: str | None = None
    max_leaf_nodes: int | str | None = None


@dataclass(frozen=True)
class ForestSettings:
    n_estimators: int = 100
    max_features: str | int | None = "sqrt"
    criterion: str = DEFAULT_CRITERION
    categorical_split: str = "binary"
    max_depth: int | None = None
    min_samples_leaf: int = 1
    class_weight: str | None = None
    shuffled_share: float = 0.0
    random_state: int = 0


@dataclass(frozen=True)
class Weighting:
    """Which rows the trees' weights are measured on, and the power that sharpens them."""

    rows: str = "validation"
    power: float = 1.0


@dataclass(frozen=True)
class Between:
    """The numbers of one kind from `low` to `high`, and any `others`."""

    kind: type
    low: float
    high: float
    others: tuple = ()

    def __contains__(self, value: Any) -> bool:
        return self.low <= value <= self.high if type(value) in (int, self.kind) else value in self.others


# What an address may ask for. A page's control must accept every value here.
ALLOWED: dict[str, Container] = {
    "criterion": tuple(CRITERIA),
    "categorical_split": CATEGORICAL_SPLITS,
    "max_depth": Between(int, 1, 10_000, (None,)),
    "min_samples_leaf": Between(int, 1, 1_000_000),
    "max_leaf_nodes": Between(int, 1, MOST_LEAVES, ("auto", None)),
    "min_gain": Between(float, 0, 1),
    "prune_confidence": Between(float, 0.001, 0.5, (None,)),
    "class_weight": (None, "balanced"),
    "n_estimators": Between(int, 1, MAX_TREES),
    "max_features": Between(int, 1, 10_000, ("sqrt", "log2", TUNED, None)),
    "shuffled_share": Between(float, 0, 1),
    "random_state": Between(int, 0, MAX_SEED),
    "rows": ("validation", "out-of-bag"),
    "power": Between(float, 1, 100),
}
