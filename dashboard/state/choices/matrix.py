"""The choices of the Matrix page."""

from dataclasses import dataclass

from ..data import Upload
from ..fields import Choices, Field

Cell = tuple[int, int]


@dataclass(frozen=True)
class TypedCounts:
    """A confusion matrix as it was typed: a row of counts an actual class."""

    classes: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Trail:
    """How far the visitor has gone. `row` is a position among the scored rows, and `ballot` a tree of the forest."""

    cell: Cell | None = None
    row: int | None = None
    ballot: int | None = None
    node: int | None = None


# From Banso D. Wisdom, "Understanding the Confusion Matrix (II)", 2019.
DOG_BREEDS = TypedCounts(("Greyhound", "Mastiff", "Samoyed"), ((250, 25, 18), (21, 320, 24), (22, 12, 180)))


class MatrixChoices(Choices):
    group = "matrix"

    # What is shown in place of the chosen model, if anything.
    source: Field[str | None] = Field(None, "visit", link="matrix", among=("counts", "labels"))
    cells: Field[str] = Field("counts", "visit", link="cells")
    versus: Field[str] = Field("nothing", "visit", link="versus")
    rows: Field[str] = Field("", link="rows")
    tab: Field[str] = Field("", "visit", link="tab")
    class_place: Field[int] = Field(-1, link="class")
    threshold: Field[float] = Field(0.5, link="threshold")
    typed_counts: Field[TypedCounts] = Field(DOG_BREEDS, "visit")
    typed_resets: Field[int] = Field(0, "visit", saved=False)
    labels_file: Field[Upload | None] = Field(None, "visit")
    label_columns: Field[dict[str, str]] = Field({}, "visit")
    file_trail: Field[Trail] = Field(Trail(), "visit", saved=False)
    tree_trails: Field[dict[tuple[int, str], Trail]] = Field({}, "tree", saved=False)
    forest_trails: Field[dict[tuple[int, str], Trail]] = Field({}, "forest", saved=False)
