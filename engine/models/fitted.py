"""A fitted tree or forest, as plain data. It is what fitting returns, and what a model file holds."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import Schema
from ..errors import InputError
from ..forests import TreeScores
from ..forests.ranges import Ranges
from ..forests.scores import OutOfBag
from ..forests.smoothing import Smoothing
from ..metrics import usual_positive
from ..reading import ReadingSettings
from ..splitters import AT_RANDOM, Split, Splitter
from ..targets import Classes, HasTarget, Target
from ..trees import Ensemble, Tree
from ..trees.sizing import Sizing
from ..voting import VotingRule
from ..wording import listed
from .options import ForestOptions, Options, TreeOptions
from .provenance import LearnedRows, Provenance

NOT_MEASURED = "A forest from scikit-learn has no out-of-bag scores, and so no tree weights, smoothing or ranges."


@dataclass(frozen=True, eq=False)
class Bagging:
    """What a forest has beyond its trees."""

    tree_scores: TreeScores  # those that weigh the trees: on validation rows, or else out of bag
    out_of_bag: OutOfBag
    smoothing: Smoothing
    tuning: pd.DataFrame | None = None  # what a tuned fit tried
    # These are a regression forest's.
    correction_smoothing: float = 0.0
    ranges: Ranges | None = None


@dataclass(frozen=True, eq=False)
class FittedModel(HasTarget):
    """Each method that changes something returns a copy, which shares the trees' nodes."""

    ensemble: Ensemble
    target: Target
    options: Options
    bagging: Bagging | None = None  # None for a single tree
    sizing: Sizing | None = None  # what cross-validation found, if it chose a single tree's size
    split: Split = AT_RANDOM.split  # how its rows were set apart
    learned_all_rows: bool = False  # whether it was fitted again with the rows that had been held out
    provenance: Provenance = field(default_factory=Provenance)
    learned: LearnedRows | None = None

    @property
    def trees(self) -> tuple[Tree, ...]:
        """Every tree: the `members`, and then any that correct them."""
        return self.ensemble.trees

    @property
    def members(self) -> tuple[Tree, ...]:
        """The trees that learned the target itself."""
        return self.trees[: len(self.trees) - np.count_nonzero(self.ensemble.corrects)]

    @property
    def tree(self) -> Tree:
        """The single tree, or a forest's first."""
        return self.trees[0]

    @property
    def schema(self) -> Schema:
        """The columns, with the settings by which new rows are read."""
        return self.ensemble.schema

    @property
    def is_forest(self) -> bool:
        return self.bagging is not None

    @property
    def kind(self) -> str:
        return "forest" if self.is_forest else "tree"

    @property
    def forest(self) -> Bagging:
        """`bagging`, for work that only a forest can do."""
        if self.bagging is None:
            raise InputError("This needs a forest, and the model is a single tree.")
        return self.bagging

    @property
    def out_of_bag_score(self) -> float:
        """A forest's accuracy or R² out of bag; NaN if no such row can score it fairly."""
        return self.forest.out_of_bag.score if self.split.has_fair_bags else np.nan

    @property
    def imported_from(self) -> str | None:
        """The name of the scikit-learn class that grew it, if one did."""
        return self.tree.growth.imported_from

    @property
    def rules(self) -> dict[str, VotingRule]:
        """The voting rules that it can use. Weights and smoothing are measured by Glasswood's own fit alone."""
        rules = self.target.rules.items()
        return {name: rule for name, rule in rules if not (self.imported_from and (rule.score or rule.is_smoothed))}

    def check_rule(self, rule: VotingRule) -> None:
        if rule.name not in self.rules:
            raise InputError(f"{NOT_MEASURED} It can use only {listed(self.rules)} voting.")

    @property
    def nbytes(self) -> int:
        return sum(tree.nbytes for tree in self.trees)

    @property
    def positive(self) -> int:
        """The class of interest: the chosen one, or else the usual one for its training rows."""
        if self.classes.positive is not None:
            return self.classes.positive
        sizes = np.sum([tree.class_weights(0) for tree in self.trees], axis=0)  # one bootstrap sample would mislead
        if class_weights := self.tree.growth.class_weights:
            sizes /= [weight or 1.0 for weight in class_weights]
        counts = pd.Series((sizes / sizes.sum() * self.tree.n_rows[0]).round(6), self.classes.names)
        return usual_positive(counts)

    @property
    def output_of_interest(self) -> int:
        """The index of the output that is explained unless another is chosen: `positive`, or a number's only one."""
        return self.positive if isinstance(self.target, Classes) else 0

    def importances(self) -> Array:
        """Return each column's share of the impurity that the splits removed, averaged over the trees."""
        totals = np.sum([tree.importances() for tree in self.members], axis=0)
        return np.asarray(totals / (totals.sum() or 1.0))

    def tree_weights(self, rule: VotingRule) -> Array:
        """Return a weight for each of `trees`. No rule changes a correction, whose trees count equally."""
        weights = self.bagging.tree_scores.weights(rule, self.options.weight_power) if self.bagging else np.ones(1)
        return np.concatenate([weights, np.ones(len(self.trees) - len(self.members))])

    def check_splitter(self, splitter: Splitter) -> None:
        """Refuse to set the model's rows apart in another way than its fit did."""
        if splitter.split.kind != self.split.kind:
            raise InputError(
                f"The model's rows were split {self.split.phrase}: pass the same groups or time as to fit."
            )

    def forest_options(self, **changes: Any) -> ForestOptions:
        """Return a forest's options, with any changes."""
        options = ForestOptions(**vars(self.options) | changes)
        options.check()
        return options

    def with_options(self, **changes: Any) -> Self:
        """Return a forest with another `voting`, `weight_power` or `n_jobs`."""
        return replace(self, options=self.forest_options(**changes))

    def with_target(self, target: Target) -> Self:
        """A number's name and unit reach the trees too, which write their means in it."""
        if target.as_learned == self.tree.target:
            return replace(self, target=target)
        trees = [replace(tree, target=target.as_learned) for tree in self.trees]
        return replace(self, target=target, ensemble=Ensemble(trees))

    def with_provenance(self, **changes: Any) -> Self:
        return replace(self, provenance=replace(self.provenance, **changes))

    def reading_like(self, reading: ReadingSettings) -> Self:
        """Return the model, reading new rows as its training table was read."""
        return replace(self, ensemble=self.ensemble.with_schema(self.schema.reading_like(reading)))

    def member(self, index: int) -> "FittedModel":
        """Return one of a forest's trees as a model of its own, without the forest's cut-off."""
        tree = self.members[index]
        options = TreeOptions(
            criterion=tree.growth.criterion,
            categorical_split=tree.growth.categorical_split,
            max_depth=tree.growth.max_depth,
            min_samples_leaf=tree.growth.min_samples_leaf,
            min_gain=tree.growth.min_gain,
            class_weight=self.options.class_weight,
        )
        return FittedModel(Ensemble([tree]), self.target.with_cutoff_option(None), options, split=self.split)
