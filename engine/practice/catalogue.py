"""The kinds of exercise, the exercise that each number stands for, and handouts to print."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..arguments import check_choice, check_whole
from ..reading import load_sample
from .exercise import Exercise
from .matrices import random_matrix_exercise
from .nodes import node_exercise, random_node_exercise
from .variances import random_variance_exercise
from .votes import random_vote_exercise

LAST_EXERCISE = 999_999
MOST_VARIANTS = 200


@dataclass(frozen=True)
class Topic:
    """A kind of exercise: its title, and how to draw one."""

    title: str
    draw: Callable[[np.random.RandomState], Exercise]


TOPICS = {
    "node": Topic("Entropy and gain", random_node_exercise),
    "variance": Topic("Variance", random_variance_exercise),
    "matrix": Topic("Confusion matrix", random_matrix_exercise),
    "vote": Topic("Weighted vote", random_vote_exercise),
}


def make_exercise(topic: str, number: int) -> Exercise:
    """Return the exercise with this number, the same on any computer. Number 0 of "node" is Play Football."""
    check_choice("topic", topic, TOPICS)
    check_whole("An exercise's number", number, 0, LAST_EXERCISE)
    if (topic, number) == ("node", 0):
        return node_exercise(load_sample("play_football").frame)
    # NumPy promises that RandomState's stream will never change, which it does not promise of Generator's.
    return TOPICS[topic].draw(np.random.RandomState(number))


def handout(topic: str, first: int, n_variants: int, *, keys: bool) -> str:
    """Return the questions or the keys as HTML, a page for each exercise from `first`. Only keys give the numbers."""
    check_whole("The number of variants", n_variants, 1, MOST_VARIANTS)
    numbers = [(first + step) % (LAST_EXERCISE + 1) for step in range(n_variants)]
    variants = [(number, make_exercise(topic, number)) for number in numbers]
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.get_template("handout.html.jinja").render(topic=TOPICS[topic], variants=variants, keys=keys)
