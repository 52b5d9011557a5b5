"""The migration of a project file from format 1."""

from typing import Any

from engine.preparation import Recipe, prepare
from engine.reading import PER_CENT, Table, kinds_of, load_sample, with_kinds
from engine.storage import pack_table
from engine.wording import named

from .data import Upload

# What format 1 meant where it said nothing. List each later setting here, with the value that keeps old results.
_GROWTH_1 = {"criterion": "information_gain", "max_depth": None, "min_samples_leaf": 1, "class_weight": None}
_DEFAULTS_1: dict[str, dict[str, Any]] = {
    "tree_settings": _GROWTH_1
    | {"categorical_split": "multiway", "min_gain": 0.0, "prune_confidence": None, "max_leaf_nodes": None},
    "forest_settings": _GROWTH_1
    | {
        "categorical_split": "binary",
        "n_estimators": 100,
        "max_features": "sqrt",
        "category_penalty": 0.0,
        "shuffled_share": 0.0,
        "random_state": 0,
    },
    "weighting": {"rows": "validation", "power": 1.0},
}
_RECIPE_1: dict = {
    "bands": None,
    "validation_share": 0.15,
    "test_share": 0.2,
    "seed": 0,
    "edges": None,
    "overruled": [],
    "split": {"kind": "random", "column": None},
}
_CURRENCIES_1 = set("$€£¥₹₩₽₺₪₫¢")
_UNITS_1 = {None, PER_CENT, *_CURRENCIES_1}  # a number with any other was text
_READ_AGAIN = (
    "This project is from an earlier Glasswood, so its file was read again. If a cell was misread then, the figures "
    "have moved. The notes on the Data page say how it is read now."
)
_RENAMED_SINCE_1 = {
    "shared.voting": "model.voting",
    "shared.class_of_interest": "model.class_of_interest",
    "shared.cutoff": "model.cutoff",
    "shared.typed_row": "model.typed_row",
    "shared.shown_index": "model.tree_index",
    "matrix.cutoff_chosen_on": "model.cutoff_chosen_on",
    "shared.opened_voting": "opened.voting",
    "shared.opened_class_of_interest": "opened.class_of_interest",
    "shared.opened_cutoff": "opened.cutoff",
    "shared.opened_typed_row": "opened.typed_row",
    "shared.opened_tree": "opened.tree_index",
    "matrix.class_place": "matrix.class_index",
}


def from_format_1(old: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Return the manifest in format 2, and a sentence on any numbers that today's reader has moved."""
    choices = {_RENAMED_SINCE_1.get(key, key): value for key, value in old.get("choices", {}).items()}
    # Null meant "not chosen", except that it removed an opened model's cut-off.
    choices = {key: value for key, value in choices.items() if value is not None or key == "opened.cutoff"}
    if "labelled" in choices.get("model.cutoff_chosen_on", ()):
        choices["opened.cutoff_chosen_on"] = choices.pop("model.cutoff_chosen_on")
    if edits := choices.get("shared.hand_edits"):
        edits["settings"] = _DEFAULTS_1["tree_settings"] | edits["settings"]
    origin = {"kinds": {}, "test_file": None, **old["origin"], "recipe": _RECIPE_1 | old["origin"]["recipe"]}
    settings = {part: defaults | old.get(part, {}) for part, defaults in _DEFAULTS_1.items()}
    manifest = old | settings | {"origin": origin, "choices": choices}
    if isinstance(origin["source"], str):
        _keep_class_of_interest(manifest, load_sample(origin["source"]))
        return manifest, []
    table, features = _read(origin), origin["recipe"]["features"]
    origin["overruled"] = {"columns": features, "codes": features, "split": True}  # so that the checks change nothing
    per_cents = [name for name, unit in table.units.items() if unit == PER_CENT]
    _rescale(manifest, per_cents)
    _keep_class_of_interest(manifest, table)
    return manifest | {"table": {"content": pack_table(table)}}, _notices(table, per_cents)


def _notices(table: Table, per_cents: list[str]) -> list[str]:
    """No old reader is kept to compare with, so any table on which today's made a decision may have moved."""
    if per_cents:
        return [f"The numbers in {named(per_cents)} have moved since this project was saved: 45% is now read as 0.45."]
    return [_READ_AGAIN] if any(note.kind not in ("left_out", "null_words") for note in table.notes) else []


def _read(origin: dict[str, Any]) -> Table:
    """The upload, read by today's reader. Dates and amounts such as 5 kg stay categories, if they were in use."""
    table, recipe = Upload(**origin["source"]).read(), origin["recipe"]
    in_use, found = {recipe["target"], *recipe["features"]}, kinds_of(table.frame)
    were_text = [name for name, kind in found.items() if kind == "date" or table.units.get(name) not in _UNITS_1]
    # It dropped currency signs, so a column with several was numbers, and may have a threshold or bands.
    were_numbers = [name for name, reason in table.left_out.items() if _CURRENCIES_1 & set(reason)]
    then = dict.fromkeys(were_text, "categorical") | dict.fromkeys(were_numbers, "numeric")
    kinds: dict = {name: kind for name, kind in then.items() if name in in_use} | origin["kinds"]
    return with_kinds(table, {name: kind for name, kind in kinds.items() if name in found}) if kinds else table


def _keep_class_of_interest(manifest: dict[str, Any], table: Table) -> None:
    """Of two classes, format 1 started on the rarer, even if that was the no. A saved cut-off is about that one."""
    origin, choices = manifest["origin"], manifest["choices"]
    stored = {name: value for name, value in origin["recipe"].items() if name != "split"}
    if origin["test_file"]:
        stored["test_share"] = 0.0
    dataset = prepare(table, Recipe(**stored))
    counts = dataset.training.y.value_counts().sort_index()
    if len(counts) == 2 and (rarer := counts[::-1].idxmin()) != dataset.usual_positive:
        choices.setdefault("model.class_of_interest", str(rarer))


def _rescale(manifest: dict[str, Any], per_cents: list[str]) -> None:
    """Format 1 read 45% as 45. Divide what was typed in those columns' terms, so that it means what it did."""
    choices, recipe = manifest["choices"], manifest["origin"]["recipe"]
    for edit in choices.get("shared.hand_edits", {}).get("edits", []):
        if edit.get("feature") in per_cents and edit.get("threshold") is not None:
            edit["threshold"] /= 100
    typed = choices.get("model.typed_row", {})
    typed |= {name: typed[name] / 100 for name in per_cents if isinstance(typed.get(name), int | float)}
    if recipe["target"] in per_cents and recipe["edges"]:
        recipe["edges"] = [edge / 100 for edge in recipe["edges"]]
