"""A training DataFrame's text, read by a file's rules. A pandas category is always taken as it is."""

import warnings

import numpy as np
import pandas as pd

from ..reading import FEWEST_ROWS_TO_LEAVE_OUT, is_plain_text, kind_of, read_frame
from ..wording import quoted
from .column import CategoryColumn
from .float32 import with_decimals
from .schema import Schema, learn_column, plain_numbers


def learn_frame(frame: pd.DataFrame, leaves_out: bool = True) -> tuple[pd.DataFrame, Schema]:
    """Return the table with its text read as numbers or dates where it is so, and the schema to learn it under.

    If it `leaves_out`, a column that a file would start without, such as an identifier, keeps only its position.
    """
    given = with_decimals(frame)
    frame, dtypes = given.copy(deep=False), given.dtypes.tolist()
    for index, dtype in enumerate(dtypes):
        if isinstance(dtype, pd.StringDtype):  # a fit reads each column several times, and hashing text is slow
            frame.isetitem(index, pd.Categorical(given.iloc[:, index]))
    schema = Schema.learn(frame)
    indices = [
        index
        for index in np.flatnonzero(~plain_numbers(frame)).tolist()
        if isinstance(column := schema.columns[index], CategoryColumn)
        and not isinstance(dtypes[index], pd.CategoricalDtype)
        and not is_plain_text(column.categories, len(frame))
    ]
    if not indices:
        return frame, schema
    table = read_frame(given.iloc[:, indices].set_axis([schema.columns[index].name for index in indices], axis=1))
    columns = list(schema.columns)
    for index, (name, values) in zip(indices, table.frame.items(), strict=True):
        if kind_of(values) == "categorical":
            if not leaves_out or name not in table.left_out or len(frame) < FEWEST_ROWS_TO_LEAVE_OUT:
                continue
            advice = 'To learn its values as they are, convert it with astype("category").'
            warnings.warn(f"{quoted(name)} is left out ({table.left_out[name]}). {advice}", stacklevel=3)
            values = pd.Series(pd.Categorical.from_codes(np.full(len(frame), -1), []))
        frame.isetitem(index, values.array)
        columns[index] = learn_column(name, values)
    return frame, Schema(tuple(columns), schema.named).reading_like(table.settings, marks_missing=False)
