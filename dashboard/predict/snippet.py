"""Python that makes the model on screen again. It uses only the public API, so it keeps working after an upgrade."""

import math
from typing import Any

import pandas as pd

from engine import ForestClassifier
from engine.preparation import Rows, band_cuts, class_labels
from engine.reading import kind_of
from engine.scoring import Model

from ..state import Data, Upload

WIDTH = 84


def loading_snippet(file_name: str, reason: str) -> str:
    return f"from engine import load_model\n\n# {reason}\nmodel = load_model({file_name!r})\nprint(model.classes_)\n"


def training_snippet(data: Data, model: Model) -> str:
    """Users' text goes in through `repr` alone, so it is always a literal."""
    # A separate test file's rows play no part in the model.
    held_out = [rows for rows in (None if data.test_table else data.dataset.test, data.dataset.validation) if rows]
    reader, reading = _reading(data)
    labelling, uses_pandas = _labelling(data)
    imports = ["import numpy as np"] * bool(held_out) + ["import pandas as pd"] * uses_pandas
    sections = [
        [*imports, f"from engine import {type(model).__name__}, {reader}"],
        [reading, *labelling],
        _splitting(held_out, data) if held_out else [],
        _fitting(model, [rows.name for rows in held_out]),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _reading(data: Data) -> tuple[str, str]:
    source, kinds = data.source, dict(data.table.conventions.kinds)
    options = {name: value for name, value in getattr(source, "options", {}).items() if value is not None}
    if isinstance(source, Upload):
        keywords = _keywords(options | {"kinds": kinds} if kinds else options)
        return "read_table", _wrapped("table = read_table(", [repr(source.name), *keywords], ").frame")
    lines = [f"table = load_sample({source!r}).frame"]
    for name, kind in kinds.items():
        if kind != kind_of(Data.from_sample(source).table.frame[name]):
            lines.append(f"table[{name!r}] = {_switched(name, data.table.frame[name])}")
    return "load_sample", "\n".join(lines)


def _switched(name: str, column: pd.Series) -> str:
    """A sample has no file to read again, so a column whose kind was switched is converted in place."""
    if kind_of(column) == "numeric":
        return f"table[{name!r}].astype(float)"
    return f"table[{name!r}].astype('category').cat.rename_categories('{{:.15g}}'.format)"


def _labelling(data: Data) -> tuple[list[str], bool]:
    """The lines that make X and y, and whether they need pandas by name."""
    target, features, frame = data.dataset.target, list(data.dataset.features), data.table.frame
    lines = [f"table = table.dropna(subset=[{target!r}])"] * bool(frame[target].hasnans)
    used = set(features)
    if features == [name for name in frame if name in used]:
        lines.append(_wrapped("X = table.drop(columns=[", [repr(name) for name in frame if name not in used], "])"))
    else:
        lines.append(_wrapped("X = table[[", [*map(repr, features)], "]]"))
    cuts, y = band_cuts(frame[target], data.recipe.bands), data.dataset.training.y
    if cuts is None:
        conversion = f".astype({y.dtype.name!r})" * (y.dtype.name != frame[target].dtype.name)
        return [*lines, f"y = table[{target!r}]{conversion}"], False
    bands = class_labels(pd.Series([*cuts, math.inf]), cuts)
    lines.append(_wrapped("edges = [", ["-float('inf')", *map(repr, cuts.tolist()), "float('inf')"], "]"))
    lines.append(_wrapped("bands = [", [*map(repr, bands)], "]"))
    return [*lines, f"y = pd.cut(table[{target!r}], edges, labels=bands)"], True


def _splitting(held_out: list[Rows], data: Data) -> list[str]:
    lines = [
        "# Shuffle, then hold out this many rows of each class.",
        f"order = np.random.default_rng({data.recipe.seed}).permutation(len(y))",
        "unused, labels = np.ones(len(y), bool), y.to_numpy()[order]",
        "def hold_out(counts):",
        "    rows = [order[unused[order] & (labels == c)][:n] for c, n in counts.items()]",
        "    unused[rows := np.concatenate(rows)] = False",
        "    return X.iloc[rows], y.iloc[rows]",
    ]
    for rows in held_out:
        counts = rows.y.astype(object).value_counts().sort_index()
        short = "val" if rows.name == "validation" else rows.name
        entries = [f"{label!r}: {count}" for label, count in zip(counts.index.tolist(), counts, strict=True)]
        lines.append(_wrapped(f"X_{short}, y_{short} = hold_out({{", entries, "})"))
    return [*lines, "X, y = X[unused], y[unused]"]


def _fitting(model: Model, held_out: list[str]) -> list[str]:
    defaults = type(model)().get_params()
    options = {name: value for name, value in model.get_params().items() if value != defaults[name]}
    is_validated = isinstance(model, ForestClassifier) and model.marks_.source == "validation"
    scored, suffix = ("test", "_test") if "test" in held_out else ("training", "")
    return [
        _wrapped(f"model = {type(model).__name__}(", _keywords(options), ")"),
        f"model.fit(X, y{', X_val, y_val' * is_validated})",
        f"print('Accuracy on the {scored} rows:', (model.predict(X{suffix}) == y{suffix}).mean())",
    ]


def _keywords(options: dict[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in options.items()]


def _wrapped(opening: str, items: list[str], closing: str) -> str:
    if len(one_line := f"{opening}{', '.join(items)}{closing}") <= WIDTH:
        return one_line
    lines = ["   "]
    for item in items:
        if len(lines[-1]) + len(item) + 2 > WIDTH and lines[-1].strip():
            lines.append("   ")
        lines[-1] += f" {item},"
    return "\n".join([opening, *lines, closing])
