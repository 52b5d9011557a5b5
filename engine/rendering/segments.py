"""Segments with their rules, and in a sentence each."""

from typing import Any

import numpy as np
import pandas as pd

from ..evaluation import RoutedRows
from ..explaining.segments import (
    FEWEST_FOR_RANGE,
    leaf_rates,
    leaf_values,
    surest_first,
    training_rates,
    training_values,
)
from ..preparation import Rows
from ..targets import Quantity, Target
from ..trees import Tree, find_stops
from .formats import share_text
from .rules import ALWAYS, rule_text, rules
from .words import PLAIN, Words


def segments(tree: Tree, X: Any, y: Any, positive: Any) -> pd.DataFrame:
    """Return a row a leaf, indexed by node, the surest high rate first: rule, n_rows, n_positive, rate and lift."""
    stops = find_stops(tree, X)
    rates = surest_first(
        leaf_rates(tree, stops, tree.target.encode_scored(y, len(stops)), tree.classes.index(positive))
    )
    return rates.assign(rule=_rules(tree))[["rule", *rates]]


def segment_table(tree: Tree, positive: int, routed: RoutedRows | None, target: Target | None = None) -> pd.DataFrame:
    """Return `segments` on the routed rows, or else on the training rows, beside what each leaf learned and says."""
    learned, answers = training_rates(tree, positive, target), tree.answers(target)
    rates = learned.drop(columns="accuracy") if routed is None else _routed_rates(routed, positive)
    table = surest_first(rates).assign(
        rule=_rules(tree), training_rows=learned["n_rows"], training_accuracy=learned["accuracy"]
    )
    return table.assign(prediction=np.array(tree.classes.names, dtype=object)[answers[table.index]])


def top_segment(tree: Tree, positive: int, routed: RoutedRows | None) -> pd.Series:
    """Return the first of `segment_table`'s rows, without the cost of writing every rule."""
    rates = surest_first(training_rates(tree, positive) if routed is None else _routed_rates(routed, positive))
    return rates.head(1).assign(rule=rule_text(tree, int(rates.index[0]))).reset_index().iloc[0]


def segment_sentence(
    segment: pd.Series, positive: Any, rows: Rows | None, brief: bool = False, words: Words = PLAIN
) -> str:
    """Return such as `Where Contract = Monthly, 71 of 100 test rows are “Yes”: 71%, 2.7 times the overall rate.`

    A `brief` one stands beside those figures, and keeps only the rate.
    """
    where = "Overall" if segment["rule"] == ALWAYS else f"Where {segment['rule']}"
    role = rows.name if rows else "training"
    if not segment["n_rows"]:
        return f"{where}, there is no {role} {words.row}."
    if brief:
        return f"{where}, {share_text(segment['rate'])} {words.are(positive)}."
    some = f"{segment['n_positive']:,} of {words.count(segment['n_rows'], role)}"
    sentence = f"{where}, {some} {words.are(positive, segment['n_positive'])}"
    if not segment["n_positive"] or segment["rule"] == ALWAYS:
        return f"{sentence}."
    return f"{sentence}: {share_text(segment['rate'])}, {segment['lift']:.1f} times the overall rate."


def value_segments(tree: Tree, routed: RoutedRows | None, most: int | None = None) -> pd.DataFrame:
    """Return a regression tree's leaves, the highest first, with their `rule`, `training_rows` and `prediction`.

    On routed rows, the figures are `leaf_values`. Without any, they are `training_values`.
    """
    table = training_values(tree) if routed is None else leaf_values(tree, routed.index.stops, routed.actual)
    nodes = table.index[:most]
    texts = _rules(tree) if most is None else [rule_text(tree, node) for node in nodes]
    learned = {"training_rows": tree.n_rows[nodes].astype(np.int64), "prediction": tree.means[nodes]}
    return table.loc[nodes].assign(rule=texts, **learned)[["rule", *table, *learned]]


def value_segment_sentence(segment: pd.Series, target: Quantity, rows: Rows | None, words: Words = PLAIN) -> str:
    """Return such as `Where Area > 50, the median of 80 test rows is $90, and the middle 80% run from $70 to $120.`"""
    where = "Overall" if segment["rule"] == ALWAYS else f"Where {segment['rule']}"
    role = rows.name if rows else "training"
    if not segment["n_rows"]:
        return f"{where}, there is no {role} {words.row}."
    middle = "median" if "median" in segment else "mean"
    some = f"{middle} {words.outcome}".rstrip() + f" of {words.count(segment['n_rows'], role)}"
    sentence = f"{where}, the {some} is {target.answer_text(segment[middle])}"
    if middle == "mean" or segment["n_rows"] < FEWEST_FOR_RANGE:
        return f"{sentence}."
    low, high = (target.answer_text(segment[end]) for end in ("low", "high"))
    return f"{sentence}, and the middle 80% run from {low} to {high}."


def _routed_rates(routed: RoutedRows, positive: int) -> pd.DataFrame:
    return leaf_rates(routed.tree, routed.index.stops, routed.actual, positive)


def _rules(tree: Tree) -> pd.Series:
    return rules(tree).set_index("node")["rule"]
