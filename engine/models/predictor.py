"""A fitted model under one voting rule and cut-off. Whatever predicts, explains, scores or exports takes one."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from ..arrays import Array
from ..encoding import Schema, as_frame
from ..errors import InputError
from ..targets import HasTarget, Target
from ..threads import Progress
from ..trees import MEANS, SHARES, SPREAD, VOTES, Block, EncodedTable, NodeValues, find_stops, smoothed
from ..voting import VotingRule
from .fitted import FittedModel
from .model_input import rows_of_file
from .provenance import Voters

Result = TypeVar("Result")


class Estimates(NamedTuple):
    """A number for each row. An estimate is its `mean`, plus its `correction`, plus what `held` it within range."""

    estimate: Array
    low: Array  # NaN for a model without ranges
    high: Array
    mean: Array
    correction: Array
    held: Array


@dataclass(frozen=True, eq=False)
class Predictor(HasTarget):
    """A row's totals are the sum over the trees of the tree's weight times the values at the row's node."""

    model: FittedModel
    values: NodeValues
    weights: Array  # one a tree; 0 where a tree takes no part

    @classmethod
    def of(cls, model: FittedModel, voting: str | None = None) -> Self:
        """Return the model under its own voting rule, or a forest under the named one."""
        model = model if voting is None else model.with_options(voting=voting)
        model.check_rule(rule := model.options.rule)
        return cls(model, node_values(rule, model), model.tree_weights(rule))

    def under_each_rule(self) -> dict[str, Self]:
        """Return a forest under every voting rule, by name."""
        return {name: self.of(self.model, name) for name in self.model.rules}

    def with_target(self, target: Target) -> Self:
        """Return the predictor under another class of interest, cut-off or coverage."""
        return replace(self, model=self.model.with_target(target))

    def with_cutoff(self, share: float | None) -> Self:
        """Return the predictor under another cut-off for its class of interest."""
        return self.with_target(self.classes.with_interest(self.model.positive, share))

    def of_trees(self, takes_part: Array) -> Self:
        """Return the part of the sum that the trees marked in a mask give."""
        return replace(self, weights=self.weights * takes_part)

    @property
    def target(self) -> Target:
        return self.model.target

    @property
    def schema(self) -> Schema:
        return self.model.schema

    @property
    def voting(self) -> str | None:
        """The name of a forest's voting rule; None for a single tree."""
        return self.model.options.rule.name if self.model.is_forest else None

    @property
    def voting_weights(self) -> Array:
        """`weights`, with 0 for the trees of a correction, which learned errors and not the target."""
        return np.asarray(self.weights * ~self.model.ensemble.corrects)

    @property
    def factors(self) -> Array:
        """Each tree's part in a row's outputs, when all vote. They add up to 1, and so do those of a correction."""
        stage = self.model.ensemble.corrects.astype(int)
        totals = np.bincount(stage, self.weights)[stage]
        return np.asarray(self.weights / np.where(totals > 0, totals, 1))

    # Reading rows

    def frame(self, X: Any) -> pd.DataFrame:
        """Return a table as a DataFrame. A path stands for its file's rows."""
        return rows_of_file(self.model, X) if isinstance(X, str | os.PathLike) else as_frame(X)

    def select(self, X: Any) -> pd.DataFrame:
        """Return a table's rows with just the model's columns, in its order."""
        return self.schema.select(self.frame(X))

    def read(self, X: Any) -> EncodedTable:
        return self.model.ensemble.read(self.frame(X))

    def read_row(self, row: Any) -> Block:
        table = self.read(row)
        if table.n_rows != 1:
            raise InputError(f"Give a table of one row, such as X.iloc[[0]], not one of {table.n_rows:,} rows.")
        return table.block()

    def read_labelled(self, X: Any, y: Any) -> tuple[EncodedTable, Array]:
        """Return rows to be scored, and their encoded target."""
        table = self.read(X)
        return table, self.target.encode_scored(y, table.n_rows)

    # Predicting

    def totals(self, block: Block, **options: Any) -> Array:
        """Return rows by totals. The options are those of `Ensemble.totals`."""
        return np.asarray(totals_of([self], block, **options)[0])

    def stops(self, X: Any) -> Array:
        """Return the node of a single tree at which each row stops."""
        return find_stops(self.model.tree, self.frame(X))

    def outputs(self, X: Any, voters: Voters | None = None) -> Array:
        """Return rows by outputs, among all the trees or each row's `voters`: class shares, or one unheld estimate."""
        if voters is not None:
            blocks = self._among(X, voters, lambda block, asked: self.target.outputs(self.totals(block, asked=asked)))
            return np.concatenate(blocks)
        if not self.model.is_forest:
            return self.model.tree.values(self.values, self.stops(X))
        return self._from_totals(X, self.target.outputs)

    def answers(self, X: Any) -> Array:
        """Return the index of each row's class, or its estimate."""
        has_cutoff = self.target.cutoff is not None
        if not self.model.is_forest and not has_cutoff:
            return np.asarray(self.model.tree.answers()[self.stops(X)])
        return self._from_totals(X, self.target.answer, decisive=not has_cutoff)

    def predict(self, X: Any) -> Array:
        return self.target.decode(self.answers(X))

    def _among(self, X: Any, voters: Voters | None, answer: Callable[[Block, Array | None], Result]) -> list[Result]:
        """Call `answer(block, asked)` on each block, with the trees that answer each row or None for all."""
        ensemble, n_jobs = self.model.ensemble, self.model.options.n_jobs

        def ask(rows: slice, block: Block) -> Result:
            return answer(block, None if voters is None else voters[rows].mask(self.voting_weights))

        table = ensemble.read_to_predict(self.frame(X))
        return ensemble.map_blocks(table, ask, n_jobs, n_tables=2, keeps_ballots=voters is not None)

    def _from_totals(self, X: Any, finish: Callable[[Array], Array], **options: Any) -> Array:
        table = self.model.ensemble.read_to_predict(self.frame(X))
        return np.concatenate(map_blocks([self], table, lambda _, block: finish(self.totals(block, **options))))

    def out_of_bag_totals(self, table: EncodedTable) -> sparse.csr_array:
        """Return each training row's totals among the trees that left it out. The rows are in training's order."""
        bags, ensemble = self.model.forest.out_of_bag.bags, self.model.ensemble
        if bags is None or table.n_rows != bags.n_rows:
            raise InputError(
                "Out-of-bag shares need the rows that the forest grew on, and a forest that was not saved."
            )

        def vote(rows: slice, block: Block) -> sparse.csr_array:
            return sparse.csr_array(self.totals(block, asked=bags.left_out(rows)))

        blocks = ensemble.map_blocks(table, vote, self.model.options.n_jobs, keeps_ballots=True)
        return sparse.vstack(blocks, format="csr")

    def out_of_bag_outputs(self, X: Any) -> Array:
        """Return the outputs that `out_of_bag_totals` give; NaN for a row that was in every bag."""
        return self.target.outputs(self.out_of_bag_totals(self.read(X)).toarray())

    # A number's range

    @property
    def has_ranges(self) -> bool:
        """Whether it is a regression forest that held out enough rows for ranges of its coverage."""
        return not np.isnan(self.range_steps[0])

    @property
    def range_steps(self) -> tuple[float, float]:
        """The spreads that a range reaches below and above its estimate."""
        if self.model.bagging is None or self.model.bagging.ranges is None:
            return np.nan, np.nan
        return self.model.bagging.ranges.steps(self.quantity.coverage, self.model.options.rule.is_smoothed)

    def estimates(self, X: Any, voters: Voters | None = None) -> Estimates:
        """Return each row's estimate with its range, among all the trees or each row's `voters`."""
        return Estimates(*map(np.concatenate, zip(*self._among(X, voters, self.estimates_in), strict=True)))

    def estimates_in(self, block: Block, asked: Array | None = None) -> Estimates:
        target, ranges = self.quantity, self.model.bagging.ranges if self.model.bagging else None
        totals, spread = self.model.ensemble.totals(
            block, [self.values, SPREAD], np.tile(self.weights, (2, 1)), asked=asked
        )
        (mean, correction), estimate = target.parts(totals), target.answer(totals)
        spreads = target.spreads(spread) + (ranges.added_spread if ranges else 0.0)
        low, high = (estimate + step * spreads for step in self.range_steps)
        low = np.maximum(low, 0) if target.low >= 0 else low
        return Estimates(estimate, low, high, mean, correction, estimate - (mean + correction))


