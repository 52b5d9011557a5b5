"""All that decides how a tree grows."""

from dataclasses import dataclass

from ..criteria import DEFAULT_CRITERION
from ..encoding import Column
from ..kernels.layout import MOST_FREE_CATEGORIES


@dataclass(frozen=True)
class Override:
    """A decision made by hand at the end of `branch_path`. No column makes a leaf; no threshold, the best."""

    branch_path: tuple[int, ...]
    column: int | None = None
    threshold: float | None = None


@dataclass(frozen=True)
class GrowthParams:
    """With the training rows, this is enough to grow the same tree again, and so to explain any node of it."""

    criterion: str = DEFAULT_CRITERION
    categorical_split: str = "multiway"
    max_depth: int | None = None
    min_samples_leaf: int = 1
    min_gain: float = 0.0
    class_weights: tuple[float, ...] | None = None
    overrides: tuple[Override, ...] = ()
    max_leaves: int | None = None  # where it was "auto", the number that was chosen
    imported_from: str | None = None  # the scikit-learn class that grew it. Such a tree cannot be grown again
    # The rest is for a forest's trees.
    max_bins: int | None = None
    category_penalty: float = 0.0
    n_drawn: int = 0  # columns a node; 0 for all of them, from left to right
    seed: int | None = None  # of the bootstrap sample and the draws; None for every row, once
    shuffled: bool = False  # whether it learned from shuffled labels
    corrects: bool = False  # whether it learned the out-of-bag errors of a regression forest's other trees

    def penalty_for(self, column: Column) -> float:
        """Return the bits that a column is charged for each category at a node beyond two."""
        return self.category_penalty if len(column.categories) > MOST_FREE_CATEGORIES else 0.0
