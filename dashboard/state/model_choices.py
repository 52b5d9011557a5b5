"""The choices that hold on every page: the selected model and row, and the one set of choices that a model has."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from engine.metrics import Capacity, Costs
from engine.models import Edit
from engine.voting import AVERAGING_RULES, VOTING_RULES

from .data import Upload
from .fields import Choices, Field, Scope
from .settings import Fraction, Share, TreeSettings, one_of

MOST_HAND_EDITS = 1_000
LONGEST_WORD = 40

TypedCells = dict[str, float | str | None]
Word = Annotated[str, Meta(max_length=LONGEST_WORD)]
RuleName = Annotated[str, one_of(VOTING_RULES | AVERAGING_RULES)]


class ModelKind(StrEnum):
    TREE = "tree"
    FOREST = "forest"
    OPENED = "opened"


class HandEdits(Struct, frozen=True, forbid_unknown_fields=True):
    """The splits that a learner forced, in order, and the settings of the tree whose nodes they number."""

    settings: TreeSettings
    edits: Annotated[tuple[Edit, ...], Meta(max_length=MOST_HAND_EDITS)]


class SharedChoices(Choices):
    model_kind: Field[ModelKind] = Field(None, Scope.TABLE, "shared.model_kind", link="model")
    is_presenting: Field[bool] = Field(False, Scope.NONE, "grow.is_presenting", link="present")
    hand_edits: Field[HandEdits | None] = Field(None, Scope.DATA, "shared.hand_edits", is_work=True)
    # The selected row, by its number in the table. Beside a test file, the training file has numbers of its own.
    row_number: Field[int | None] = Field(None, Scope.TABLE, "shared.row_number", link="row_number")
    row_in_training_file: Field[bool] = Field(False, Scope.TABLE, "shared.row_in_training_file")

    # A model file, and the rows to measure it on.
    opened_file: Field[Upload | None] = Field(None, Scope.NONE, "shared.opened_file", is_work=True)
    labelled_file: Field[Upload | None] = Field(None, Scope.OPENED, "shared.labelled_file", is_work=True)
    labelled_target: Field[str | None] = Field(None, Scope.OPENED, "shared.labelled_target", is_work=True)
    unmatched_file: Field[tuple[Upload, str] | None] = Field(None, Scope.OPENED)  # as on the Data page


class ModelChoices(Choices):
    """What is chosen for a model. The visitor's tree and forest share these values."""

    voting: Field[RuleName] = Field(None, Scope.KIND, "model.voting", link="voting")
    class_of_interest: Field[str] = Field(None, Scope.TARGET, "model.class_of_interest", link="positive")
    cutoff: Field[Share | Capacity | Costs | None] = Field(None, Scope.TARGET, "model.cutoff", link="cutoff")
    # A cut-off, and the name of the rows that proposed it.
    cutoff_chosen_on: Field[tuple[float, str] | None] = Field(
        None, Scope.TARGET, "model.cutoff_chosen_on", is_work=True
    )
    coverage: Field[Fraction] = Field(None, Scope.TABLE, "model.coverage", link="coverage")
    typed_row: Field[TypedCells] = Field({}, Scope.TABLE, "model.typed_row", is_work=True)
    tree_index: Field[int | None] = Field(None, Scope.FOREST, "model.tree_index", link="forest_tree")
    rows_name: Field[Word] = Field("", Scope.TABLE, "model.rows_name", is_work=True)
    # By the class of interest, since "left" names only one class. A number's name is under "".
    outcome_names: Field[dict[str, Word]] = Field({}, Scope.TARGET, "model.outcome_names", is_work=True)


class OpenedChoices(ModelChoices, copy_as="opened", scope=Scope.OPENED):
    """The same choices for an opened model. They lapse with its file, and not with the table."""
