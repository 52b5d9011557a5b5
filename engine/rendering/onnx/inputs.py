"""From a table's columns to the matrix of features that the trees test, as `Schema.read` does it."""

import math

from ...encoding import Column, DateColumn, Schema, spellings
from ...encoding.dates import UNITS
from .graph import ML, Graph, Value

# ONNX has no missing text, and onnxruntime makes these words of Python's missing values.
PRINTED_GAPS = ("nan", "None", "<NA>")
DAYS_FROM_MARCH_0000 = 719_468  # to 1970-01-01
DAYS_IN_400_YEARS = 146_097


def feature_matrix(graph: Graph, schema: Schema) -> Value:
    """Add an input for each column. Return rows by features: numbers with NaN for the missing, and category codes."""
    own, derived = [], []
    for column in schema.columns:
        if isinstance(column, DateColumn):
            seconds = _finite(graph.input(column.name, float, "Seconds since 1970, or NaN"), column)
            own.append(seconds // UNITS[column.unit])
            derived += _date_parts(own[-1] * UNITS[column.unit], column)
        elif column.numeric:
            own.append(_finite(graph.input(column.name, float, "A number, or NaN"), column))
        else:
            own.append(_codes(graph.input(column.name, object, "A category, or empty text"), column))
    return graph.apply("Concat", *(feature.apply("Unsqueeze", [1]) for feature in own + derived), axis=1)


def _finite(numbers: Value, column: Column) -> Value:
    for marker in column.missing_numbers:
        numbers = numbers.apply("Equal", float(marker)).where(math.nan, numbers)
    return numbers.apply("IsInf").where(math.nan, numbers)


def _codes(texts: Value, column: Column) -> Value:
    missing = len(column.categories)
    codes = dict.fromkeys(PRINTED_GAPS, missing)
    codes |= {text: code for code, spelled in enumerate(spellings(column)) for text in spelled}
    return texts.apply(
        "LabelEncoder",
        domain=ML,
        keys_strings=list(codes),
        values_int64s=list(codes.values()),
        default_int64=missing + 1,
    ).cast(float)


def _date_parts(seconds: Value, column: DateColumn) -> list[Value]:
    """The calendar's years start in March here, so that a leap day is the last of its year."""
    if not column.parts:
        return []
    days = seconds // UNITS["D"]
    of_era = (days + DAYS_FROM_MARCH_0000) % DAYS_IN_400_YEARS
    year = (of_era - of_era // 1_460 + of_era // 36_524 - of_era // (DAYS_IN_400_YEARS - 1)) // 365
    of_year = of_era - (year * 365 + year // 4 - year // 100)
    month = (of_year * 5 + 2) // 153
    parts = {
        "month": (month + 2) % 12,
        "weekday": (days + 3) % 7,  # day 0 was a Thursday
        "day": of_year - (month * 153 + 2) // 5 + 1,
        "hour": seconds // UNITS["h"] % 24,
    }
    is_missing = seconds.apply("IsNaN")
    return [
        is_missing.where(math.nan if part.numeric else float(len(part.categories)), parts[name])
        for name, part in zip(column.part_names, column.parts, strict=True)
    ]
