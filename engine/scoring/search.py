"""Finding a table's rows by their number, or by any column that identifies them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..reading import Table

LONGEST_NUMBER = 15


@dataclass(frozen=True, eq=False)
class RowSearch:
    """A table's identifiers by column, as its file writes them and in lower case."""

    n_rows: int
    texts: dict[str, pd.Series]
    folded: dict[str, pd.Series]

    @classmethod
    def of(cls, table: Table) -> Self:
        texts = {name: table.written(name) for name in table.identifying_columns}
        return cls(len(table.frame), texts, {name: column.str.lower() for name, column in texts.items()})

    def find(self, sought: str) -> pd.DataFrame:
        """Return the rows that fit, by their numbers: the `column` that fits, and whether it `is_whole`.

        Whole identifiers come first, in any case; then the row of that number, with no column; then
        identifiers that hold the text.
        """
        sought = sought.strip().lower()
        found = [self._rows(name, column == sought, True) for name, column in self.folded.items()]
        digits = sought.replace(",", "")
        is_number = digits.isdecimal() and len(digits) <= LONGEST_NUMBER and 1 <= int(digits) <= self.n_rows
        numbers = pd.Index([int(digits)] if is_number else [], dtype=np.int64)
        found.append(pd.DataFrame({"column": "", "is_whole": True}, numbers))
        found += [self._rows(name, each.str.contains(sought, regex=False), False) for name, each in self.folded.items()]
        rows = pd.concat(found)
        return rows[~rows.index.duplicated()]

    @staticmethod
    def _rows(name: str, fits: pd.Series, is_whole: bool) -> pd.DataFrame:
        return pd.DataFrame({"column": name, "is_whole": is_whole}, np.flatnonzero(fits.to_numpy(bool)) + 1)
