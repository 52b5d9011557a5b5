"""The choices of the Data page."""

from collections.abc import Callable
from typing import Any

from ..data import Data, Upload
from ..fields import Choices, Field


class DataChoices(Choices):
    group = "data"

    waiting_changes: Field[tuple[Callable[[Data], Data], ...]] = Field((), "visit", saved=False)
    # Part of the column table's key, since the table must forget an edit that was refused.
    n_failures: Field[int] = Field(0, "visit", saved=False)
    # The last file that could not be used. Other reading options may yet open it.
    refused_upload: Field[Upload | None] = Field(None, saved=False)
    # A test file whose columns are yet to be matched, and the sentence that says which.
    unmatched_test_file: Field[tuple[Upload, str] | None] = Field(None, saved=False)
    measure_every_gain: Field[bool] = Field(False, "table", saved=False)
    # The column table's figures, with what they were measured on. Unlike a cache, it outlasts a tick in Use.
    overview: Field[tuple[Any, Any]] = Field((None, None), "target", saved=False)
