"""Seeded exercises, their marking, and handouts of them."""

from .catalogue import LAST_EXERCISE, MOST_VARIANTS, TOPICS, handout, make_exercise
from .exercise import Exercise, Part, Question
from .marking import Feedback, mark
