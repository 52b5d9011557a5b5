"""A forest with the rows that it is scored on: their votes, and the rows that each tree's weight comes from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..forests import TreeScores, collect_ballots
from ..models import Ballots, Predictor, row_ballots
from ..preparation import FEWEST_ROWS_TO_SPLIT, Dataset, Role, Rows
from ..threads import Progress
from .cross_validation import N_FOLDS
from .voting_results import VotingResults, voting_results


@dataclass(frozen=True, eq=False)
class ScoredForest:
    """A `position` is among `rows`. A forest from a model file has no `dataset`.

    Without test rows, each training row is put to the trees that left it out. Their out-of-bag weights are then
    measured again without that row's fold, or a tree would weigh more for being right on the very row in question.
    In a table too small to split, each row is a fold.
    """

    predictor: Predictor
    rows: Rows
    dataset: Dataset | None = None

    @classmethod
    def of(cls, predictor: Predictor, dataset: Dataset) -> Self | None:
        """Return None if no row can score the forest fairly. Under a split by time, out-of-bag rows cannot."""
        if dataset.test:
            return cls(predictor, dataset.test, dataset)
        rows = dataset.training
        is_scored = cls(predictor, rows, dataset)._left_out.any(axis=0)
        if dataset.split.kind == "time" or not is_scored.any():
            return None
        return cls(predictor, Rows.of(Role.OUT_OF_BAG, rows.X, rows.y[is_scored], rows.identifiers), dataset)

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
            return voting_results(self.predictor, X, y, progress)
        folds, parts = self._folds[self._positions], []
        members = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
        for at in members:
            asked = self._left_out[:, self._positions[at]]
            parts.append(voting_results(self._predictor_for(at[0]), X.iloc[at], y.iloc[at], asked=asked))
            if progress:
                progress(sum(len(part.actual) for part in parts), len(y))
        return VotingResults.joined(parts, np.argsort(np.concatenate(members)))

    def ballots(self, position: int) -> Ballots:
        voters = self._left_out[:, self._positions[position]] if self.is_out_of_bag else None
        return row_ballots(self._predictor_for(position), self.rows.X.iloc[[position]], voters)

    def records(self, position: int) -> pd.DataFrame:
        """By tree: the `accuracy` that weighs it in this vote and, given a dataset, its `right` out of `rows`."""
        records = pd.DataFrame({"accuracy": self._predictor_for(position).model.forest.tree_scores.accuracy})
        if self.dataset:
            records["rows"] = self._weighing(position)[1].sum(axis=1)
            records["right"] = (records["accuracy"].fillna(0) * records["rows"]).round().astype(int)
        return records

    def marked_rows(self, position: int, tree: int) -> pd.DataFrame:
        """The rows that weigh a tree in this vote, by their keys: the `actual` class, its `answer`, and `is_right`."""
        rows, weighs = self._weighing(position)
        X, y = rows.X[weighs[tree]], rows.y[weighs[tree]]
        member = Predictor.of(self.predictor.model.member(tree))
        answers = member.answers(X) if len(y) else np.zeros(0, int)
        is_right = answers == member.target.encode(y, len(y))
        marks = pd.DataFrame({"actual": y, "answer": member.target.labels[answers], "is_right": is_right})
        return rows.keys()[weighs[tree]].rename(columns={name: f"{name} (2)" for name in marks}).join(marks)

    def _weighing(self, position: int) -> tuple[Rows, Array]:
        """Return the rows that the weights come from, and trees by those rows: whether the row weighs the tree."""
        assert self.dataset
        model, validation = self.predictor.model, self.dataset.validation
        if validation and model.forest.tree_scores.source == Role.VALIDATION:
            return validation, np.broadcast_to(True, (len(model.trees), len(validation.y)))
        if not self._weighs_again:
            return self._training, self._left_out
        return self._training, self._left_out & (self._folds != self._folds[self._positions[position]])

    def _predictor_for(self, position: int) -> Predictor:
        if not self._weighs_again:
            return self.predictor
        model, (rows, weighs) = self.predictor.model, self._weighing(position)
        actual = model.target.encode(rows.y, len(rows.y))
        votes = map(np.compress, weighs, self._training_votes)
        scores = TreeScores.measure("out-of-bag", votes, (actual[each] for each in weighs))
        return Predictor.of(replace(model, bagging=replace(model.forest, tree_scores=scores)))

    @property
    def _weighs_again(self) -> bool:
        return self.is_out_of_bag and self.predictor.model.forest.tree_scores.source == Role.OUT_OF_BAG

    @property
    def _training(self) -> Rows:
        assert self.dataset
        return self.dataset.training

    @cached_property
    def _left_out(self) -> Array:
        """Trees by training rows."""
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
        return collect_ballots(model.ensemble, self.predictor.read(self._training.X), model.options.n_jobs)
