"""The choices of the Matrix page."""

from collections.abc import Hashable
from dataclasses import dataclass

from engine.metrics import ConfusionMatrix

from ..data import Upload
from ..fields import Choices, Field
from ..settings import Between

COUNTS, LABELS = "counts", "labels"
LEAST_COST, MOST_COST, MOST_ROWS = 0.01, 1e9, 10**9


@dataclass(frozen=True)
class TypedCounts:
    """A confusion matrix that was typed in: a row of counts an actual class."""

    classes: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]

    def __post_init__(self) -> None:
        ConfusionMatrix.from_counts(self.counts, self.classes)  # so that a project file cannot hold other counts


@dataclass(frozen=True)
class Trail:
    """How far the visitor has gone from a matrix towards the cause of an answer.

    `side` is 1 for the second model of a comparison, `row` a position among the rows, and `ballot` a tree of a forest.
    """

    side: int = 0
    cell: tuple[int, int] | None = None
    row: int | None = None
    ballot: int | None = None
    node: int | None = None


# From Banso D. Wisdom, "Understanding the Confusion Matrix (II)", 2019.
DOG_BREEDS = TypedCounts(("Greyhound", "Mastiff", "Samoyed"), ((250, 25, 18), (21, 320, 24), (22, 12, 180)))


class MatrixChoices(Choices):
    group = "matrix"

    # What is shown in place of the chosen model, if anything.
    source: Field[str | None] = Field(None, "table", link="matrix", among=(COUNTS, LABELS))
    cells: Field[str] = Field("counts", "visit", link="cells")
    versus: Field[str] = Field("nothing", "visit", link="versus")
    rows: Field[str] = Field("", link="rows")
    tab: Field[str] = Field("", "visit", link="tab")
    # The class on show, where that cannot be the class of interest.
    class_place: Field[int] = Field(-1, link=("shown_class", "class"))
    # The trail, after the view in which it was opened.
    trail: Field[tuple[Hashable, Trail]] = Field((None, Trail()), "model", saved=False)

    cutoff_method: Field[str] = Field("slider", "visit", link="set_by")
    cutoff_chosen_on: Field[tuple[float, str] | None] = Field(None, "target")  # a cut-off, and the name of the rows
    capacity: Field[int] = Field(0, "table", link="act_on", among=Between(int, 1, MOST_ROWS))
    capacity_out_of: Field[int] = Field(0, "table", link="out_of", among=Between(int, 1, MOST_ROWS))
    miss_cost: Field[float] = Field(5.0, "target", link="miss", among=Between(float, LEAST_COST, MOST_COST))
    alarm_cost: Field[float] = Field(1.0, "target", link="false_alarm", among=Between(float, LEAST_COST, MOST_COST))

    typed_counts: Field[TypedCounts] = Field(DOG_BREEDS, "visit")
    typed_entries: Field[list[list[str]] | None] = Field(None, "visit", saved=False)  # as they stand, typos and all
    replaced_counts: Field[TypedCounts | None] = Field(None, "visit", saved=False)
    typed_resets: Field[int] = Field(0, "visit", saved=False)
    labels_file: Field[Upload | None] = Field(None, "visit")
    label_columns: Field[dict[str, str]] = Field({}, "visit")
