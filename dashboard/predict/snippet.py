"""Python that makes the model on screen again. It uses only the public API, so it keeps working after an upgrade."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from engine.models import FittedModel, Predictor
from engine.preparation import class_labels
from engine.reading import kind_of

from ..state import Data, Upload
from ..state.settings import WeightRows

WIDTH = 84


class _Kind(NamedTuple):
    estimators: dict[str, str]  # by the kind of model
    score: str  # what their `score` gives
    splitting: list[str]  # arguments of `split_rows`
    chosen: Callable[[Any], dict[str, Any]]  # the arguments that a target holds
    usual: Callable[[Any], Any]  # the estimator's default options, given a model's own


KINDS = {
    "classes": _Kind(
        {"tree": "ID3Classifier", "forest": "ForestClassifier"},
        "Accuracy",
        ["stratify=True"],
        lambda target: {"cutoff": target.cutoff_option},
        lambda options: type(options)(),
    ),
    "number": _Kind(
        {"tree": "TreeRegressor", "forest": "ForestRegressor"},
        "R squared",
        ["stratify=False"],
        lambda _: {},
        lambda options: options.for_numbers(),
    ),
}


def loading_snippet(file_name: str, reason: str, model: FittedModel, new_file: Upload | None = None) -> str:
    """Code that loads a model's file, and gives it the voting rule and the cut-off that are on screen."""
    chosen = _cutoff(model) | ({"voting": model.options.voting} if model.is_forest else {})
    lines = [
        "from glasswood import load_model\n",
        f"# {reason}",
        f"model = load_model({file_name!r})",
        *([_wrapped("model.set_params(", _keywords(chosen), ")")] if chosen else []),
        "",
        *_scoring(model, new_file),
    ]
    return "\n".join(lines) + "\n"


def training_snippet(data: Data, model: FittedModel, new_file: Upload | None = None) -> str:
    """Code that grows the model again. Users' text goes in through `repr` alone, so it is always a literal."""
    reader, reading = _reading(data)
    labelling, uses_pandas = _labelling(data)
    splitting = _splitting(data)
    names = [_estimator(model), reader, *(["split_rows"] if splitting else [])]
    imports = [f"from glasswood import {', '.join(names)}"]
    if uses_pandas:
        imports.insert(0, "import pandas as pd")
    scoring = _scoring(model, new_file or data.test_file)
    sections = [imports, [*reading, *labelling], splitting, _fitting(model, data), scoring]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _estimator(model: FittedModel) -> str:
    return KINDS[model.target.kind].estimators[model.kind]


def _cutoff(model: FittedModel) -> dict[str, Any]:
    return KINDS[model.target.kind].chosen(model.target)


def _reading(data: Data) -> tuple[str, list[str]]:
    """The function that reads the table, and the lines that make `table` and `rows`."""
    source, kinds = data.source, dict(data.table.conventions.kinds)
    if isinstance(source, Upload):
        options = _given(source)
        if data.table.conventions.missing_numbers:  # the checks may have added some
            options["missing"] = data.table.conventions.missing
        keywords = _keywords(options | {"kinds": kinds} if kinds else options)
        return "read_table", [
            _wrapped("table = read_table(", [repr(source.name), *keywords], ")"),
            "rows = table.frame",
        ]
    lines = [f"table = load_sample({source!r})", "rows = table.frame"]
    for name, kind in kinds.items():
        if kind != kind_of(Data.from_sample(source).table.frame[name]):
            lines.append(f"rows[{name!r}] = {_switched(name, data.table.frame[name])}")
    return "load_sample", lines


def _switched(name: str, column: pd.Series) -> str:
    """The expression that switches the kind of a sample's column, since a sample has no file to read again."""
    if kind_of(column) == "numeric":
        return f"rows[{name!r}].astype(float)"
    return f"rows[{name!r}].astype('category').cat.rename_categories('{{:.15g}}'.format)"


