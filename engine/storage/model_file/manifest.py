"""The schema of `model.json`, and its parts to and from the engine's own types."""

import math
import re
import sys
from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

import msgspec
import numpy as np
import pandas as pd
from msgspec import Meta, Struct

from ...arguments import check_choice, check_number
from ...criteria import CATEGORICAL_SPLITS
from ...encoding import CategoryColumn, Column, DateColumn, Float32Column, NumberColumn, Schema, Ties
from ...errors import MAX_CLASSES, MAX_COLUMNS, InputError
from ...forests.scores import Source
from ...models import FittedModel, ForestOptions, Options, TreeOptions
from ...models.fitted import Bagging
from ...models.importing import IMPORTABLE
from ...models.options import MOST_PENALTY
from ...models.provenance import Provenance
from ...reading import ReadingSettings
from ...splitters import Split, SplitKind
from ...targets import Classes, Quantity, Target
from ...targets.quantity import LARGEST
from ...trees.settings import GrowthParams, Override
from .archive import require
from .migrations import migrated

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Weight = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
Share = Annotated[float, Meta(ge=0, le=1)]
Value = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
# NumPy's names for the types of a `classes_` array.
CLASS_TYPES = re.compile(r"object|str|bool|u?int(8|16|32|64)|float(16|32|64)|(datetime|timedelta)64\[(D|s|ms|us|ns)]")


class StoredClasses(Struct, tag_field="kind", tag=Classes.kind):
    name: str | None
    type: str
    values: Annotated[list[Any], Meta(min_length=2, max_length=MAX_CLASSES)]
    cuts: Annotated[tuple[int | Finite, ...], Meta(min_length=1, max_length=MAX_CLASSES - 1)] | None
    positive: Count | None
    cutoff: Share | None

    @classmethod
    def of(cls, target: Classes) -> Self:
        labels = target.labels
        dtype = "str" if labels.dtype.kind == "U" else labels.dtype.name
        if not CLASS_TYPES.fullmatch(dtype):
            raise InputError(f"A model file cannot hold classes of type {labels.dtype}: make them text and refit.")
        values = [_to_json(value) for value in (labels.astype(np.int64) if labels.dtype.kind in "mM" else labels)]
        return cls(target.name, dtype, values, target.cuts, target.positive, target.cutoff)

    def load(self) -> Target:
        require(CLASS_TYPES.fullmatch(self.type), "its classes are not valid")
        labels = np.array([_label(value) for value in self.values], dtype=self.type)
        target = Classes(labels, self.name, self.cuts, self.positive, self.cutoff)
        require(self.of(target) == self, "its classes are not of their stated type")
        require(labels[:-1] < labels[1:], "its classes are out of order")
        require([low < high for low, high in pairwise(self.cuts or ())], "its bands are not valid")
        is_known = self.cutoff is None if self.positive is None else self.positive < len(labels)
        require(is_known, "its class of interest is not one of its classes")
        return target


class StoredQuantity(Struct, tag_field="kind", tag=Quantity.kind):
    low: Value
    high: Value
    mean: Value
    decimals: Annotated[int, Meta(ge=0, le=400)]
    name: str | None
    prefix: str
    suffix: str
    coverage: Annotated[float, Meta(gt=0, lt=1)]

    def load(self) -> Target:
        require(self.low <= self.mean <= self.high, "its target's range is not valid")
        return Quantity(**msgspec.structs.asdict(self))


class StoredNumbers(Struct, tag_field="kind", tag=NumberColumn.kind, omit_defaults=True):
    name: str
    float32: bool = False

    def load(self) -> Column:
        return Float32Column(self.name) if self.float32 else NumberColumn(self.name)


class StoredCategories(Struct, tag_field="kind", tag=CategoryColumn.kind):
    name: str
    categories: tuple[Any, ...]

    def load(self) -> Column:
        categories = tuple(map(_plain_value, self.categories))
        require(len(set(categories)) == len(categories), "a category repeats")
        return CategoryColumn(self.name, categories)


class StoredDates(Struct, tag_field="kind", tag=DateColumn.kind):
    name: str
    unit: Literal["D", "h", "m", "s"]
    parts: tuple[Literal["month", "weekday", "day", "hour"], ...]

    def load(self) -> Column:
        return DateColumn(self.name, unit=self.unit, part_names=self.parts)


StoredColumn = StoredNumbers | StoredCategories | StoredDates


def _stored_column(column: Column) -> Any:
    if isinstance(column, DateColumn):
        return msgspec.convert({"name": column.name, "unit": column.unit, "parts": column.part_names}, StoredDates)
    if column.numeric:
        return StoredNumbers(column.name, isinstance(column, Float32Column))
    return StoredCategories(column.name, tuple(map(_to_json, column.categories)))


class StoredEdit(Struct):
    path: tuple[Count, ...]
    column: Count | None
    threshold: Finite | None


