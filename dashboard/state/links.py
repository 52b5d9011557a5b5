"""Links for a class: a sample, its settings and the view, as the query of an address."""

import json
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import asdict, astuple, replace
from itertools import islice
from typing import Any

import msgspec

from engine.preparation import suggest_recipe
from engine.reading import SAMPLES
from engine.trees import Edit

from .choices.shared import SHARES, SharedChoices
from .data import Data
from .fields import FIELDS, Field
from .settings import ALLOWED, Between
from .workspace import Workspace

PREFIXES = {"tree.": "tree_settings", "forest.": "forest_settings", "weights.": "weighting"}
MOST_EDITS = 100


def query_of(workspace: Workspace) -> dict[str, str]:
    """What differs from a fresh start on the sample. A visitor's own data never goes into an address."""
    data = workspace.data
    if not isinstance(data.source, str) or data.test_table is not None:
        return {}
    sample = Data.from_sample(data.source)
    if data.table is not sample.table:
        return {}
    query = {"sample": data.source}
    if data.recipe != sample.recipe:
        suggested = workspace.memo("data", "suggested", lambda: suggest_recipe(data.table, data.recipe.target))
        query |= _differences("data.", data.recipe, replace(suggested, target=sample.recipe.target))
    for prefix, name in PREFIXES.items():
        settings = getattr(workspace, name)
        query |= _differences(prefix, settings, type(settings)())
    if workspace.edits.value:
        query["edits"] = _spelt([astuple(edit) for edit in workspace.edits.value])
    chosen = workspace.project.choices
    linked = [field for field in FIELDS.values() if field.link_names and chosen.get(field) is not None]
    return query | {field.link_names[0]: _spelt_choice(chosen[field]) for field in linked}


def workspace_from(query: Mapping[str, str]) -> Workspace | None:
    """The workspace that a link describes, without any value that makes no sense; None if it names no sample."""
    if query.get("sample") not in SAMPLES:
        return None
    workspace = Workspace(_data_from(query))
    for prefix, name in PREFIXES.items():
        settings = getattr(workspace, name)
        allowed = {field: ALLOWED[field] for field in asdict(settings)}
        setattr(workspace, name, replace(settings, **_values(query, prefix, allowed)))
    with suppress(ValueError, TypeError):
        for node, feature, threshold in islice(_parsed(query.get("edits", "[]")), MOST_EDITS):
            if type(node) is int and threshold in Between(float, -1e300, 1e300, (None,)):
                workspace.edit(Edit(node, feature, threshold))
    chosen = _released_cutoff(query, workspace.dataset.classes) | _choices_in(query)
    if chosen.get(SharedChoices.model_kind) == workspace.project.first_model_kind:
        del chosen[SharedChoices.model_kind]
    workspace.project = replace(workspace.project, choices={**workspace.project.choices, **chosen})
    workspace.unchecked = set(chosen)
    return workspace


def _choices_in(query: Mapping[str, str]) -> dict[Field, Any]:
    chosen = {}
    for field in FIELDS.values():
        for text in [query[name] for name in reversed(field.link_names) if name in query]:
            for reading in (field.formerly.get(text, text), _parsed(text), _parsed(text.lower())):
                with suppress(msgspec.ValidationError):
                    value = msgspec.convert(reading, field.value_type)
                    if value != field.default and (field.among is None or value in field.among):
                        chosen[field] = value
                    break
    return chosen


def _released_cutoff(query: Mapping[str, str], classes: tuple) -> dict[Field, Any]:
    """Released links give a class by its place, the second of two unless they say, and call the cut-off `threshold`."""
    if query.get("matrix") in ("counts", "labels") or not {"class", "threshold"} & query.keys():
        return {}
    place, share = _parsed(query.get("class", "")), _parsed(query.get("threshold", ""))
    place = place if place in Between(int, 0, len(classes) - 1) else int(len(classes) == 2)
    chosen: dict[Field, Any] = {SharedChoices.class_of_interest: str(classes[place])}
    if len(classes) == 2 and share is not None and share in SHARES:
        chosen[SharedChoices.cutoff] = float(share)
    return chosen


def _data_from(query: Mapping[str, str]) -> Data:
    data = Data.from_sample(query["sample"])
    if "data.target" in query:
        with suppress(ValueError):
            data = replace(data, recipe=suggest_recipe(data.table, query["data.target"]))
    allowed: dict[str, Container] = {
        "bands": Between(int, 0, 1000, (None,)),
        "seed": ALLOWED["random_state"],
        "validation_share": Between(float, 0, 0.45),
        "test_share": Between(float, 0, 0.5),
    }
    changes = _values(query, "data.", allowed)
    if isinstance(features := _parsed(query.get("data.features", "")), list):
        changes["features"] = [str(name) for name in features]
    for field, value in changes.items():
        with suppress(ValueError):
            data = data.with_recipe(**{field: value})
    return data


def _differences(prefix: str, chosen: Any, usual: Any) -> dict[str, str]:
    return {prefix + field: _spelt(value) for field, value in asdict(chosen).items() if value != getattr(usual, field)}


def _values(query: Mapping[str, str], prefix: str, allowed: Mapping[str, Container]) -> dict[str, Any]:
    asked = {field: _parsed(query[prefix + field]) for field in allowed if prefix + field in query}
    return {field: value for field, value in asked.items() if value in allowed[field]}


def _spelt(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), default=lambda n: n.item())


def _spelt_choice(value: Any) -> str:
    return str(value) if isinstance(value, bool) else _spelt(value)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
