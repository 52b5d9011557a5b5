"""From a file to a `Table`."""

from pathlib import Path
from typing import IO

import pandas as pd

from ..errors import InputError
from .table import Layout, Table


def read_table(source: str | Path | IO, *, separator: str | None = None, name: str | None = None) -> Table:
    try:
        frame = pd.read_csv(source, sep=separator or ",")
    except ValueError as error:
        raise InputError("The file is not a table.") from error
    text = frame.select_dtypes(exclude="number").columns
    frame[text] = frame[text].astype("str").astype("category")
    return Table(frame, name=name or Path(str(getattr(source, "name", source))).name, layout=Layout(separator or ","))
