"""Links for a class: a sample, its settings and the view, as the query of an address."""

import json
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import asdict, astuple, replace
from itertools import islice
from typing import Any

from engine.preparation import suggest_recipe
from engine.reading import SAMPLES
from engine.trees import Edit

from .data import Data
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
    return query | workspace.linked_choices()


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
    workspace.requested = {
        name: text for name, text in query.items() if "." not in name and name not in ("sample", "edits")
    }
    return workspace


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


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
