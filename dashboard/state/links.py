"""Links for a class: a sample, its settings and the view, as the query of an address."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple, replace
from functools import lru_cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, structs

from engine.models import Edit
from engine.preparation import Dataset, Recipe, Split, check_options
from engine.reading import SAMPLES
from engine.wording import listed, quoted

from .data import Data, sample_recipe
from .fields import SAVED_FIELDS
from .model_choices import ModelKind, SharedChoices
from .project import usual_forest_settings, usual_tree_settings
from .settings import ForestSettings, Seed, TreeSettings, Weighting
from .workspace import Workspace

Settings = TypeVar("Settings", TreeSettings, ForestSettings)

DATA, TREE, FOREST, WEIGHTS = PREFIXES = "data.", "tree.", "forest.", "weights."
LINKED_FIELDS = {field.link: field for field in SAVED_FIELDS.values() if field.link}
LinkedEdits = Annotated[list[tuple[int, str | None, float | None]], Meta(max_length=100)]


class LinkedRecipe(msgspec.Struct):
    """What a link may change in a sample's `Recipe`, besides its target."""

    bands: int | None
    seed: Seed
    validation_share: Annotated[float, Meta(ge=0, le=0.45)]
    test_share: Annotated[float, Meta(ge=0, le=0.5)]
    features: tuple[str, ...]
    overruled: tuple[str, ...]
    edges: tuple[float, ...]
    split: Split
    regression: bool
    learns_groups: bool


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
        query |= _differences(DATA, origin.recipe, replace(suggested, target=sample.recipe.target))
    query |= _differences(TREE, project.tree_settings, usual_tree_settings(workspace.data))
    query |= _differences(FOREST, project.forest_settings, usual_forest_settings(workspace.data))
    query |= _differences(WEIGHTS, project.weighting, Weighting())
    if edits := workspace.edits.value:
        query["edits"] = _as_text([astuple(edit) for edit in edits])
    for name, field in LINKED_FIELDS.items():
        value = project.choices.get(field)
        if value is not None and (field, value) != (SharedChoices.model_kind, ModelKind.OPENED):
            query[name] = str(value) if isinstance(value, bool) else _as_text(value)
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
        return (name.startswith(("edits", *PREFIXES)) or name in LINKED_FIELDS) and name not in self._used

    def workspace(self) -> Workspace:
        workspace = Workspace(self._data())
        workspace.tree_settings = self._settings(TREE, workspace.tree_settings, workspace.dataset)
        workspace.forest_settings = self._settings(FOREST, workspace.forest_settings, workspace.dataset)
        workspace.weighting = Weighting(**self._fields(WEIGHTS, Weighting))
        try:
            for edit in self._values({"edits": LinkedEdits}).get("edits", []):
                workspace.edit(Edit(*edit))
        except ValueError:
            self._used.remove("edits")
        values = self._values({name: field.value_type for name, field in LINKED_FIELDS.items()})
        workspace.history.take_from_link({LINKED_FIELDS[name]: value for name, value in values.items()})
        return workspace

    def _data(self) -> Data:
        sample = self._query["sample"]
        data = Data.from_sample(sample)
        if "data.target" in self._query:
            with suppress(ValueError):
                data = replace(data, recipe=_suggested(sample, self._query["data.target"]))
                self._used.add("data.target")
        for name, value in self._fields(DATA, LinkedRecipe).items():
            try:
                data = data.with_recipe(**{name: value})
            except ValueError:
                self._used.remove(DATA + name)
        return data

    def _settings(self, prefix: str, settings: Settings, dataset: Dataset) -> Settings:
        """The settings, with those of the query's that suit the dataset's kind of target."""
        for name, value in self._fields(prefix, type(settings)).items():
            try:
                check_options(dataset, (changed := structs.replace(settings, **{name: value})).options)
                settings = changed
            except ValueError:
                self._used.remove(prefix + name)
        return settings

    def _fields(self, prefix: str, struct: type[msgspec.Struct]) -> dict[str, Any]:
        """The valid values that the query gives for a struct's fields."""
        values = self._values({prefix + field.name: field.type for field in structs.fields(struct)})
        return {name.removeprefix(prefix): value for name, value in values.items()}

    def _values(self, types: Mapping[str, Any]) -> dict[str, Any]:
        """The query's values for these names, where they have these types. Each is plain text or JSON."""
        values = {}
        for name in [name for name in types if name in self._query]:
            text = self._query[name]
            for reading in (text, _parsed(text), _parsed(text.lower())):
                with suppress(msgspec.ValidationError):
                    values[name] = msgspec.convert(reading, types[name])
                    break
        self._used |= values.keys()
        return values


@lru_cache(256)
def _suggested(sample: str, target: str) -> Recipe:
    return sample_recipe(sample, Data.from_sample(sample).table, target)


def _differences(prefix: str, chosen: Any, usual: Any) -> dict[str, str]:
    values, defaults = msgspec.to_builtins((chosen, usual))
    return {prefix + name: _as_text(value) for name, value in values.items() if value != defaults[name]}


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return str(value)
    return json.dumps(msgspec.to_builtins(value, enc_hook=lambda number: number.item()), separators=(",", ":"))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
