"""Some rows of a ranked list as a person reads them, on the page and in the report."""

import pandas as pd

from ..arrays import Array
from ..scoring import Batch
from ..threads import Progress
from .reasons import top_reasons

USUAL_REASONS = 3


def batch_reasons(
    batch: Batch, positions: Array, index: int | None, progress: Progress | None = None, most: int | None = None
) -> pd.DataFrame:
    """Return the `top_reasons` of some of a batch's rows, by their positions."""
    predictor, voters = batch.predictor, batch.voters_at(positions)
    n_reasons = most or min(USUAL_REASONS, len(predictor.schema.columns))
    return top_reasons(predictor, batch.X.iloc[positions], n_reasons, index, progress, voters).set_axis(positions)
