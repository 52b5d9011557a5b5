"""What a visitor gave and chose. Everything else can be worked out from it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from msgspec import convert

from engine.preparation import usual_tree_options

from .data import Data, Origin, Upload
from .fields import Field, Scope
from .model_choices import ModelChoices, ModelKind, OpenedChoices, SharedChoices
from .settings import ForestSettings, TreeSettings, Weighting

T = TypeVar("T")

BUSINESS_SAMPLE = "churn"


@dataclass(frozen=True)
class Project:
    """Plain values, which can be saved and compared. `choices` holds the fields that are not at their defaults."""

    origin: Origin
    tree_settings: TreeSettings = field(default_factory=TreeSettings)
    forest_settings: ForestSettings = field(default_factory=ForestSettings)
    weighting: Weighting = field(default_factory=Weighting)
    choices: Mapping[Field, Any] = field(default_factory=dict)

    def __getitem__(self, field: Field[T]) -> T:
        return self.choices.get(field, field.default)

    @property
    def is_upload(self) -> bool:
        return isinstance(self.origin.source, Upload)

    @property
    def is_for_analysis(self) -> bool:
        """Whether the table is one to get answers from, and not one to learn the algorithm on."""
        return self.is_upload or self.origin.source == BUSINESS_SAMPLE

    @property
    def files(self) -> frozenset[tuple[str, bytes]]:
        """The name and the bytes of every file that the visitor gave."""
        values = (self.origin.source, self.origin.test_file, *self.choices.values())
        return frozenset((each.name, each.content) for each in values if isinstance(each, Upload))

    @property
    def has_own_work(self) -> bool:
        """Whether it holds anything that the visitor uploaded, typed or edited."""
        return bool(self.files or self.origin.kinds) or any(each.is_work for each in self.choices)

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

    def scope_key(self, scope: Scope) -> Hashable:
        """A value that changes whenever the thing that `scope` names does."""
        origin, key, is_opened = self.origin, self.scope_key, self.model_kind == ModelKind.OPENED
        match scope:
            case Scope.NONE:
                return ()
            case Scope.TABLE:
                return origin.source if isinstance(origin.source, str) else (origin.source.name, origin.source.content)
            case Scope.TARGET:
                return key(Scope.TABLE), origin.recipe.target, origin.recipe.bands, origin.recipe.edges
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


def usual_tree_settings(data: Data) -> TreeSettings:
    """The settings with which a table's single tree starts."""
    if not Project(data.origin).is_for_analysis:
        return TreeSettings()
    return convert(usual_tree_options(data.dataset), TreeSettings, from_attributes=True)
