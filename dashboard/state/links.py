"""Links for a class: a sample, its settings and the view, as the query of an address."""

import json
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import asdict, astuple, replace
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec

from engine.preparation import Recipe, suggest_recipe
from engine.reading import SAMPLES
from engine.trees import Edit
from engine.wording import listed, quoted

from .choices.matrix import COUNTS, LABELS
from .choices.shared import OPENED, SHARES, SharedChoices
from .controls import ALLOWED
from .data import Data
from .fields import FIELDS, Field
from .settings import Between
from .workspace import Workspace

PREFIXES = {"tree.": "tree_settings", "forest.": "forest_settings", "weights.": "weighting"}
MOST_EDITS = 100
SPLITS: dict[str, Container] = {
    "bands": Between(int, 0, 1000, (None,)),
    "seed": ALLOWED["random_state"],
    "validation_share": Between(float, 0, 0.45),
    "test_share": Between(float, 0, 0.5),
}


def query_of(workspace: Workspace) -> dict[str, str]:
    """What differs from a fresh start on the sample. A visitor's own data never goes into an address."""
    project, origin = workspace.project, workspace.project.origin
    if not isinstance(origin.source, str):
        return {}
    sample = Data.from_sample(origin.source).origin
    if replace(origin, recipe=sample.recipe) != sample:
        return {}
    query = {"sample": origin.source}
    if origin.recipe != sample.recipe:
        suggested = _suggested(origin.source, origin.recipe.target)
        query |= _differences("data.", origin.recipe, replace(suggested, target=sample.recipe.target))
    for prefix, name in PREFIXES.items():
        settings = getattr(project, name)
        query |= _differences(
            prefix, settings, workspace.usual_tree_settings if prefix == "tree." else type(settings)()
        )
    if edits := workspace.edits.value:
        query["edits"] = _as_text([astuple(edit) for edit in edits])
    for field in FIELDS.values():
        value = project.choices.get(field)
        if field.link_names and value is not None and (field, value) != (SharedChoices.model_kind, OPENED):
            query[field.link_names[0]] = str(value) if isinstance(value, bool) else _as_text(value)
    return query


def read_link(query: Mapping[str, str]) -> tuple[Workspace | None, list[str]]:
    """Return the workspace that a link describes, if it names a sample, and a sentence on anything wrong with it."""
    if (sample := query.get("sample")) is None:
        return None, []
    if sample not in SAMPLES:
        return None, [f"This link asks for a sample that Glasswood does not have: {quoted(sample)}."]
    link = Link(query)
    workspace = link.workspace()
    ignored = [quoted(f"{name}={query[name]}") for name in query if link.is_wrong(name)]
    return workspace, [f"Part of this link makes no sense, and was left out: {listed(ignored)}."] if ignored else []


class Link:
    """Reads a query, and notes which of its values it could use."""

    def __init__(self, query: Mapping[str, str]) -> None:
        self._query, self._used = query, {"sample"}

    def is_wrong(self, name: str) -> bool:
        """Names that are not Glasswood's are no fault: mailers and browsers add their own."""
        is_ours = name.startswith(("data.", "edits", *PREFIXES)) or any(name in f.link_names for f in FIELDS.values())
        return is_ours and name not in self._used

    def workspace(self) -> Workspace:
        workspace = Workspace(self._data())
        for prefix, name in PREFIXES.items():
            settings = getattr(workspace, name)
            values = self._values(prefix, {field: ALLOWED[field] for field in asdict(settings)})
            setattr(workspace, name, replace(settings, **values))
            self._used |= {prefix + field for field in values}
        with suppress(ValueError, TypeError):
            for node, feature, threshold in islice(_parsed(self._query.get("edits", "[]")), MOST_EDITS):
                workspace.edit(msgspec.convert({"node": node, "feature": feature, "threshold": threshold}, Edit))
            self._used.add("edits")
        chosen = self._released_cutoff(workspace.dataset.classes) | self._choices()
        if chosen.get(SharedChoices.model_kind) == workspace.project.first_model_kind:
            del chosen[SharedChoices.model_kind]
        # All at once, since setting one could make another lapse.
        workspace.project = replace(workspace.project, choices={**workspace.project.choices, **chosen})
        workspace.unchecked = set(chosen)
        return workspace

    def _data(self) -> Data:
        query = self._query
        data = Data.from_sample(query["sample"])
        if "data.target" in query:
            with suppress(ValueError):
                data = replace(data, recipe=_suggested(query["sample"], query["data.target"]))
                self._used.add("data.target")
        changes = self._values("data.", SPLITS)
        for field, kind in {
            "features": tuple[str, ...],
            "overruled": tuple[str, ...],
            "edges": tuple[float, ...],
        }.items():
            with suppress(msgspec.ValidationError):
                changes[field] = msgspec.convert(_parsed(query.get(f"data.{field}", "")), kind)
        for field, value in changes.items():
            with suppress(ValueError):
                data = data.with_recipe(**{field: value})
                self._used.add(f"data.{field}")
        return data

    def _values(self, prefix: str, allowed: Mapping[str, Container]) -> dict[str, Any]:
        asked = {field: _parsed(self._query[prefix + field]) for field in allowed if prefix + field in self._query}
        return {field: value for field, value in asked.items() if _is_among(value, allowed[field])}

    def _choices(self) -> dict[Field, Any]:
        chosen = {}
        for field in FIELDS.values():
            for name in [name for name in reversed(field.link_names) if name in self._query]:
                for value in _readings(field, self._query[name])[:1]:
                    self._used.add(name)
                    if value != field.default:
                        chosen[field] = value
        return chosen

    def _released_cutoff(self, classes: tuple) -> dict[Field, Any]:
        """Released links give a class by its place, the second of two unless they say, and a `threshold`."""
        query = self._query
        if query.get("matrix") in (COUNTS, LABELS) or not {"class", "threshold"} & query.keys():
            return {}
        place, share = _parsed(query.get("class", "")), _parsed(query.get("threshold", ""))
        place = place if place in Between(int, 0, len(classes) - 1) else int(len(classes) == 2)
        chosen: dict[Field, Any] = {SharedChoices.class_of_interest: str(classes[place])}
        if len(classes) == 2 and share is not None and share in SHARES:
            chosen[SharedChoices.cutoff] = float(share)
            self._used.add("threshold")
        return chosen


def _readings(field: Field, text: str) -> list[Any]:
    """The values of a field that `text` could stand for."""
    values = []
    for reading in (field.formerly.get(text, text), _parsed(text), _parsed(text.lower())):
        with suppress(msgspec.ValidationError):
            values.append(msgspec.convert(reading, field.value_type))
    return [value for value in values if field.among is None or _is_among(value, field.among)]


def _is_among(value: Any, options: Container) -> bool:
    return not isinstance(value, list | dict) and value in options


@lru_cache(256)
def _suggested(sample: str, target: str) -> Recipe:
    return suggest_recipe(Data.from_sample(sample).table, target)


def _differences(prefix: str, chosen: Any, usual: Any) -> dict[str, str]:
    return {
        prefix + field: _as_text(value) for field, value in asdict(chosen).items() if value != getattr(usual, field)
    }


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), default=lambda n: n.item())


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