def node_values(rule: VotingRule, model: FittedModel) -> NodeValues:
    """Return the table of node values that a rule adds up."""
    match rule.values:
        case "votes":
            return VOTES
        case "shares":
            return SHARES
        case "smoothed shares":
            return smoothed(model.forest.smoothing.value)
        case "means":
            return replace(MEANS, correction_smoothing=model.bagging.correction_smoothing if model.bagging else 0.0)
        case "smoothed means":
            return replace(
                smoothed(model.forest.smoothing.value), correction_smoothing=model.forest.correction_smoothing
            )


def totals_of(predictors: Collection[Predictor], block: Block, **options: Any) -> Array:
    """Return predictors by rows by totals, from one walk of the trees, which the predictors must share."""
    tables, weights = [each.values for each in predictors], np.array([each.weights for each in predictors])
    return next(iter(predictors)).model.ensemble.totals(block, tables, weights, **options)


def map_blocks(
    predictors: Collection[Predictor],
    table: EncodedTable,
    function: Callable[[slice, Block], Result],
    progress: Progress | None = None,
) -> list[Result]:
    """Call `function(rows, block)` on blocks small enough to hold these predictors' totals. Progress is in rows."""
    model = next(iter(predictors)).model
    return model.ensemble.map_blocks(table, function, model.options.n_jobs, len(predictors), progress)
