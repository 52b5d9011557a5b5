"""A model's confusion matrix on labelled rows, and the rows from which its cut-off may be chosen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import InputError
from ..metrics import ConfusionMatrix, Curves, curves
from ..models import Predictor
from ..preparation import Role, Rows


def matrix_of(predictor: Predictor, rows: Rows) -> ConfusionMatrix:
    """Classes that the model never saw come last."""
    classes = dict.fromkeys([*pd.Series(predictor.classes.labels).tolist(), *rows.y.unique().tolist()])
    return ConfusionMatrix.from_labels(rows.y, predictor.predict(rows.X), classes)


def cutoff_curves(predictor: Predictor, parts: Sequence[Rows], positive: int) -> tuple[Role, Curves]:
    """Return the rows from which to propose a cut-off for a class, and their curves.

    `parts` are the model's labelled rows. Validation rows serve best, then a forest's out-of-bag rows. Test rows never
    do, since they would then flatter the model, and nor do out-of-bag rows under a split by time.
    """
    if predictor.model.learned_all_rows and parts[0].name is not Role.LABELLED:
        raise InputError("This model learned from all the rows, so choose the cut-off on the held-out model.")
    by_role = {rows.name: rows for rows in parts}
    rows = by_role.get(Role.VALIDATION) or by_role.get(Role.TRAINING) or by_role[Role.LABELLED]
    is_out_of_bag = rows.name is Role.TRAINING and predictor.model.is_forest
    if is_out_of_bag and not predictor.model.split.has_fair_bags:
        raise InputError("Under a split by time a cut-off is chosen on validation rows: raise their share above 0.")
    shares = (predictor.out_of_bag_outputs(rows.X) if is_out_of_bag else predictor.outputs(rows.X))[:, positive]
    is_scored, is_positive = ~np.isnan(shares), predictor.target.encode(rows.y, len(shares)) == positive
    if not is_scored.any():
        raise InputError("Every row is in every tree's bag, so none can propose a cut-off: grow more trees.")
    return Role.OUT_OF_BAG if is_out_of_bag else rows.name, curves(is_positive[is_scored], shares[is_scored])
