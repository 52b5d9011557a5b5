"""Cut numeric columns into bins. In every array a row stands for one column of the table."""

import numpy as np

from ..arrays import Array
from .jit import i64, kernel, pick, step, u64
from .layout import NARROW_CODES


@step
def _quantile_bins(ordered: Array, max_bins: int, lows: Array, highs: Array) -> int:
    count = start = i64(0)
    for quantile in range(1, max_bins + 1):
        end = quantile * len(ordered) // max_bins
        if end > start:
            lows[count], highs[count] = ordered[start], ordered[end - 1]
            while end < len(ordered) and ordered[end] == highs[count]:
                end += 1
            count, start = count + 1, end
    return count


@kernel
def find_bins(ordered: Array, max_bins: int, lows: Array, highs: Array, n_bins: Array) -> None:
    """Give each distinct value a bin, or each quantile where there are more than `max_bins`. NaN is sorted last."""
    for column in range(len(ordered)):
        n_present, count = ordered.shape[1], i64(0)
        while n_present and np.isnan(ordered[column, n_present - 1]):
            n_present -= 1
        for i in range(n_present):
            if i + 1 == n_present or ordered[column, i] != ordered[column, i + 1]:
                if count == max_bins:
                    count = _quantile_bins(ordered[column, :n_present], max_bins, lows[column], highs[column])
                    break
                lows[column, count] = highs[column, count] = ordered[column, i]
                count += 1
        n_bins[column] = count


@kernel
def find_narrow_codes(numbers: Array, highs: Array, n_bins: Array, codes: Array) -> None:
    """Code each number by its bin, or `n_bins` if it is missing. `highs` has 256 a column, NaN past the last."""
    for column in range(len(numbers)):
        for row in range(numbers.shape[1]):
            number, code = numbers[column, row], i64(0)
            for bit in range(1, 9):
                half = NARROW_CODES >> bit
                code = pick(highs[column, u64(code + half - 1)] < number, code + half, code)
            codes[column, row] = pick(np.isnan(number), n_bins[column], code)
