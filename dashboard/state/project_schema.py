"""The manifest of a project file, and the migration from format 1. docs/project-file.md describes both."""

from typing import Any

from msgspec import UNSET, Struct, defstruct

from engine.reading import Kind

from . import model_choices, page_choices  # noqa: F401  (they declare the saved fields)
from .data import Upload
from .fields import SAVED_FIELDS
from .settings import ForestSettings, TreeSettings, Weighting


class Stored(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Summary(Stored, frozen=True):
    """What a list of projects needs to know of one without opening it. `address` is the query of its view."""

    title: str
    address: dict[str, str]
    has_own_work: bool


class StoredRecipe(Stored, frozen=True):
    target: str
    features: tuple[str, ...]
    bands: int | None
    validation_share: float
    test_share: float
    seed: int
    edges: tuple[float, ...] | None
    overruled: tuple[str, ...]


class StoredOrigin(Stored, frozen=True):
    source: Upload | str
    recipe: StoredRecipe
    kinds: dict[str, Kind]
    test_file: Upload | None


class StoredTable(Stored, frozen=True):
    content: bytes


# The saved fields, by their names in `StoredChoices`. The file has their keys in place of those names.
CHOICES = {key.replace(".", "_"): field for key, field in SAVED_FIELDS.items()}
# A tab or a view is stored as text, so that a page can lose or rename one without a new format.
StoredChoices: Any = defstruct(
    "StoredChoices",
    [(name, str if field.is_enum else field.value_type, UNSET) for name, field in CHOICES.items()],
    bases=(Stored,),
    rename=lambda name: CHOICES[name].saved_as,
)


class Manifest(Stored, frozen=True):
    """Format 2. `table` and `test_table` hold the uploads as they were read; without them, the uploads are read."""

    summary: Summary
    origin: StoredOrigin
    tree_settings: TreeSettings
    forest_settings: ForestSettings
    weighting: Weighting
    choices: StoredChoices
    table: StoredTable | None = None
    test_table: StoredTable | None = None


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
}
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


def from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """A manifest of format 1 in format 2. It holds no table, so its uploads are read by today's reader."""
    choices = {_RENAMED_SINCE_1.get(key, key): value for key, value in old.get("choices", {}).items()}
    # Null meant "not chosen", except that it removed an opened model's cut-off.
    choices = {key: value for key, value in choices.items() if value is not None or key == "opened.cutoff"}
    if "labelled" in choices.get("model.cutoff_chosen_on", ()):
        choices["opened.cutoff_chosen_on"] = choices.pop("model.cutoff_chosen_on")
    if edits := choices.get("shared.hand_edits"):
        edits["settings"] = _DEFAULTS_1["tree_settings"] | edits["settings"]
    origin = {"kinds": {}, "test_file": None, **old["origin"], "recipe": _RECIPE_1 | old["origin"]["recipe"]}
    settings = {part: defaults | old.get(part, {}) for part, defaults in _DEFAULTS_1.items()}
    return old | settings | {"origin": origin, "choices": choices}
