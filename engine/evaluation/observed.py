"""What really happened to the rows that have each value of a column, to set beside what a model expects of it."""

from typing import Any

import numpy as np
import pandas as pd

from ..explaining import common_categories
from ..models import Predictor
from ..wording import category_text
from .groups import N_BANDS, group_rows


def observed(predictor: Predictor, X: Any, y: Any, column: str, index: int, n_bands: int = N_BANDS) -> pd.DataFrame:
    """Return a row for each common category, or each band of numbers or dates, indexed by its name.

    `mean` is the rate of the class at `index`, or the mean of a numeric target, and `low` to `high` its 95% interval.
    `value` is the category, or the band's median. Rows with no value in the column are left out.
    """
    schema, target, position = predictor.schema, predictor.target, predictor.schema.index(column)
    described, given = schema.columns[position], predictor.select(X).iloc[:, position]
    cells, actual = described.read(given), target.encode_scored(y, len(given))
    if described.numeric:
        cells, actual = cells[~np.isnan(cells)], actual[~np.isnan(cells)]
        bands = group_rows(pd.Series(described.values(cells), name=described.name), schema.reading, n_bands)
        names, members = bands.names, list(map(bands.rows_in, range(len(bands.names))))
        values = described.values(np.array([np.quantile(cells[rows], 0.5, method="lower") for rows in members]))
    else:
        counts = common_categories(described, given)
        values = counts.index[counts > 0].to_numpy(object)
        names = list(map(category_text, values))
        members = [np.flatnonzero(cells == described.categories.index(each)) for each in values]
    figures = [(len(rows), *target.observed(actual[rows], index)) for rows in members]
    table = pd.DataFrame(figures, pd.Index(names, name=described.name), ["n_rows", "mean", "low", "high"])
    return table.assign(value=values)
