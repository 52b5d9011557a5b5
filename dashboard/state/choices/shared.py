"""The choices that hold on every page."""

from dataclasses import dataclass

from engine.trees import Edit
from engine.voting import VOTING_RULES

from ..data import Upload
from ..fields import Choices, Field
from ..settings import Between, TreeSettings

TREE, FOREST, OPENED = "tree", "forest", "opened"
SHARES = Between(float, 0, 1, (None,))


@dataclass(frozen=True)
class HandEdits:
    """The splits that a learner forced, in order, and the settings of the tree whose nodes they number."""

    settings: TreeSettings
    edits: tuple[Edit, ...]


class SharedChoices(Choices):
    """Where a default is None, the workspace's property of the same name works one out."""

    group = "shared"

    model_kind: Field[str | None] = Field(None, "table", link=("model", "matrix"), among=(TREE, FOREST, OPENED))
    voting: Field[str | None] = Field(None, "visit", link="voting", among=VOTING_RULES)
    class_of_interest: Field[str | None] = Field(None, "target", link="positive")
    cutoff: Field[float | None] = Field(None, "target", link="cutoff", among=SHARES)
    hand_edits: Field[HandEdits | None] = Field(None, "data")
    shown_index: Field[int | None] = Field(None, "forest", link="forest_tree")

    # The row under study, by its number in the table, and the cells typed over it, by column.
    row_number: Field[int | None] = Field(None, "table", link="row_number")
    row_in_training_file: Field[bool] = Field(False, "table")  # beside a test file, which has numbers of its own
    typed_row: Field[dict[str, float | str | None]] = Field({}, "table")

    # A model from a file has its own rule, class, cut-off, typed row and rows to be measured on.
    opened_file: Field[Upload | None] = Field(None, "visit")
    opened_voting: Field[str | None] = Field(None, "opened", among=VOTING_RULES)
    opened_class_of_interest: Field[str | None] = Field(None, "opened")
    opened_cutoff: Field[float | None] = Field(-1.0, "opened", among=SHARES)  # the default stands for "as in its file"
    opened_typed_row: Field[dict[str, float | str | None]] = Field({}, "opened")
    opened_tree: Field[int] = Field(0, "opened")
    labelled_file: Field[Upload | None] = Field(None, "opened")
    unmatched_file: Field[tuple[Upload, str] | None] = Field(None, "opened", saved=False)  # as on the Data page
    labelled_target: Field[str | None] = Field(None, "opened")
