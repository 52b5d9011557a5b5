"""The models' settings. The fields of the first two are the classifiers' arguments."""

from dataclasses import dataclass
from typing import Any

from engine.criteria import DEFAULT_CRITERION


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