def _labelling(data: Data) -> tuple[list[str], bool]:
    """The lines that make X and y, and whether they need pandas by name."""
    target, features, frame = data.dataset.target, list(data.dataset.features), data.table.frame
    lines = [f"rows = rows.dropna(subset=[{target!r}])"] if frame[target].hasnans else []
    used = set(features)
    if features == [name for name in frame if name in used]:
        lines.append(_wrapped("X = rows.drop(columns=[", [repr(name) for name in frame if name not in used], "])"))
    else:
        lines.append(_wrapped("X = rows[[", [*map(repr, features)], "]]"))
    if texts := [name for name in features if frame[name].dtype == "str"]:  # `fit` would leave them out
        lines.append(_wrapped("X = X.astype({", [f"{name!r}: 'category'" for name in texts], "})"))
    cuts, y = data.recipe.cuts(data.table), data.dataset.training.y
    if cuts is None:
        conversion = "" if y.dtype.name == frame[target].dtype.name else f".astype({y.dtype.name!r})"
        return [*lines, f"y = rows[{target!r}]{conversion}"], False
    bands = class_labels(pd.Series([*cuts, math.inf]), cuts)
    lines.append(_wrapped("edges = [", ["-float('inf')", *map(repr, cuts.tolist()), "float('inf')"], "]"))
    lines.append(_wrapped("bands = [", [*map(repr, bands)], "]"))
    return [*lines, f"y = pd.cut(rows[{target!r}], edges, labels=bands)"], True


def _splitting(data: Data) -> list[str]:
    """The lines that hold rows out, if any are. A separate test file's rows play no part in the model."""
    recipe = data.recipe
    if not (data.dataset.validation or _has_test_rows(data)):
        return []
    test_share = 0.0 if data.test_file else recipe.test_share
    keywords = _keywords({"validation_share": recipe.validation_share, "test_share": test_share, "seed": recipe.seed})
    arguments = ["y", *keywords, *KINDS[data.dataset.kind].splitting, *_kept_apart(data)]
    return [_wrapped("training, validation, test = split_rows(", arguments, ")")]


def _kept_apart(data: Data, which_rows: str = "") -> list[str]:
    """The argument that keeps groups together or the latest rows apart, if the split is not at random."""
    split = data.dataset.split
    values = "X" if split.kind == "twins" else f"rows[{split.column!r}]"
    return [] if split.kind == "random" else [f"{'time' if split.kind == 'time' else 'groups'}={values}{which_rows}"]


def _has_test_rows(data: Data) -> bool:
    return data.dataset.test is not None and data.test_file is None


def _fitting(model: FittedModel, data: Data) -> list[str]:
    usual = KINDS[model.target.kind].usual(model.options)
    given = vars(model.options) | _cutoff(model)
    options = {name: value for name, value in sorted(given.items()) if value != vars(usual).get(name)}
    training = "X[training], y[training]" if _splitting(data) else "X, y"
    fitted = [training]
    if model.is_forest and model.forest.tree_scores.source == WeightRows.VALIDATION:
        fitted.append("X[validation], y[validation]")
    fitted += _kept_apart(data, "[training]" if _splitting(data) else "")
    name, scored = ("test", "X[test], y[test]") if _has_test_rows(data) else ("training", training)
    return [
        _wrapped(f"model = {_estimator(model)}(", _keywords(options), ")"),
        _wrapped("model.fit(", fitted, ").reads_like(table)"),
        f"print('{KINDS[model.target.kind].score} on the {name} rows:', model.score({scored}))",
    ]


def _scoring(model: FittedModel, file: Upload | None) -> list[str]:
    comment, calls = "# A new file is read as the training table was.", ["predictions = model.predict({})"]
    if Predictor.of(model).has_ranges:
        calls.append(f"low, high = model.predict_interval({{}}, coverage={model.quantity.coverage}).T")
    calls.append("print(model.drift({}).query('changed'))")
    if file is None:
        return [comment, *(f"# {call.format(repr('new.csv'))}" for call in calls)]
    lines, options = [comment], _given(file)
    match = options.pop("match", None)
    arguments = [repr(file.name), *_keywords(options)]
    if match:
        lines.append(_wrapped("match = {", [f"{name!r}: {column!r}" for name, column in match.items()], "}"))
        arguments.append("match=match")
    return [*lines, _wrapped("new = model.read_rows(", arguments, ")"), *(call.format("new") for call in calls)]


def _given(file: Upload) -> dict[str, Any]:
    return {name: value for name, value in file.options.items() if value is not None}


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
