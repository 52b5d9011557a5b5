"""Ask every tree about every row."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..kernels.tallying import add_votes
from ..trees.routing import Block, EncodedTable, add_class_shares, stops_in_block
from ..trees.tree import FlatTree
from .voting import winners


def _vote_type(n_classes: int) -> Any:
    return np.int8 if n_classes <= 127 else np.int16


def _votes(flat: FlatTree, stops: Array) -> Array:
    return np.asarray(flat.predictions.view(np.int16).take(stops))


def take_poll(trees: Sequence[FlatTree], n_classes: int, table: EncodedTable, n_jobs: int | None) -> Array:
    """Trees by rows: the place of the class that each tree gives each row."""
    poll = np.empty((len(trees), table.n_rows), _vote_type(n_classes))

    def ask(rows: slice, block: Block) -> None:
        for flat, votes in zip(trees, poll, strict=True):
            votes[rows] = _votes(flat, stops_in_block(flat, block))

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
    trees: Sequence[FlatTree], left_out: Sequence[Array], n_classes: int, table: EncodedTable, n_jobs: int | None
) -> tuple[Iterator[Array], Array]:
    """Each tree's votes on just the rows that its bag left out (a bit a row), and each row's majority; -1 if none."""

    def ask(rows: slice, block: Block) -> tuple[list[Array], Array]:
        kept, totals = [], np.zeros((len(block), n_classes))
        for flat, bits in zip(trees, left_out, strict=True):
            asked, votes = rows_left_out(bits, rows), np.full(len(block), -1, dtype=np.int16)
            votes[asked] = given = _votes(flat, stops_in_block(flat, block, asked).take(asked))
            add_votes(votes, 1.0, totals)
            kept.append(given.astype(_vote_type(n_classes)))
        return kept, np.where(totals.any(axis=1), winners(totals), -1).astype(np.int16)

    by_block, majorities = zip(*table.map_blocks(ask, n_jobs, n_classes), strict=True)
    return map(np.concatenate, zip(*by_block, strict=True)), np.concatenate(majorities)


def rows_left_out(bits: Array, rows: slice) -> Array:
    """Their positions within a stretch of the table."""
    unpacked = np.unpackbits(bits[rows.start // 8 : rows.stop // 8 + 1]).view(bool)
    return np.flatnonzero(unpacked[rows.start % 8 :][: rows.stop - rows.start])
