"""The search for a forest: try every single change, then add changes to the most promising rows, as a beam search."""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from ...arrays import Array
from ...encoding import Ties
from ...threads import Progress
from ...trees import Block
from ...trees.routing import changed_copies
from .alternatives import Alternatives, Changes

MOST_CHANGES = 8
_BEYOND_FEWEST = 2  # once there is an answer, others may have this many more changes
_STEPS_A_COLUMN = 6
_MOST_STEPS = 300
_ROWS_A_LEVEL = 1_500
_ROWS_TO_SHRINK = 100
_MOST_MENDED = 6
_BLOCK_CELLS = 1_000_000

GoalTest = Callable[[Block], tuple[Array, Array]]  # whether each row meets the goal, and its margin


class ForestSearch:
    """All columns' alternatives are numbered in one run. A candidate is a row of those numbers; -1 is no change.

    A candidate that breaks a tie is no answer, but a further change may mend it.
    """

    def __init__(
        self, row: Block, alternatives: dict[int, Alternatives], ties: Ties, judge: GoalTest, progress: Progress | None
    ) -> None:
        self._row, self._ties, self._judge, self._progress = row, ties, judge, progress
        sizes = [len(each.moves) for each in alternatives.values()]
        self._spans = dict(zip(alternatives, np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]), strict=True))
        self._columns = np.r_[np.repeat(list(alternatives), sizes), -1]
        self._cells = np.concatenate([*(each.cells for each in alternatives.values()), [0]])
        self._moves = np.concatenate([*(each.moves for each in alternatives.values()), [0]])

    def run(self, limit: int) -> list[Changes]:
        """Return up to `limit` answers, fewest changes first and then smallest. None's columns hold another's."""
        candidates = np.arange(len(self._columns) - 1)[:, None]
        flips, margins = self._try(candidates)
        steps = self._choose_steps(margins, self._n_broken(candidates) == 0)
        answers = self._best_of_each_set(candidates, flips, margins, limit)
        while len(answers) < limit:
            if self._progress:
                self._progress(candidates.shape[1], MOST_CHANGES)
            most = min([MOST_CHANGES, *(len(answer) + _BEYOND_FEWEST for answer in answers)])
            width = _ROWS_A_LEVEL // len(steps)
            is_open, is_whole = ~flips & self._is_new(candidates, answers), self._n_broken(candidates) == 0
            extended = self._extend(self._beam(candidates, margins, is_open & is_whole, width), steps)
            candidates = np.vstack(
                [extended, *map(self._mend, self._beam(candidates, margins, is_open & ~is_whole, _MOST_MENDED))]
            )
            candidates = candidates[self._is_new(candidates, answers)]
            if not len(candidates) or candidates.shape[1] > most:
                break
            flips, margins = self._try(candidates)
            found = self._best_of_each_set(candidates, flips, margins, 2 * limit)
            answers = self._distinct([*answers, *(self._trim(self._shrink(self._trim(each))) for each in found)])
        return [self._as_changes(answer) for answer in answers[:limit]]

    def _rows(self, candidates: Array) -> Iterator[Block]:
        size = max(1, _BLOCK_CELLS // self._row.cells.size)
        for part in np.split(candidates, range(size, len(candidates), size)):
            yield changed_copies(self._row, self._columns[part], self._cells[part])

    def _try(self, candidates: Array) -> tuple[Array, Array]:
        flips, margins = map(np.concatenate, zip(*map(self._judge, self._rows(candidates)), strict=True))
        flips[flips] = self._n_broken(candidates[flips]) == 0
        return flips, margins

    def _n_broken(self, candidates: Array) -> Array:
        return np.concatenate([self._ties.broken(rows.cells).sum(axis=1) for rows in self._rows(candidates)])

    def _mend(self, candidate: Array) -> Array:
        """Return a candidate with, for each column of its broken ties, the least change there that mends the most."""
        [broken] = self._ties.broken(next(self._rows(candidate[None])).cells)
        changes = np.flatnonzero(
            np.isin(self._columns, np.setdiff1d(self._ties.columns[broken], self._columns[candidate]))
        )
        longer = self._extend(candidate[None], changes)
        n_broken = self._n_broken(longer)
        order = np.lexsort((self._size(longer), n_broken))
        return self._first_of_each_set(longer[order][n_broken[order] < broken.sum()], len(longer))

    def _size(self, candidates: Array) -> Array:
        return np.asarray(self._moves[candidates].sum(axis=-1).round(12))

    def _choose_steps(self, margins: Array, is_whole: Array) -> Array:
        """Return the changes to combine: each column's best on its own, and a few that are spread over its values."""
        steps = []
        for every in self._spans.values():
            span = every[is_whole[every]] if is_whole[every].any() else every
            spread = span[np.linspace(0, len(span) - 1, _STEPS_A_COLUMN).round().astype(int)]
            steps.append(np.unique(np.r_[spread, span[np.lexsort((self._moves[span], -margins[span]))[0]]]))
        chosen = np.concatenate(steps)
        return chosen[np.argsort(-margins[chosen], kind="stable")[:_MOST_STEPS]]

    def _first_of_each_set(self, ordered: Array, most: int) -> Array:
        """Return the first candidate for each set of columns, keeping their order."""
        _, firsts = np.unique(self._columns[ordered], axis=0, return_index=True)
        return np.asarray(ordered[np.sort(firsts)[:most]])

    def _best_of_each_set(self, candidates: Array, flips: Array, margins: Array, most: int) -> list[Array]:
        order = np.lexsort((-margins[flips], self._size(candidates[flips])))
        return list(self._first_of_each_set(candidates[flips][order], most))

    def _beam(self, candidates: Array, margins: Array, is_open: Array, width: int) -> Array:
        order = np.lexsort((self._size(candidates[is_open]), -margins[is_open]))
        return self._first_of_each_set(candidates[is_open][order], width)

    def _extend(self, beam: Array, steps: Array) -> Array:
        """Return each candidate with each step in a column that it has not changed yet."""
        longer = np.sort(np.column_stack([np.repeat(beam, len(steps), axis=0), np.tile(steps, len(beam))]), axis=1)
        return np.unique(longer[(np.diff(self._columns[longer], axis=1) != 0).all(axis=1)], axis=0)

    def _is_new(self, candidates: Array, answers: list[Array]) -> Array:
        """Return whether each candidate leaves alone at least one column of every answer."""
        is_new = np.ones(len(candidates), dtype=bool)
        for answer in answers:
            is_new &= np.isin(self._columns[candidates], self._columns[answer]).sum(axis=1) < len(answer)
        return is_new

    def _trim(self, answer: Array) -> Array:
        """Return the smallest part of an answer that is still one."""
        n_changes = len(answer)
        parts = [[*part, *[-1] * (n_changes - n)] for n in range(1, n_changes + 1) for part in combinations(answer, n)]
        candidates = np.array(parts)
        candidates = candidates[self._try(candidates)[0]]
        best = candidates[np.lexsort((self._size(candidates), (candidates >= 0).sum(axis=1)))[0]]
        return np.asarray(best[best >= 0])

    def _shrink(self, answer: Array) -> Array:
        """Return an answer in which each change in turn is made as small as the others allow."""
        for index, change in enumerate(answer.tolist()):
            span = self._spans[self._columns[change]]
            smaller = span[self._moves[span] < self._moves[change]]
            smaller = smaller[np.argsort(self._moves[smaller])][:: len(smaller) // _ROWS_TO_SHRINK + 1]
            if len(smaller):
                candidates = np.tile(answer, (len(smaller), 1))
                candidates[:, index] = smaller
                answer = next(iter(candidates[self._try(candidates)[0]]), answer)
        return answer

    def _distinct(self, answers: list[Array]) -> list[Array]:
        kept: list[Array] = []
        for answer in sorted(answers, key=lambda answer: (len(answer), float(self._size(answer)))):
            if self._is_new(answer[None], kept)[0]:
                kept.append(answer)
        return kept

    def _as_changes(self, answer: Array) -> Changes:
        columns = self._columns[answer].tolist()
        return {column: int(change - self._spans[column][0]) for column, change in zip(columns, answer, strict=True)}
