"""The target column as class labels or as numbers, and the edges of its bands."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd

from ..errors import MAX_CLASSES, InputError
from ..reading import Table, kind_of, typed_number
from ..targets.quantity import LARGEST
from ..wording import category_text, number_text, quoted


def target_values(column: pd.Series, kind: str, cuts: np.ndarray | None = None) -> pd.Series:
    """The rows that have a target of this kind, each with its class or its number."""
    if kind == "classes":
        return class_labels(column, cuts)
    if kind_of(column) != "numeric" and column.count():
        raise InputError(
            f"{quoted(column.name)} holds {'dates' if kind_of(column) == 'date' else 'text'}, such as "
            f"{quoted(category_text(column.dropna().iloc[0]))}, so it cannot be predicted as a number."
        )
    values = column.dropna().astype("float64")
    return values[values.abs() <= LARGEST]


def check_target(column: pd.Series, y: pd.Series, kind: str) -> None:
    """Refuse a column, whose `target_values` are `y`, if no model can learn from it."""
    if y.empty:
        raise InputError(f"The target {quoted(y.name)} is empty in every row: choose another column.")
    if kind_of(column) == "numeric" and (value := column.loc[y.index].min()) == column.loc[y.index].max():
        raise InputError(f"The target {quoted(y.name)} is always {number_text(value)}: choose a column that varies.")
    if kind == "classes":
        check_classes(column, classes_of(y))


def class_labels(column: pd.Series, cuts: np.ndarray | None) -> pd.Series:
    """The rows that have a target, each with its class: a category, a whole number or a band."""
    labels = column.dropna()
    if kind_of(labels) == "date":
        raise InputError(
            f"{quoted(column.name)} holds dates, which cannot be predicted: choose another target, "
            "or first make its kind categorical."
        )
    if kind_of(labels) == "categorical":
        return labels.astype("category").cat.remove_unused_categories()
    if cuts is not None:
        bands = pd.Categorical.from_codes(np.searchsorted(cuts, labels), _band_names(cuts))
        return pd.Series(bands, labels.index, name=labels.name).cat.remove_unused_categories()
    if (labels % 1 == 0).all() and (labels.abs() < 2**63).all():
        return labels.astype("int64")
    # Classifiers take fractions for measurements, unless they come as categories.
    return labels.astype("category")


def band_cuts(column: pd.Series, bands: int | None, edges: tuple[float, ...] | None = None) -> np.ndarray | None:
    """The upper ends of all but the last of `bands` bands, each with about as many rows. Ties can leave fewer.

    `edges`, if given, are those ends.
    """
    if bands is None:
        return None
    if kind_of(column) != "numeric":
        raise InputError(f"Only numbers can be cut into bands, and {quoted(column.name)} holds none.")
    if edges is not None:
        return np.array(edges)
    values = column.dropna().to_numpy()
    below_top = values[values < values.max()] if len(values) else values
    if not len(below_top):
        return None
    cuts = np.quantile(values, np.arange(1, bands) / bands, method="lower")
    return np.unique(np.minimum(cuts, below_top.max()))


def classes_of(labels: pd.Series) -> tuple:
    """Sorted, as a classifier's `classes_` are."""
    return tuple(sorted(labels.unique().tolist()))


def check_classes(column: pd.Series, classes: tuple) -> None:
    name = quoted(column.name)
    if len(classes) == 1:
        raise InputError(
            f"The target {name} has only one class, {quoted(classes[0])}: choose a column with two or more."
        )
    if len(classes) > MAX_CLASSES:
        looks, advice = (
            ("a measurement", "predict it as a number, cut it into bands or ")
            if kind_of(column) == "numeric"
            else ("an identifier", "")
        )
        raise InputError(
            f"The target {name} has {len(classes):,} classes, over the limit of {MAX_CLASSES:,}, "
            f"so it looks like {looks}: {advice}choose another column."
        )


def _band_names(cuts: np.ndarray) -> list[str]:
    """Numbered, so that they stay in order when sorted."""
    ends = [str(cut).removesuffix(".0") for cut in cuts]
    spans = [f"up to {ends[0]}", *(f"{low} to {high}" for low, high in pairwise(ends)), f"over {ends[-1]}"]
    return [f"{number:0{len(str(len(spans)))}}: {span}" for number, span in enumerate(spans, 1)]


def typed_edges(typed: str, table: Table, target: str) -> tuple[float, ...] | None:
    """The numbers in a text such as "10; 25" or "10, 25", each of which must part the target's values."""
    low, high = table.frame[target].min(), table.frame[target].max()
    decimal = table.conventions.decimal
    words = [word.strip() for word in re.split(";" if ";" in typed else r",?\s+", typed) if word.strip()]
    if len(words) == 1:
        # Alone, 100,200 is one number or two: whichever the column's values allow.
        whole = typed_number(words[0], decimal)
        if whole is None or ("," in words[0] and not (low <= whole < high and _fits(words[0], decimal))):
            words = [word for word in words[0].split(",") if word]
    edges = []
    for word in words:
        if (edge := typed_number(word, decimal)) is None:
            raise InputError(f"The edge {quoted(word)} is not a number: type numbers such as 10; 25.")
        if not low <= edge < high:
            raise InputError(
                f"An edge at {word} leaves a band empty: {quoted(target)} runs from {low:.15g} to {high:.15g}."
            )
        edges.append(edge)
    return tuple(edges) or None


def edges_text(edges: Iterable[float], table: Table) -> str:
    """The edges, written so that `typed_edges` reads them back."""
    return "; ".join(f"{edge:.15g}".replace(".", table.conventions.decimal) for edge in edges)


def _fits(word: str, decimal: str) -> bool:
    """Whether a word's commas can be decimal marks or thousands separators in this table."""
    return decimal == "," or all(len(part.partition(".")[0]) == 3 for part in word.split(",")[1:])
