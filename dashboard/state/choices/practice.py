"""The choices of the practice exercises."""

from ..fields import Choices


class PracticeChoices(Choices):
    group = "practice"
