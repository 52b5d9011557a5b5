"""The parts of `model.json`, each written and read. Field names are spelled out, since they may never change."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...checks import check_choice, check_number, check_whole
from ...criteria import CATEGORICAL_SPLITS, CRITERIA
from ...encoding import Column, Schema
from ...errors import MAX_COLUMNS
from ...trees.settings import GrowthParams, Override
from .archive import require
from .values import field, label, plain_value, to_json

Json = dict[str, Any]


def options_to_json(options: Json) -> Json:
    def written(value: Any) -> Any:
        if isinstance(value, Mapping):  # class weights or a cut-off, whose keys JSON would turn into text
            return [[to_json(key), to_json(weight)] for key, weight in value.items()]
        # A generator's state is not kept: each tree's own seed is.
        return None if value is None or isinstance(value, np.random.RandomState) else to_json(value)

    return {name: written(value) for name, value in options.items()}


def read_options(written: Json) -> Json:
    def option(name: str, value: Any) -> Any:
        if name in ("class_weight", "cutoff") and isinstance(value, list):
            return {label(key): check_number(name, number, 0) for key, number in value}
        return None if value is None else plain_value(value)

    return {name: option(name, value) for name, value in written.items()}


def columns_to_json(schema: Schema) -> list[Json]:
    return [
        {"name": column.name, "categories": None if column.categories is None else [*map(to_json, column.categories)]}
        for column in schema.columns
    ]


def read_schema(written: list, named: bool) -> Schema:
    require(1 <= len(written) <= MAX_COLUMNS, "it has no columns, or too many")
    schema = Schema(tuple(map(_read_column, written)), named)
    require(len(set(schema.names)) == len(written), "a column's name repeats")
    return schema


def _read_column(written: Any) -> Column:
    name, listed = plain_value(field(written, "name", str)), field(written, "categories", list, None)
    if listed is None:
        return Column(name)
    categories = tuple(map(plain_value, listed))
    require(len(set(categories)) == len(categories), "a category repeats")
    return Column(name, categories)


def growth_to_json(growth: GrowthParams) -> Json:
    return {
        "criterion": growth.criterion,
        "categorical_split": growth.categorical_split,
        "max_depth": growth.max_depth,
        "max_leaves": growth.max_leaves,
        "min_samples_leaf": growth.min_samples_leaf,
        "min_gain": growth.min_gain,
        "class_weights": growth.class_weights,
        "max_bins": growth.max_bins,
        "columns_drawn": growth.n_drawn,
        "edits": [
            {"path": each.turns, "column": each.column, "threshold": each.threshold} for each in growth.overrides
        ],
    }


def read_growth(written: Json, schema: Schema, n_classes: int) -> GrowthParams:
    max_depth, max_bins = (field(written, name, int, None) for name in ("max_depth", "max_bins"))
    weights = field(written, "class_weights", list, None)
    require(weights is None or len(weights) == n_classes, "its class weights do not match its classes")
    return GrowthParams(
        criterion=check_choice("criterion", written["criterion"], CRITERIA),
        categorical_split=check_choice("categorical_split", written["categorical_split"], CATEGORICAL_SPLITS),
        max_depth=None if max_depth is None else check_whole("max_depth", max_depth, 0),
        max_leaves=None if written.get("max_leaves") is None else check_whole("max_leaves", written["max_leaves"], 1),
        min_samples_leaf=check_whole("min_samples_leaf", written["min_samples_leaf"], 1),
        min_gain=check_number("min_gain", written["min_gain"], 0),
        class_weights=None if weights is None else tuple(check_number("A class's weight", w, 0) for w in weights),
        overrides=tuple(_read_edit(each, schema) for each in field(written, "edits", list)),
        max_bins=None if max_bins is None else check_whole("max_bins", max_bins, 2),
        n_drawn=check_whole("columns_drawn", written["columns_drawn"], 0, len(schema.columns)),
    )


def _read_edit(written: Any, schema: Schema) -> Override:
    turns = tuple(check_whole("A branch", turn, 0) for turn in field(written, "path", list))
    column, threshold = field(written, "column", int, None), field(written, "threshold", float, int, None)
    require(column is None or 0 <= column < len(schema.columns), "an edit names no column")
    if threshold is None:
        return Override(turns, column)
    require(column is not None and schema.columns[column].numeric and math.isfinite(threshold), "an edit is not valid")
    return Override(turns, column, float(threshold))
