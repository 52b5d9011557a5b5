"""What a visitor gave and chose. Everything else can be worked out from it."""

from collections.abc import Container, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from msgspec import convert

from engine.preparation import Recipe, usual_forest_options, usual_tree_options
from engine.reading import SAMPLES

from .data import Data, Origin, Upload
from .fields import Field, Scope
from .model_choices import ModelChoices, ModelKind, OpenedChoices, SharedChoices
from .settings import ForestSettings, TreeSettings, Weighting

T = TypeVar("T")

MOST_EARLIER_TARGETS = 20
# Choices of these scopes wait for their target to come back. The others are views of a model.
WAITING_SCOPES = (Scope.KIND, Scope.TARGET, Scope.DATA)


@dataclass(frozen=True)
class EarlierTarget:
    """A target that the visitor has left, as it was then, with the choices that lapsed and have not yet come back."""

    recipe: Recipe
    tree_settings: TreeSettings
    forest_settings: ForestSettings
    choices: Mapping[Field, Any]


@dataclass(frozen=True)
class Project:
    """Plain values, which can be saved and compared. `choices` holds the fields that are not at their defaults."""

    origin: Origin
    tree_settings: TreeSettings = field(default_factory=TreeSettings)
    forest_settings: ForestSettings = field(default_factory=ForestSettings)
    weighting: Weighting = field(default_factory=Weighting)
    choices: Mapping[Field, Any] = field(default_factory=dict)
    earlier_targets: tuple[EarlierTarget, ...] = ()  # of this table, the latest first

    @staticmethod
    def starting_on(data: Data) -> "Project":
        return Project(data.origin, usual_tree_settings(data), usual_forest_settings(data))

    def __getitem__(self, field: Field[T]) -> T:
        return self.choices.get(field, field.default)

    @property
    def is_upload(self) -> bool:
        return isinstance(self.origin.source, Upload)

    @property
    def is_for_analysis(self) -> bool:
        """Whether the table is one to get answers from, and not one to learn the algorithm on."""
        return isinstance(source := self.origin.source, Upload) or SAMPLES[source].is_for_analysis

    @property
    def files(self) -> frozenset[tuple[str, bytes]]:
        """The name and the bytes of every file that the visitor gave."""
        values = (self.origin.source, self.origin.test_file, *self.choices.values())
        return frozenset((each.name, each.content) for each in values if isinstance(each, Upload))

    @property
    def has_own_work(self) -> bool:
        """Whether it holds anything that the visitor uploaded, typed or edited."""
        fields = [*self.choices, *(each for target in self.earlier_targets for each in target.choices)]
        return bool(self.files or self.origin.kinds) or any(each.is_work for each in fields)

    @property
    def has_unlinked_work(self) -> bool:
        """Whether it holds any such work that a link cannot hold."""
        return bool(self.files) or any(each.is_work and each is not SharedChoices.hand_edits for each in self.choices)

    @property
    def first_model_kind(self) -> ModelKind:
        return ModelKind.FOREST if self.is_for_analysis else ModelKind.TREE

    @property
    def model_kind(self) -> ModelKind:
        kind = self.choices.get(SharedChoices.model_kind)
        if kind is None or (kind == ModelKind.OPENED and not self[SharedChoices.opened_file]):
            return self.first_model_kind
        return kind

    def changed(self, **changes: Any) -> "Project":
        """A copy with these changes, and without the choices that lapse with them."""
        after = replace(self, **changes)
        lapsed = {
            scope for scope in {each.scope for each in after.choices} if after.scope_key(scope) != self.scope_key(scope)
        }
        return replace(
            after, choices={each: value for each, value in after.choices.items() if each.scope not in lapsed}
        )

    def with_data(self, data: Data) -> "Project":
        """A copy on other data. A new table starts on the defaults; an earlier target comes back as it was left."""
        after, usual = self.changed(origin=data.origin), Project.starting_on(data)
        if after.scope_key(Scope.TABLE) != self.scope_key(Scope.TABLE):
            return replace(usual, choices=after.choices)
        earlier = self.earlier_targets
        if after.scope_key(Scope.TARGET) != self.scope_key(Scope.TARGET):
            lapsed = _in_scopes(self.choices, WAITING_SCOPES).items()
            waiting = {each: value for each, value in lapsed if each not in after.choices}
            earlier = (EarlierTarget(self.origin.recipe, self.tree_settings, self.forest_settings, waiting), *earlier)
        if data.origin.files_key != self.origin.files_key:  # no earlier recipe gives the rows that it did
            earlier = tuple(replace(each, choices=_in_scopes(each.choices, WAITING_SCOPES[:2])) for each in earlier)
        if (kind := data.recipe.kind) != self.origin.recipe.kind:
            like = next((each for each in earlier if each.recipe.kind == kind), usual)
            after = after.changed(tree_settings=like.tree_settings, forest_settings=like.forest_settings)
        return after._taking_back(earlier)

    def _taking_back(self, earlier: tuple[EarlierTarget, ...]) -> "Project":
        """A copy with those of the earlier targets' choices that apply again. The others go on waiting."""
        choices, remaining, seen = dict(self.choices), [], set()
        for target in earlier:
            then = replace(self, origin=replace(self.origin, recipe=target.recipe))
            waiting = _in_scopes(
                target.choices, [scope for scope in WAITING_SCOPES if then.scope_key(scope) != self.scope_key(scope)]
            )
            choices = {each: value for each, value in target.choices.items() if each not in waiting} | choices
            if waiting or target.recipe not in seen:
                remaining.append(replace(target, choices=waiting))
            seen.add(target.recipe)
        return replace(self, choices=choices, earlier_targets=tuple(remaining[:MOST_EARLIER_TARGETS]))

    def scope_key(self, scope: Scope) -> Hashable:
        """A value that changes whenever the thing that `scope` names does."""
        origin, key, is_opened = self.origin, self.scope_key, self.model_kind == ModelKind.OPENED
        match scope:
            case Scope.NONE:
                return ()
            case Scope.TABLE:
                return origin.source if isinstance(origin.source, str) else (origin.source.name, origin.source.content)
            case Scope.KIND:
                return key(Scope.TABLE), origin.recipe.kind
            case Scope.TARGET:
                return key(Scope.KIND), origin.recipe.target, origin.recipe.bands, origin.recipe.edges
            case Scope.DATA:
                return origin.key
            case Scope.ID3:
                return origin.key, self.tree_settings
            case Scope.TREE:
                return key(Scope.ID3), self[SharedChoices.hand_edits]
            case Scope.FOREST:
                return origin.key, self.forest_settings
            case Scope.WEIGHTS:
                return key(Scope.FOREST), self.weighting
            case Scope.OPENED:
                return self[SharedChoices.opened_file]
            case Scope.SHOWN_TREE if is_opened:
                return key(Scope.MODEL), self[OpenedChoices.tree_index]
            case Scope.SHOWN_TREE:
                index = self[ModelChoices.tree_index]
                return key(Scope.TREE) if index is None else (key(Scope.FOREST), index)
            case Scope.MODEL if is_opened:
                return key(Scope.OPENED), self[SharedChoices.labelled_file], self[SharedChoices.labelled_target]
            case Scope.MODEL:
                return key(Scope.TREE if self.model_kind == ModelKind.TREE else Scope.WEIGHTS)


def _in_scopes(choices: Mapping[Field, Any], scopes: Container[Scope]) -> dict[Field, Any]:
    return {each: value for each, value in choices.items() if each.scope in scopes}


def usual_forest_settings(data: Data) -> ForestSettings:
    """The settings with which a table's forest starts."""
    return convert(usual_forest_options(data.dataset), ForestSettings, from_attributes=True)


def usual_tree_settings(data: Data) -> TreeSettings:
    """The settings with which a table's single tree starts."""
    options = usual_tree_options(data.dataset, is_lesson=not Project(data.origin).is_for_analysis)
    return convert(options, TreeSettings, from_attributes=True)
