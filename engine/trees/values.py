"""The tables of values that a tree's nodes can hold: one structure, three ways to answer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NodeValues:
    """A kind of value, a number for each class, that every node of every tree has.

    All kinds are worked out from the nodes' class weights when they are read, so none takes memory of its own.
    """

    is_vote: bool = False
    smoothing: float = 0.0


VOTES = NodeValues(is_vote=True)  # 1 for the node's commonest class, 0 for the others
SHARES = NodeValues()  # each class's share of the node's weight


def smoothed(smoothing: float) -> NodeValues:
    """Return the shares shrunk towards the ancestors', as in Agarwal, Tan, Ronen, Singh and Yu (2022).

    value(child) = value(parent) + (shares(child) - shares(parent)) / (1 + smoothing / weight(parent))
    """
    return NodeValues(smoothing=float(smoothing))
