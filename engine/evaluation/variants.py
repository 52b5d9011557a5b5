"""The scores of several variants of a forest under every rule, such as its first tree, its first two, and so on."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import TIE, Array
from ..metrics import Capacity, Costs, cheapest_cutoff, curves, with_flags
from ..models import Predictor, map_blocks
from ..preparation import Rows
from ..threads import Progress
from ..trees import Block
from .judges import Judge


def variant_scores(
    judge: Judge,
    predictors: Collection[Predictor],
    totals_in: Callable[[Block], Iterable[Array]],
    X: Any,
    y: Any,
    validation: Rows | None,
    progress: Progress | None,
) -> Array:
    """Return variants by rules. `totals_in` gives each variant's totals for a block, as rules by rows by totals.

    A capacity is filled afresh for each variant. Costs choose each one's cut-off on the `validation` rows, if any.
    """
    forest = next(iter(predictors))
    table, actual = forest.read_labelled(X, y)

    def add_up(rows: slice, block: Block) -> list[Array]:
        return [judge.scores(judge.answers(totals), actual[rows]).sum(axis=1) for totals in totals_in(block)]

    def claims(_: slice, block: Block) -> Array:
        return np.array([(judge.shares(totals), sure.answers(totals)) for totals in totals_in(block)])

    def all_claims(table: Any, progress: Progress | None = None) -> tuple[Array, Array]:
        """The shares, and the answers of rows that are not flagged. Each has a row for each variant and rule."""
        shares, answers = np.concatenate(map_blocks(predictors, table, claims, progress), axis=-1).swapaxes(0, 1)
        return shares.reshape(-1, table.n_rows), answers.reshape(-1, table.n_rows)

    policy, positive = judge.policy, judge.target.positive
    if positive is None or policy is None or (isinstance(policy, Costs) and validation is None):
        return np.asarray(np.sum(map_blocks(predictors, table, add_up, progress), axis=0) / table.n_rows)
    sure = replace(judge, targets={rule: each.with_interest(positive, 1.0) for rule, each in judge.targets.items()})
    shares, answers = all_claims(table, progress)
    if isinstance(policy, Capacity):
        is_flagged = np.array(list(map(policy.flags, shares)))
    else:
        assert validation
        choosing, known = forest.read_labelled(validation.X, validation.y)
        cutoffs = [cheapest_cutoff(curves(known == positive, each), policy) for each in all_claims(choosing)[0]]
        is_flagged = shares >= np.array(cutoffs)[:, None] - TIE
    scores = judge.scores(with_flags(answers, is_flagged, positive), actual)
    return np.asarray(scores.mean(axis=1).reshape(-1, len(judge.targets)))
