"""Finding rows by their identifier or their number."""

import numpy as np
import pandas as pd


def search_rows(sought: str, numbers: np.ndarray, identifiers: pd.Series | None) -> np.ndarray:
    """How well each row fits: 0 for not at all.

    From the best down: its identifier is the text; is the text in another case; its number is; its identifier holds it.
    """
    sought, fit = sought.strip(), np.zeros(len(numbers), np.int8)
    if (digits := sought.replace(",", "")).isdecimal() and len(digits) < 16:
        fit[numbers == int(digits)] = 2
    if identifiers is not None:
        folded = identifiers.str.lower()
        fit = np.maximum(fit, folded.str.contains(sought.lower(), regex=False).to_numpy(bool))
        fit[(folded == sought.lower()).to_numpy(bool)] = 3
        fit[(identifiers == sought).to_numpy(bool)] = 4
    return fit
