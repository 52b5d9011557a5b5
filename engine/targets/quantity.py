"""A numeric target."""

import math
import re
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..criteria import NUMBER_CRITERIA, VARIANCE, Criterion, Impurity
from ..errors import InputError
from ..kernels.layout import CORRECTION_SUM, CORRECTION_WEIGHT, N_TOTALS, SQUARES, SUM, WEIGHT
from ..metrics import mean_with_interval
from ..reading import affixes_of, with_unit
from ..voting import AVERAGING_RULES, EQUAL, VotingRule
from ..wording import MISSING, quoted
from .y_checks import as_column, refuse_gaps

LARGEST = 1e100  # squared errors of such numbers can still be added up
DEFAULT_COVERAGE = 0.9
MOST_DECIMALS = 12  # a target that needs more is written with exponents
N_STRATA = 10


@dataclass(frozen=True)
class Quantity:
    """A numeric target. Outputs are rows by one estimate, and an answer is that held within `low` to `high`.

    What it has in common with `Classes` is described there.
    """

    kind: ClassVar[Literal["number"]] = "number"
    rules: ClassVar[dict[str, VotingRule]] = AVERAGING_RULES
    criteria: ClassVar[dict[str, Criterion]] = NUMBER_CRITERIA
    n_totals: ClassVar[int] = N_TOTALS
    noun: ClassVar[str] = "value"
    impurity: ClassVar[Impurity] = VARIANCE
    tree_rule: ClassVar[VotingRule] = EQUAL
    tree_scores: ClassVar[tuple[str, ...]] = ("error",)
    label_type: ClassVar[type] = np.float64
    score_sign: ClassVar[int] = -1
    lever_sign: ClassVar[int] = 1
    output_labels: ClassVar[list[str]] = ["estimate"]
    summary: ClassVar[str] = "a number"
    # A number has no categories, bands or class of interest, and so no cut-off.
    known: ClassVar[None] = None
    cuts: ClassVar[None] = None
    positive: ClassVar[None] = None
    cutoff: ClassVar[None] = None
    cutoff_option: ClassVar[None] = None

    low: float  # of the training rows, as the next two are
    high: float
    mean: float
    decimals: int = 2  # enough to show three digits of the usual difference between two rows
    name: str | None = None  # of the table's column
    prefix: str = ""  # such as "$"
    suffix: str = ""  # such as " kg", or "%", with which 0.45 is written 45%
    coverage: float = DEFAULT_COVERAGE  # the share of new rows that their ranges are to hold

    @classmethod
    def learn(cls, y: Any, n_rows: int | None) -> tuple[Self, Array]:
        """Return the target of some training values, and those values as floats."""
        values = _numbers(y, n_rows)
        return cls.of(values), values

    @classmethod
    def of(cls, values: Array, weights: Array | None = None) -> Self:
        """Return the target of some floats. Rows of no weight are as good as absent."""
        if weights is not None:
            values, weights = values[weights > 0], weights[weights > 0]
        low, first, third, high = np.quantile(values, [0, 0.25, 0.75, 1]).tolist()
        usual = (third - first) or float(values.std()) or abs(high) or 1.0
        mean = low + float(np.average(values - low, weights=weights))
        return cls(low, high, min(mean, high), max(0, 2 - math.floor(math.log10(usual))))

    def __len__(self) -> int:
        return 1

    @property
    def as_learned(self) -> "Quantity":
        """The target as its trees know it: with its name and unit, but nothing chosen."""
        return replace(self, coverage=DEFAULT_COVERAGE)

    def of_column(self, name: str | None, unit: str | None, cuts: tuple[float, ...] | None = None) -> Self:
        prefix, suffix = affixes_of(unit)
        return replace(self, name=name, prefix=prefix, suffix=suffix)

    def with_choices_of(self, other: Any) -> Self:
        return self.with_coverage(other.coverage)

    def with_cutoff_option(self, option: None) -> Self:
        return self

    @property
    def span(self) -> float:
        return self.high - self.low or 1.0

    def encode(self, y: Any, n_rows: int) -> Array:
        return _numbers(y, n_rows)

    def encode_scored(self, y: Any, n_rows: int) -> Array:
        """`encode`, for rows that a model is to be measured on."""
        if not n_rows:
            raise InputError("There are no rows to score.")
        return self.encode(y, n_rows)

    def is_known(self, actual: Array) -> Array:
        return np.ones(len(actual), dtype=bool)

    def decode(self, answers: Array) -> Array:
        return answers

    def strata(self, actual: Array) -> Array:
        """Return each row's tenth by size, by which rows are shared out evenly among folds. Equal values share one."""
        tenths = np.searchsorted(np.sort(actual), actual) * N_STRATA // max(len(actual), 1)
        return np.asarray(np.unique(tenths, return_inverse=True)[1])

    def with_coverage(self, coverage: Any) -> Self:
        if isinstance(coverage, bool) or not isinstance(coverage, Real) or not 0 < float(coverage) < 1:
            raise InputError(f"coverage must be above 0 and below 1, such as 0.9, not {coverage!r}.")
        return replace(self, coverage=float(coverage))

    # From totals to answers

    def parts(self, totals: Array) -> tuple[Array, Array]:
        """Return each row's weighted mean of the first forest's trees, NaN if none answered, and its correction."""
        weights = totals[..., CORRECTION_WEIGHT]
        with np.errstate(invalid="ignore"):
            return totals[..., SUM] / totals[..., WEIGHT], totals[..., CORRECTION_SUM] / np.where(weights, weights, 1)

    def spreads(self, totals: Array) -> Array:
        """Return the standard deviation of the trees' answers to each row, from the totals of a spread."""
        counts = np.maximum(totals[..., WEIGHT], 1)
        squares = totals[..., SQUARES] - totals[..., SUM] ** 2 / counts
        rounding = 2 * np.finfo(float).eps * counts * totals[..., SQUARES]  # all that is left where the trees agree
        squares = np.where(squares > rounding, squares, 0)
        return np.asarray(np.sqrt(squares / np.maximum(counts - 1, 1)))

    def outputs(self, totals: Array) -> Array:
        """Return rows by one estimate, not yet held. Outputs themselves are returned as they are."""
        return totals if totals.shape[-1] == 1 else np.asarray(np.add(*self.parts(totals))[..., None])

    def answer(self, totals: Array) -> Array:
        """Return each row's estimate, from totals or outputs."""
        return np.asarray(np.clip(self.outputs(totals)[..., 0], self.low, self.high))

    def shown_outputs(self, totals: Array) -> Array:
        return self.answer(totals)[:, None]

    def leads(self, totals: Array) -> Array:
        """An estimate has no winner, so every lead is 0."""
        return np.zeros(len(totals), dtype=int)

    # Losses

    def misses(self, outputs: Array, actual: Array) -> Array:
        """Return each row's absolute error."""
        return np.asarray(np.abs(self.answer(outputs) - actual))

    def losses(self, outputs: Array, actual: Array) -> Array:
        """Return each row's squared error."""
        return self.misses(outputs, actual) ** 2

    def observed(self, actual: Array, index: int, groups: Array | None) -> tuple[float, float, float]:
        return mean_with_interval(actual, groups)

    # A single tree's score

    def score_terms(self, answers: Array | float, actual: Array) -> Array:
        return np.asarray((answers - actual) ** 2)

    def score(self, mean_term: Any) -> Any:
        """Return the RMSE."""
        return np.sqrt(mean_term)

    def baseline_answer(self, actual: Array) -> float:
        return self.mean

    # For a reader

    @property
    def places(self) -> int:
        """The decimal places of a value that `text` keeps. Terms that are rounded to them add up as printed."""
        if self.suffix == "%":
            return max(self.decimals, 2)
        return 2 if self.prefix and self.decimals == 1 else self.decimals  # money has cents, or none

    def text(self, value: float, signed: bool = False) -> str:
        """Return a value or a difference for a reader, as in "$14,250" or "+2.5%"."""
        if math.isnan(value):
            return MISSING
        size, decimals = (100 * abs(value), self.places - 2) if self.suffix == "%" else (abs(value), self.places)
        digits = f"{size:.4g}" if decimals > MOST_DECIMALS or size >= 1e16 else f"{size:,.{decimals}f}"
        sign = "" if not digits.strip("0.") else "\N{MINUS SIGN}" if value < 0 else "+" if signed else ""
        return f"{sign}{self.prefix}{digits}{self.suffix}"

    def answer_text(self, answer: Any) -> str:
        """Return `text` without decimals that are all zero, as `$70` or `$46.67`."""
        return re.sub(r"\.0+(?!\d)", "", self.text(answer), count=1)

    def label_text(self, label: Any) -> str:
        return with_unit(float(label), self.prefix or self.suffix.strip() or None)

    def score_text(self, score: float) -> str:
        return self.answer_text(score)


def _numbers(y: Any, n_rows: int | None) -> Array:
    column = pd.Series(as_column(y, n_rows, "number"), copy=False)
    if column.dtype.kind == "c":
        raise InputError("Complex data not supported: the target holds complex numbers.")
    if column.dtype.kind in "mM":
        raise InputError("The target holds dates or durations: make it a number, such as a count of days.")
    refuse_gaps(column.isna())
    numbers = column if column.dtype.kind in "biuf" else pd.to_numeric(column.astype(object), errors="coerce")
    if (is_text := numbers.isna()).any():
        raise InputError(
            f"The target must be a number, and {is_text.sum():,} of {len(column):,} rows have text such as "
            f"{quoted(column[is_text].iloc[0])}. read_table reads amounts such as $1,200; classes need a classifier."
        )
    values = np.array(numbers, dtype=np.float64)
    if n_huge := np.count_nonzero(np.abs(values) > LARGEST):
        raise InputError(
            f"The target is infinite, or beyond {LARGEST:g}, in {n_huge:,} of {len(values):,} rows: leave them out."
        )
    return values
