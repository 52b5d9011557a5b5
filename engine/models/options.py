"""The options that a tree or a forest is fitted with. They are the estimators' arguments, which document them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, ClassVar, TypeAlias

import numpy as np
from sklearn.utils import check_random_state

from ..arrays import Array
from ..checks import check_choice, check_number, check_whole
from ..criteria import CATEGORICAL_SPLITS, DEFAULT_CRITERION, criterion_named
from ..errors import MAX_SEED, MAX_TREES, InputError
from ..forests import TUNED
from ..forests.bagging import count_drawn, spread_evenly
from ..targets import Target
from ..trees.settings import GrowthParams
from ..trees.training import read_sample_weight
from ..voting import MAJORITY, SOFT, voting_rule

AUTO = "auto"
MOST_PENALTY = 1_000


@dataclass(frozen=True, kw_only=True)
class _SharedOptions:
    categorical_splits: ClassVar[tuple[str, ...]] = CATEGORICAL_SPLITS

    criterion: str = DEFAULT_CRITERION
    categorical_split: str = "multiway"
    max_depth: int | None = None
    min_samples_leaf: int = 1
    min_gain: float = 0.0
    class_weight: Any = None

    def growth(self, target: Target, labels: Array, sample_weight: Any = None) -> GrowthParams:
        """Check the options that a tree and a forest share. "auto" splits of categories start as the textbook's."""
        categorical_split = check_choice("categorical_split", self.categorical_split, self.categorical_splits)
        return GrowthParams(
            criterion_named(self.criterion).name,
            "multiway" if categorical_split == AUTO else categorical_split,
            None if self.max_depth is None else check_whole("max_depth", self.max_depth, 0),
            check_whole("min_samples_leaf", self.min_samples_leaf, 1),
            check_number("min_gain", self.min_gain, 0),
            _class_weights(self.class_weight, target.labels, labels, read_sample_weight(sample_weight, labels)),
        )


@dataclass(frozen=True, kw_only=True)
class TreeOptions(_SharedOptions):
    # A single tree answers with its node's shares, which is soft voting among one.
    voting: ClassVar[str] = SOFT.name
    weight_power: ClassVar[float] = 1.0
    n_jobs: ClassVar[int] = -1
    categorical_splits: ClassVar[tuple[str, ...]] = (*CATEGORICAL_SPLITS, AUTO)

    prune_confidence: float | None = None
    max_leaf_nodes: int | str | None = None

    def check(self) -> None:
        if self.prune_confidence is not None and not check_number("prune_confidence", self.prune_confidence, 0, 0.5):
            raise InputError("prune_confidence must be above 0: the usual value is 0.25, and None turns pruning off.")
        limit = self.max_leaf_nodes
        if isinstance(limit, str) and limit != AUTO:
            raise InputError(f"max_leaf_nodes must be a number of leaves, {AUTO!r} or None, not {limit!r}.")
        if limit not in (None, AUTO):
            check_whole("max_leaf_nodes", limit, 1)


@dataclass(frozen=True, kw_only=True)
class ForestOptions(_SharedOptions):
    prune_confidence: ClassVar[None] = None
    max_leaf_nodes: ClassVar[None] = None

    n_estimators: int = 100
    max_features: Any = "sqrt"
    categorical_split: str = "binary"
    max_bins: int | None = 255
    category_penalty: float = 1.0
    shuffled_share: float = 0.0
    random_state: Any = None
    # These can change without a new fit.
    voting: str = MAJORITY.name
    weight_power: float = 1.0
    n_jobs: int | None = -1

    @property
    def is_tuned(self) -> bool:
        return isinstance(self.max_features, str) and self.max_features == TUNED

    def check(self) -> None:
        """Check the options that predicting depends on."""
        voting_rule(self.voting)
        check_number("weight_power", self.weight_power, 0, 100)
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise InputError(f"n_jobs must be a number of threads, or -1 for one a core, not {self.n_jobs!r}.")

    def plans(self, shared: GrowthParams, n_columns: int) -> list[GrowthParams]:
        """Each tree's settings. Every seed is drawn here, so the forest is the same however the work is shared out."""
        n_drawn = 0 if self.is_tuned else count_drawn(self.max_features, n_columns)
        n_trees = check_whole("n_estimators", self.n_estimators, 1, MAX_TREES)
        max_bins = None if self.max_bins is None else check_whole("max_bins", self.max_bins, 2)
        if self.random_state is not None and not isinstance(self.random_state, np.random.RandomState):
            check_whole("random_state", self.random_state, 0, MAX_SEED)
        seeds = check_random_state(self.random_state).randint(2**32, size=n_trees, dtype=np.uint32)
        shuffled = spread_evenly(check_number("shuffled_share", self.shuffled_share, 0, 1), n_trees)
        pairs = zip(seeds.tolist(), shuffled.tolist(), strict=True)
        penalty = check_number("category_penalty", self.category_penalty, 0, MOST_PENALTY)
        shared = replace(shared, max_bins=max_bins, n_drawn=n_drawn, category_penalty=penalty)
        return [replace(shared, seed=seed, shuffled=flag) for seed, flag in pairs]


Options: TypeAlias = TreeOptions | ForestOptions


def _class_weights(option: Any, classes: Array, labels: Array, weights: Array | None) -> tuple[float, ...] | None:
    if option is None:
        return None
    if isinstance(option, str) and option == "balanced":
        counts = np.bincount(labels if weights is None else labels[weights > 0], minlength=len(classes))
        return tuple((counts.sum() / np.maximum(np.count_nonzero(counts) * counts, 1)).tolist())
    if not isinstance(option, Mapping):
        raise InputError(f"class_weight must be None, 'balanced' or a dict from class to weight, not {option!r}.")
    known = classes.tolist()
    # A fold may lack a class, so a stray key is a mistake only if some class is left without a weight.
    if (strays := [label for label in option if label not in known]) and any(label not in option for label in known):
        raise InputError(f"class_weight names {strays[0]!r}, which is not one of the target's classes.")
    return tuple(check_number("A class's weight", option.get(label, 1), 0) for label in known)
