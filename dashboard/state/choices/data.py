"""The choices of the Data page."""

from collections.abc import Callable

from ..data import Data, Upload
from ..fields import Choices, Field


class DataChoices(Choices):
    group = "data"

    requested_change: Field[Callable[[], Data] | None] = Field(None, "visit", saved=False)
    n_failures: Field[int] = Field(0, "visit", saved=False)
    refused_upload: Field[Upload | None] = Field(None, saved=False)
