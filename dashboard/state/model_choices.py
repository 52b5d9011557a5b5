"""The choices that hold on every page: the selected model and row, and the one set of choices that a model has."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

from msgspec import Meta, Struct

from engine.metrics import Capacity, Costs
from engine.models import Edit
from engine.rendering import WORDS, Words
from engine.voting import VOTING_RULES

from .choice import Choice
from .data import Upload
from .fields import Choices, Field, Scope
from .settings import Share, TreeSettings, one_of

MOST_HAND_EDITS = 1_000
LONGEST_WORD = 40

TypedCells = dict[str, float | str | None]
Word = Annotated[str, Meta(max_length=LONGEST_WORD)]
RuleName = Annotated[str, one_of(VOTING_RULES)]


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
    typed_row: Field[TypedCells] = Field({}, Scope.TABLE, "model.typed_row", is_work=True)
    tree_index: Field[int | None] = Field(None, Scope.FOREST, "model.tree_index", link="forest_tree")
    rows_name: Field[Word] = Field("", Scope.TABLE, "model.rows_name", is_work=True)
    # By the class of interest, since "left" names only one class. A number's name is under "".
    outcome_names: Field[dict[str, Word]] = Field({}, Scope.TARGET, "model.outcome_names", is_work=True)


class OpenedChoices(ModelChoices, copy_as="opened", scope=Scope.OPENED):
    """The same choices for an opened model. They lapse with its file, and not with the table."""


@dataclass(frozen=True)
class ModelControls:
    """One model's choices, each with the default and the options that the model gives it.

    cutoff: the share from which the model answers the class of interest, or the policy from which that share is
        derived. None lets the greatest share win.
    typed_row: the cells typed over the selected row, by column.
    tree_index: which of the forest's trees the stepper and the viewer show. None is the single tree.
    rows_name, outcome_name: the user's own words for the rows, and for the class of interest or the number.
    """

    voting: Choice[str]
    class_of_interest: Choice[Any]
    cutoff: Choice[float | Capacity | Costs | None]
    cutoff_chosen_on: Choice[tuple[float, str] | None]
    typed_row: Choice[TypedCells]
    tree_index: Choice[int | None]
    rows_name: Choice[str]
    outcome_names: Choice[dict[str, str]]

    @property
    def outcome_name(self) -> Choice[str]:
        label = self.class_of_interest.value
        return self.outcome_names.at("" if label is None else str(label), "")

    @property
    def words(self) -> Words:
        return WORDS["classes"].with_names(self.rows_name.value, self.outcome_name.value)
