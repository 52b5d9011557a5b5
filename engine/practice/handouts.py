"""Many variants of an exercise, to print: the questions in one file and the keys in another."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..checks import check_whole
from .catalogue import LAST_EXERCISE, TOPICS, make_exercise

MOST_VARIANTS = 200


def handout(topic: str, first: int, n_variants: int, *, keys: bool) -> str:
    """HTML with a page for each of the exercises numbered from `first`. Only the keys give those numbers."""
    check_whole("The number of variants", n_variants, 1, MOST_VARIANTS)
    numbers = [(first + step) % (LAST_EXERCISE + 1) for step in range(n_variants)]
    variants = [(number, make_exercise(topic, number)) for number in numbers]
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.get_template("handout.html.jinja").render(topic=TOPICS[topic], variants=variants, keys=keys)
