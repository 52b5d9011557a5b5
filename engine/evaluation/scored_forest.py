"""A forest with the rows that it is scored on: their votes, and the rows that each tree's weight comes from.

This is the one route by which a forest is scored out of bag.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..forests import TreeScores, collect_ballots
from ..metrics import Capacity
from ..models import Ballots, NumberBallots, Predictor, map_blocks, row_ballots
from ..preparation import FEWEST_ROWS_TO_SPLIT, Dataset, Role, Rows
from ..targets import Classes, Target
from ..threads import Progress
from ..trees import Block, Ensemble
from .cross_validation import N_FOLDS
from .judges import Judge, judge_of
from .voting_results import VotingResults, voting_results


@dataclass(frozen=True, eq=False)
class ScoredForest:
    """A `position` is among `rows`. A forest from a model file has no `training` or `validation` rows.

    Without test rows, each training row is put to the trees that left it out. Their out-of-bag weights are then
    measured again without that row's fold, or a tree would weigh more for being right on the very row in question.
    In a table too small to split, each row is a fold.
    """

    predictor: Predictor
    rows: Rows
    training: Rows | None = None
    validation: Rows | None = None
    judge: Judge | None = None  # if the rules have cut-offs of their own

    @classmethod
    def of(cls, predictor: Predictor, dataset: Dataset, judge: Judge | None = None) -> Self | None:
        """Return None if no row can score the forest fairly."""
        if dataset.test:
            return cls(predictor, dataset.test, dataset.training, dataset.validation, judge)
        scored = cls.out_of_bag(predictor, dataset.training)
        is_fair = dataset.split.has_fair_bags and len(scored.rows.y)
        return replace(scored, validation=dataset.validation, judge=judge) if is_fair else None

    @classmethod
    def out_of_bag(cls, predictor: Predictor, training: Rows) -> Self:
        """Return a newly fitted forest with those of its training rows that some tree left out."""
        is_scored = cls(predictor, training)._left_out[: len(predictor.model.members)].any(axis=0)
        return cls(predictor, training.take(np.asarray(is_scored), Role.OUT_OF_BAG), training)

    @property
    def is_out_of_bag(self) -> bool:
        return self.rows.name is Role.OUT_OF_BAG

    @property
    def weight_source(self) -> str:
        """The rows that weigh the trees, in words that fit "right on 41 of 52 ... rows"."""
        source = self.predictor.model.forest.tree_scores.source
        return f"other {source}" if self._weighs_again else source

    def results(self, progress: Progress | None = None) -> VotingResults:
        X, y = self.rows.X, self.rows.y
        if not self.is_out_of_bag:
            return voting_results(self.predictor, X, y, progress, judge=self.judge, groups=self.rows.groups)
        parts = []
        for at, predictor, asked in self._by_fold():
            parts.append(voting_results(predictor, X.iloc[at], y.iloc[at], asked=asked, judge=self.judge))
            if progress:
                progress(sum(len(part.actual) for part in parts), len(y))
        order = np.argsort(np.argsort(self._folds[self._positions], kind="stable"))
        return replace(VotingResults.joined(parts, order), groups=self.rows.groups).filled()

    def out_of_bag_outputs(self) -> Array:
        """Return rows by outputs under the forest's own rule: those that give its answers in `results`."""
        if not (self._weighs_again and self.predictor.model.options.rule.score):
            return np.nan_to_num(self.predictor.out_of_bag_outputs(self._training.X)[self._positions])
        outputs = np.empty((len(self.rows.y), len(self.predictor.target)))
        for at, predictor, asked in self._by_fold():
            outputs[at] = _outputs(predictor, self.rows.X.iloc[at], asked)
        return np.nan_to_num(outputs)  # a row's trees may all weigh nothing, which is a tie

    def ballots(self, position: int) -> Ballots | NumberBallots:
        voters = self._left_out[:, self._positions[position]] if self.is_out_of_bag else None
        return row_ballots(self._predictor_for(position), self.rows.X.iloc[[position]], voters, self._targets(position))

    def _targets(self, position: int) -> Mapping[str, Target]:
        """Each rule's target. For a row that won a tie for a capacity's last place, the cut-off is that tie's share."""
        judge = self.judge or judge_of(self.predictor.target)
        if not isinstance(judge.policy, Capacity):
            return judge.targets
        results, targets = self._results, dict(judge.targets)
        for (rule, answer), share in zip(results.answers.iloc[position].items(), results.shares[position], strict=True):
            if answer == (target := targets[str(rule)]).positive:
                targets[str(rule)] = target.with_interest(target.positive, min(target.cutoff, share))
        return targets

    @cached_property
    def _results(self) -> VotingResults:
        return self.results()

    def records(self, position: int) -> pd.DataFrame:
        """By tree, what weighs it in this vote: its `accuracy`, or its `rmse`.

        Given the training rows, also the number of `rows` that this is measured on, and of those that it got `right`.
        """
        scores = self._predictor_for(position).model.forest.tree_scores
        records = pd.DataFrame({"rmse": scores.error**0.5} if len(scores.error) else {"accuracy": scores.accuracy})
        if self.training:
            records["rows"] = self._weighing(position)[1].sum(axis=1)
            if "accuracy" in records:
                records["right"] = (records["accuracy"].fillna(0) * records["rows"]).round().astype(int)
        return records

    def marked_rows(self, position: int, tree: int) -> pd.DataFrame:
        """The rows that weigh a tree in this vote, by their keys: `actual`, its `answer`, and `is_right` or `error`."""
        rows, weighs = self._weighing(position)
        X, y = rows.X[weighs[tree]], rows.y[weighs[tree]]
        member = Predictor.of(self.predictor.model.member(tree))
        answers, actual = member.answers(X) if len(y) else np.zeros(0, int), member.target.encode(y, len(y))
        mark = {"is_right": answers == actual} if isinstance(member.target, Classes) else {"error": answers - actual}
        marks = pd.DataFrame({"actual": y, "answer": member.target.decode(answers), **mark})
        return rows.keys()[weighs[tree]].rename(columns={name: f"{name} (2)" for name in marks}).join(marks)

    def _by_fold(self) -> Iterator[tuple[Array, Predictor, Array]]:
        """Yield each fold's positions, the forest as it is weighted for them, and trees by rows: which are asked."""
        folds = self._folds[self._positions]
        for fold in np.unique(folds):
            at = np.flatnonzero(folds == fold)
            yield at, self._predictor_for(at[0]), self._left_out[:, self._positions[at]]

    def _weighing(self, position: int) -> tuple[Rows, Array]:
        """Return the rows that the weights come from, and trees by those rows: whether the row weighs the tree."""
        model, n_trees = self.predictor.model, len(self.predictor.model.members)
        if self.validation and model.forest.tree_scores.source == Role.VALIDATION:
            return self.validation, np.broadcast_to(True, (n_trees, len(self.validation.y)))
        if not self._weighs_again:
            return self._training, self._left_out[:n_trees]
        return self._training, self._left_out[:n_trees] & (self._folds != self._folds[self._positions[position]])

    def _predictor_for(self, position: int) -> Predictor:
        if not self._weighs_again:
            return self.predictor
        model, (rows, weighs) = self.predictor.model, self._weighing(position)
        actual = model.target.encode(rows.y, len(rows.y))
        if isinstance(model.target, Classes):
            votes = map(np.compress, weighs, self._training_votes)
            scores = TreeScores.measure("out-of-bag", votes, (actual[each] for each in weighs))
        else:
            squares = pd.DataFrame((self._training_votes - actual) ** 2).where(weighs)
            scores = TreeScores.of("out-of-bag", error=squares.mean(axis=1).to_numpy())
        return Predictor.of(replace(model, bagging=replace(model.forest, tree_scores=scores)))

    @property
    def _weighs_again(self) -> bool:
        return self.is_out_of_bag and self.predictor.model.forest.tree_scores.source == Role.OUT_OF_BAG

    @property
    def _training(self) -> Rows:
        assert self.training
        return self.training

    @cached_property
    def _left_out(self) -> Array:
        """Trees, a correction's included, by training rows."""
        bags = self.predictor.model.forest.out_of_bag.bags
        assert bags
        return bags.left_out(slice(0, bags.n_rows))

    @cached_property
    def _positions(self) -> Array:
        """Of the out-of-bag rows, among the training rows."""
        return np.asarray(self._training.y.index.get_indexer(self.rows.y.index))

    @cached_property
    def _folds(self) -> Array:
        n_rows = len(self._training.y)
        return np.arange(n_rows) % (n_rows if n_rows < FEWEST_ROWS_TO_SPLIT else N_FOLDS)

    @cached_property
    def _training_votes(self) -> Array:
        model = self.predictor.model
        return collect_ballots(Ensemble(model.members), self.predictor.read(self._training.X), model.options.n_jobs)


def _outputs(predictor: Predictor, X: pd.DataFrame, asked: Array) -> Array:
    def answer(rows: slice, block: Block) -> Array:
        return predictor.target.outputs(predictor.totals(block, asked=asked[:, rows].copy()))

    return np.concatenate(map_blocks([predictor], predictor.read(X), answer))
