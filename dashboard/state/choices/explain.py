"""The choices of the Explain page."""

from ..fields import Choices


class ExplainChoices(Choices):
    group = "explain"
