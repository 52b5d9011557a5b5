"""The options that a tree or a forest is fitted with. They are the estimators' arguments, which document them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from sklearn.utils import check_random_state

from ..arguments import check_choice, check_number, check_whole
from ..arrays import Array
from ..criteria import CATEGORICAL_SPLITS, DEFAULT_CRITERION, NUMBER_CRITERIA, VARIANCE_REDUCTION, criterion_named
from ..errors import MAX_SEED, MAX_TREES, InputError
from ..forests import TUNED
from ..forests.bagging import count_drawn, spread_evenly
from ..targets import Classes, Quantity, Target
from ..trees.settings import GrowthParams
from ..trees.training import read_sample_weight
from ..voting import MAJORITY, SMOOTHED, VotingRule, voting_rule

AUTO = "auto"
MOST_PENALTY = 1_000
MOST_LEAVES = 25_000  # of a forest's tree under an "auto" least leaf. Two hundred such trees take 440 MB


@dataclass(frozen=True, kw_only=True)
class _SharedOptions:
    categorical_splits: ClassVar[tuple[str, ...]] = CATEGORICAL_SPLITS

    criterion: str = DEFAULT_CRITERION
    categorical_split: str = "multiway"
    max_depth: int | None = None
    min_samples_leaf: Any = 1
    min_gain: float = 0.0
    class_weight: Any = None

    @property
    def target_type(self) -> type[Target]:
        """The criterion says which kind of target is learned."""
        return Quantity if criterion_named(self.criterion).name in NUMBER_CRITERIA else Classes

    def _least_leaf(self, n_rows: int) -> int:
        return check_whole("min_samples_leaf", self.min_samples_leaf, 1)

    def growth(self, target: Target, labels: Array, sample_weight: Any = None) -> GrowthParams:
        """Check the options that a tree and a forest share. "auto" splits of categories start as the textbook's."""
        categorical_split = check_choice("categorical_split", self.categorical_split, self.categorical_splits)
        weights = read_sample_weight(sample_weight, labels)
        return GrowthParams(
            criterion_named(self.criterion).name,
            "multiway" if categorical_split == AUTO else categorical_split,
            None if self.max_depth is None else check_whole("max_depth", self.max_depth, 0),
            self._least_leaf(len(labels) if weights is None else int(np.count_nonzero(weights))),
            check_number("min_gain", self.min_gain, 0),
            _class_weights(self.class_weight, target, labels, weights),
        )


@dataclass(frozen=True, kw_only=True)
class TreeOptions(_SharedOptions):
    weight_power: ClassVar[float] = 1.0
    n_jobs: ClassVar[int] = -1
    categorical_splits: ClassVar[tuple[str, ...]] = (*CATEGORICAL_SPLITS, AUTO)

    prune_confidence: float | None = None
    max_leaf_nodes: int | str | None = None

    @classmethod
    def for_numbers(cls, **changes: Any) -> Self:
        """Return a regression tree's defaults, with any changes."""
        return replace(cls(criterion=VARIANCE_REDUCTION.name, categorical_split=AUTO, max_leaf_nodes=AUTO), **changes)

    @property
    def rule(self) -> VotingRule:
        return self.target_type.tree_rule

    @property
    def voting(self) -> str:
        return self.rule.name

    def check(self) -> None:
        if self.prune_confidence is not None and self.target_type is Quantity:
            raise InputError("C4.5's pruning counts wrong classes: for a number, limit the leaves instead.")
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
    correction: bool = False
    # These can change without a new fit.
    voting: str = MAJORITY.name
    weight_power: float = 1.0
    n_jobs: int | None = -1

    @classmethod
    def for_numbers(cls, **changes: Any) -> Self:
        """Return a regression forest's defaults, with any changes."""
        defaults = cls(
            criterion=VARIANCE_REDUCTION.name,
            max_features=1 / 3,
            min_samples_leaf=AUTO,
            correction=True,
            voting=SMOOTHED.name,
        )
        return replace(defaults, **changes)

    @property
    def rule(self) -> VotingRule:
        return voting_rule(self.voting, self.target_type.rules)

    def _least_leaf(self, n_rows: int) -> int:
        is_auto = isinstance(self.min_samples_leaf, str) and self.min_samples_leaf == AUTO
        return max(1, -(-n_rows // MOST_LEAVES)) if is_auto else super()._least_leaf(n_rows)

    @property
    def is_tuned(self) -> bool:
        return isinstance(self.max_features, str) and self.max_features == TUNED

    def check(self) -> None:
        """Check the options that predicting depends on."""
        voting_rule(self.voting, self.target_type.rules)
        if self.correction not in (False, self.target_type is Quantity):
            raise InputError(f"correction must be False or, for a numeric target, True, not {self.correction!r}.")
        check_number("weight_power", self.weight_power, 0, 100)
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise InputError(f"n_jobs must be a number of threads, or -1 for one a core, not {self.n_jobs!r}.")

    def plans(self, shared: GrowthParams, n_columns: int) -> list[GrowthParams]:
        """Each tree's settings, and then those of any correction's trees.

        Every seed is drawn here, so the forest is the same however the work is shared out.
        """
        rounds_up = self.target_type is Quantity  # on a narrow table, one column fewer costs a number accuracy
        n_drawn = 0 if self.is_tuned else count_drawn(self.max_features, n_columns, rounds_up)
        n_trees = check_whole("n_estimators", self.n_estimators, 1, MAX_TREES)
        max_bins = None if self.max_bins is None else check_whole("max_bins", self.max_bins, 2)
        if self.random_state is not None and not isinstance(self.random_state, np.random.RandomState):
            check_whole("random_state", self.random_state, 0, MAX_SEED)
        seeds = check_random_state(self.random_state).randint(
            2**32, size=n_trees * (2 if self.correction else 1), dtype=np.uint32
        )
        shuffled = spread_evenly(check_number("shuffled_share", self.shuffled_share, 0, 1), n_trees)
        pairs = zip(seeds[:n_trees].tolist(), shuffled.tolist(), strict=True)
        penalty = check_number("category_penalty", self.category_penalty, 0, MOST_PENALTY)
        shared = replace(shared, max_bins=max_bins, n_drawn=n_drawn, category_penalty=penalty)
        correcting = [replace(shared, seed=seed, corrects=True) for seed in seeds[n_trees:].tolist()]
        return [replace(shared, seed=seed, shuffled=flag) for seed, flag in pairs] + correcting


Options: TypeAlias = TreeOptions | ForestOptions


def _class_weights(option: Any, target: Target, labels: Array, weights: Array | None) -> tuple[float, ...] | None:
    if option is None:
        return None
    if not isinstance(target, Classes):
        raise InputError("A numeric target has no classes to weigh: give sample_weight instead.")
    classes = target.labels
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
