"""Add up trees' answers."""

from .jit import kernel
from .layout import Array


@kernel
def add_votes(votes: Array, weight: float, totals: Array) -> None:
    """Add one tree's weight to the class that it gives each row. A negative vote is an abstention."""
    for row in range(len(votes)):
        totals[row, max(votes[row], 0)] += weight * (votes[row] >= 0)


@kernel
def add_shares(mix_start: Array, mix_class: Array, mix_weight: Array, stops: Array, totals: Array) -> None:
    """Add the class shares of the node at which each row stops."""
    for row in range(len(stops)):
        start, end = mix_start[stops[row]], mix_start[stops[row] + 1]
        weight = 0.0
        for i in range(start, end):
            weight += mix_weight[i]
        for i in range(start, end):
            totals[row, mix_class[i]] += mix_weight[i] / weight
