"""What a visitor gave and chose. Everything else can be worked out from it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from .choices.shared import FOREST, OPENED, TREE, SharedChoices
from .data import Origin, Upload
from .fields import Field, Scope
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
        """Whether it holds any such thing that a link does not."""
        return bool(self.files) or any(each.is_work and each is not SharedChoices.hand_edits for each in self.choices)

    @property
    def first_model_kind(self) -> str:
        return FOREST if self.is_for_analysis else TREE

    @property
    def model_kind(self) -> str:
        kind = self[SharedChoices.model_kind]
        return (
            self.first_model_kind if kind is None or (kind == OPENED and not self[SharedChoices.opened_file]) else kind
        )

    def changed(self, **changes: Any) -> "Project":
        """A copy with these changes, and without the choices that lapse with them."""
        after = replace(self, **changes)
        lapsed = {scope for scope in {each.scope for each in after.choices} if after.stamp(scope) != self.stamp(scope)}
        return replace(
            after, choices={each: value for each, value in after.choices.items() if each.scope not in lapsed}
        )

    def stamp(self, scope: Scope) -> Hashable:
        """A value that changes whenever the thing that `scope` names does."""
        source = self.origin.source
        match scope:
            case "visit":
                return ()
            case "table":
                return source if isinstance(source, str) else (source.name, source.content)
            case "target":
                recipe = self.origin.recipe
                return self.stamp("table"), recipe.target, recipe.bands, recipe.edges
            case "data":
                return self.origin
            case "id3":
                return self.origin, self.tree_settings
            case "tree":
                return self.stamp("id3"), self[SharedChoices.hand_edits]
            case "forest":
                return self.origin, self.forest_settings
            case "weights":
                return self.stamp("forest"), self.weighting
            case "opened":
                return self[SharedChoices.opened_file]
            case "shown" if self.model_kind == OPENED:
                return self.stamp("model"), self[SharedChoices.opened_tree]
            case "shown":
                index = self[SharedChoices.shown_index]
                return self.stamp("tree") if index is None else (self.stamp("forest"), index)
            case "model" if self.model_kind == OPENED:
                return self.stamp("opened"), self[SharedChoices.labelled_file], self[SharedChoices.labelled_target]
            case "model":
                return self.stamp("tree" if self.model_kind == TREE else "weights")
