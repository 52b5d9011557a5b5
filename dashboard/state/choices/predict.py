"""The choices of the Predict page."""

from ..data import Upload
from ..fields import Choices, Field


class PredictChoices(Choices):
    group = "predict"

    task: Field[str] = Field("row", "visit", link="task")
    starting_row: Field[int] = Field(1)
    typed: Field[dict[bool, tuple[str, dict[int, float | str | None]]]] = Field({}, saved=False)
    added_fields: Field[list[int]] = Field([], "model", saved=False)
    ballot: Field[int | None] = Field(None, "model", saved=False)
    file_to_score: Field[Upload | None] = Field(None, "visit")
