"""The choices of the Predict page."""

from ..data import Upload
from ..fields import Choices, Field

RANKED, ONE_ROW, EXPORT = "file", "row", "export"
FILE_ROWS, SCORED_ROWS, UNLABELLED_ROWS = "file", "scored", "unlabelled"


class PredictChoices(Choices):
    group = "predict"

    # None leaves it to the data: an upload starts on its ranked rows, and a sample on one row.
    task: Field[str | None] = Field(None, "visit", link="task", among=(RANKED, ONE_ROW, EXPORT))

    added_fields: Field[tuple[str, ...]] = Field((), "table")
    ballot: Field[int | None] = Field(None, "model", saved=False)

    file_to_score: Field[Upload | None] = Field(None, "visit")
    refused_file: Field[Upload | None] = Field(None, "visit", saved=False)
    source: Field[str] = Field(SCORED_ROWS, "table", among=(FILE_ROWS, SCORED_ROWS, UNLABELLED_ROWS))
    row_in_file: Field[int | None] = Field(None, "table")  # the row under study, while `shared.row_number` is None
    search: Field[str] = Field("", "visit", saved=False)
    page: Field[int] = Field(1, "model", saved=False)

    with_rank: Field[bool] = Field(False, "visit")
    with_reasons: Field[bool] = Field(False, "model", saved=False)  # it lapses, since it starts long work
