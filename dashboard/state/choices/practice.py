"""The choices of the practice exercises."""

from engine.practice import LAST_EXERCISE, MOST_VARIANTS, TOPICS

from ..fields import Choices, Field
from ..settings import Between


class PracticeChoices(Choices):
    group = "practice"

    topic: Field[str] = Field("node", "visit", link="practice", among=TOPICS)
    exercise: Field[int] = Field(0, "visit", link="exercise", among=Between(int, 0, LAST_EXERCISE))
    parts: Field[dict[int, int]] = Field({}, "visit", saved=False)  # the part on show, by exercise
    answers: Field[dict[str, dict[str, str]]] = Field({}, "visit")  # by part, and then by question
    n_variants: Field[int] = Field(10, "visit", among=Between(int, 1, MOST_VARIANTS))