class StoredGrowth(Struct, kw_only=True):
    criterion: str
    categorical_split: str
    max_depth: Count | None
    max_leaves: Positive | None
    min_samples_leaf: Positive
    min_gain: Weight
    class_weights: tuple[Weight, ...] | None
    max_bins: Annotated[int, Meta(ge=2)] | None
    category_penalty: Annotated[float, Meta(ge=0, le=MOST_PENALTY)]
    imported_from: str | None = None
    columns_drawn: Count
    edits: list[StoredEdit]

    @classmethod
    def of(cls, growth: GrowthParams) -> Self:
        edits = [StoredEdit(each.branch_path, each.column, each.threshold) for each in growth.overrides]
        shared = {name: getattr(growth, name) for name in cls.__struct_fields__[:-2]}
        return cls(**shared, columns_drawn=growth.n_drawn, edits=edits)

    def load(self, schema: Schema, target: Target) -> GrowthParams:
        check_choice("criterion", self.criterion, target.criteria)
        check_choice("categorical_split", self.categorical_split, CATEGORICAL_SPLITS)
        require(self.imported_from in (None, *IMPORTABLE), "it names an unknown scikit-learn model")
        weights = self.class_weights
        require(
            weights is None or (isinstance(target, Classes) and len(weights) == len(target)),
            "its class weights do not match its classes",
        )
        require(self.columns_drawn <= len(schema.features), "it draws more columns than it has")
        for edit in self.edits:
            column = None if edit.column is None else schema.features[edit.column]
            require(edit.threshold is None or (column and column.numeric), "an edit is not valid")
        overrides = tuple(Override(each.path, each.column, each.threshold) for each in self.edits)
        shared = {name: getattr(self, name) for name in self.__struct_fields__[:-2]}
        return GrowthParams(**shared, n_drawn=self.columns_drawn, overrides=overrides)


class StoredForest(Struct):
    weighed_on: Source
    smoothing: Weight | None
    out_of_bag_score: Annotated[float, Meta(ge=-sys.float_info.max, le=1)] | None
    rows_left_out: Count
    correction_smoothing: Weight = 0.0
    added_spread: Weight | None = None  # None for a forest without ranges

    @classmethod
    def of(cls, bagging: Bagging) -> Self:
        smoothing, out_of_bag = bagging.smoothing, bagging.out_of_bag
        score = None if math.isnan(out_of_bag.score) else out_of_bag.score
        chosen = smoothing.value if smoothing.was_chosen else None
        added = bagging.ranges.added_spread if bagging.ranges else None
        return cls(
            bagging.tree_scores.source, chosen, score, out_of_bag.n_left_out, bagging.correction_smoothing, added
        )


class StoredSplit(Struct):
    kind: SplitKind
    column: str | None
    learned_all_rows: bool

    def load(self) -> Split:
        return Split(self.kind, self.column)


class Manifest(Struct):
    options: dict[str, Any]
    target: StoredClasses | StoredQuantity
    columns: Annotated[list[StoredColumn], Meta(min_length=1, max_length=MAX_COLUMNS)]
    named_columns: bool
    reading: dict[str, Any]
    marks_missing: bool
    growth: StoredGrowth
    forest: StoredForest | None
    split: StoredSplit
    provenance: Provenance
    ties: Ties = Ties()

    @classmethod
    def of(cls, model: FittedModel) -> Self:
        target = model.target
        return cls(
            options={name: _option_to_json(value) for name, value in vars(model.options).items()},
            target=StoredClasses.of(target) if isinstance(target, Classes) else StoredQuantity(**vars(target)),
            columns=list(map(_stored_column, model.schema.columns)),
            named_columns=model.schema.named,
            reading=model.schema.reading.to_json(),
            marks_missing=model.schema.marks_missing,
            growth=StoredGrowth.of(model.tree.growth),
            forest=StoredForest.of(model.bagging) if model.bagging else None,
            split=StoredSplit(model.split.kind, model.split.column, model.learned_all_rows),
            provenance=model.provenance,
            ties=model.schema.ties,
        )

    @classmethod
    def parse(cls, written: dict[str, Any]) -> Self:
        """Check a manifest of any format version."""
        msgspec.json.encode(written)  # raises on half of a surrogate pair, which JSON can spell and nothing can print
        return msgspec.convert(migrated(written), cls)

    def load_schema(self) -> Schema:
        schema = Schema(tuple(column.load() for column in self.columns), self.named_columns, ties=self.ties)
        sizes = [None if column.numeric else len(column.categories) for column in schema.columns]
        require(self.ties.are_valid(sizes), "a tie between columns is not valid")
        require(len(set(schema.feature_names)) == len(schema.features) < 2**16, "a column's name repeats")
        return schema.reading_like(ReadingSettings.from_json(self.reading), self.marks_missing)

    def load_options(self) -> Options:
        values = {name: _option(value) for name, value in self.options.items()}
        if self.forest is None:
            return TreeOptions(**values)
        options = ForestOptions(**values)
        options.check()
        return options


def _option_to_json(value: Any) -> Any:
    if isinstance(value, Mapping):  # class weights, whose keys JSON would turn into text
        return [[_to_json(key), _to_json(weight)] for key, weight in value.items()]
    # A generator's state is not kept: each tree's own seed is.
    return None if value is None or isinstance(value, np.random.RandomState) else _to_json(value)


def _option(written: Any) -> Any:
    if isinstance(written, list):
        return {_label(key): check_number("A class's weight", weight, 0) for key, weight in written}
    return None if written is None else _plain_value(written)


def _to_json(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and math.isinf(value):
        return {"infinity": 1 if value > 0 else -1}
    if isinstance(value, pd.Interval):
        return {"left": _to_json(value.left), "right": _to_json(value.right), "closed": value.closed}
    if not isinstance(value, str | int | float):
        raise InputError(f"A model file cannot hold a {type(value).__name__} such as {value}: make it text and refit.")
    return value


def _plain_value(written: Any) -> Any:
    """Text, a boolean or a number."""
    if isinstance(written, dict):
        return math.copysign(math.inf, written["infinity"])
    require(isinstance(written, str | int | float) and written == written, "a label is not text or a number")
    return written


def _label(written: Any) -> Any:
    """A plain value, or an interval such as `pandas.cut` makes."""
    if isinstance(written, dict) and "closed" in written:
        return pd.Interval(_plain_value(written["left"]), _plain_value(written["right"]), written["closed"])
    return _plain_value(written)
