"""The choices of the Forest page."""

from ..fields import Choices, Field

# From Baines, Chung and Raval, "Random Forest Classification Algorithm", University of Leicester, 2020.
TEN_TREES = tuple(zip((75.0, 85.0, 46.0, 39.0, 90.0, 28.0, 65.0, 60.0, 18.0, 87.0), "ABABABBBBA", strict=True))
REPEATS = 1, 3, 5, 10  # of cross-validation

# Each imagined tree's accuracy, in per cent, and its vote.
ImaginedTrees = tuple[tuple[float, str], ...]


class ForestChoices(Choices):
    group = "forest"

    tab: Field[str] = Field("", "visit", link="panel")
    voted_row: Field[int] = Field(-1, "forest", link="voted_row")
    voted_tree: Field[int | None] = Field(None, "forest", saved=False)
    rows_typed: Field[int] = Field(0, "visit", saved=False)
    tried_smoothing: Field[float | None] = Field(None, "forest", saved=False)
    map_across: Field[str | None] = Field(None, "table", link="forest_across")
    map_up: Field[str | None] = Field(None, "table", link="forest_up")
    repeats: Field[int] = Field(3, "visit", among=REPEATS)
    cross_validated: Field[int] = Field(0, "weights", saved=False)
    sandbox: Field[ImaginedTrees] = Field(TEN_TREES, "visit")
    sandbox_first: Field[ImaginedTrees] = Field(TEN_TREES, "visit", saved=False)
    sandbox_edition: Field[int] = Field(0, "visit", saved=False)
