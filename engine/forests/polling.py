"""Ask every tree about every row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..kernels.layout import Array
from ..kernels.tallying import add_votes
from ..trees.routing import Block, Cells, add_class_shares, stops_in_block
from ..trees.tree import FlatTree
from .voting import count_votes, winners


@dataclass(frozen=True, eq=False)
class Poll:
    """The ballots on some rows. Every voting rule is a cheap function of them."""

    votes: Array  # trees by rows: a class's place
    soft_totals: Array  # rows by classes: the trees' class shares, summed

    def totals(self, rule: str, weights: Array) -> Array:
        return self.soft_totals if rule == "soft" else count_votes(self.votes, weights, self.soft_totals.shape[1])


def _vote_type(n_classes: int) -> Any:
    return np.int8 if n_classes <= 127 else np.int16


def _votes(flat: FlatTree, stops: Array) -> Array:
    return np.asarray(flat.predictions.view(np.int16).take(stops))


def take_poll(trees: Sequence[FlatTree], n_classes: int, table: Cells, n_jobs: int | None) -> Poll:
    poll = Poll(np.empty((len(trees), table.n_rows), _vote_type(n_classes)), np.zeros((table.n_rows, n_classes)))

    def ask(rows: slice, block: Block) -> None:
        for flat, votes in zip(trees, poll.votes, strict=True):
            stops = stops_in_block(flat, block)
            votes[rows] = _votes(flat, stops)
            add_class_shares(flat, stops, poll.soft_totals[rows])

    table.map_blocks(ask, n_jobs)
    return poll


def block_totals(trees: Sequence[FlatTree], n_classes: int, block: Block, rule: str, weights: Array) -> Array:
    """One rule's totals for a block of rows, without keeping any ballot."""
    totals = np.zeros((len(block), n_classes))
    for flat, weight in zip(trees, weights.tolist(), strict=True):
        stops = stops_in_block(flat, block)
        if rule == "soft":
            add_class_shares(flat, stops, totals)
        else:
            add_votes(_votes(flat, stops), weight, totals)
    return totals


def poll_out_of_bag(
    trees: Sequence[FlatTree], left_out: Sequence[Array], n_classes: int, table: Cells, n_jobs: int | None
) -> tuple[Array, Array]:
    """Each tree's votes on the rows that its bag left out (a bit a row), and each row's majority; -1 where none."""
    votes = np.full((len(trees), table.n_rows), -1, dtype=_vote_type(n_classes))

    def ask(rows: slice, block: Block) -> Array:
        for flat, bits, tree_votes in zip(trees, left_out, votes, strict=True):
            unpacked = np.unpackbits(bits[rows.start // 8 : rows.stop // 8 + 1]).view(bool)
            asked = np.flatnonzero(unpacked[rows.start % 8 :][: len(block)])
            tree_votes[rows][asked] = _votes(flat, stops_in_block(flat, block, asked).take(asked))
        totals = count_votes(votes[:, rows], np.ones(len(trees)), n_classes)
        return np.where(totals.any(axis=1), winners(totals), -1)

    return votes, np.concatenate(table.map_blocks(ask, n_jobs, n_classes))
