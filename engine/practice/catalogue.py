"""The kinds of exercise, and the exercise that each number stands for."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..checks import check_choice, check_whole
from ..reading import load_sample
from .exercise import Exercise
from .matrices import random_matrix_exercise
from .nodes import node_exercise, random_node_exercise
from .votes import random_vote_exercise

LAST_EXERCISE = 999_999


@dataclass(frozen=True)
class Topic:
    """A kind of exercise: its title, and how to draw one."""

    title: str
    draw: Callable[[np.random.RandomState], Exercise]


TOPICS = {
    "node": Topic("Entropy and gain", random_node_exercise),
    "matrix": Topic("Confusion matrix", random_matrix_exercise),
    "vote": Topic("Weighted vote", random_vote_exercise),
}


def make_exercise(topic: str, number: int) -> Exercise:
    """The same exercise for the same number, on any computer. Number 0 of "node" is Play Football."""
    check_choice("topic", topic, TOPICS)
    check_whole("An exercise's number", number, 0, LAST_EXERCISE)
    if (topic, number) == ("node", 0):
        return node_exercise(load_sample("play_football").frame)
    # NumPy promises that RandomState's stream will never change, which it does not promise of Generator's.
    return TOPICS[topic].draw(np.random.RandomState(number))
