"""The models' settings, typed with the values that a control, a link or a project file may give them.

The fields of `TreeSettings` and `ForestSettings` are those of the engine's options.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, inspect, structs

from engine.criteria import CRITERIA, DEFAULT_CRITERION, NUMBER_CRITERIA
from engine.errors import MAX_SEED, MAX_TREES
from engine.forests import TUNED
from engine.models import ForestOptions, TreeOptions

from .choice import Choice


def one_of(names: Iterable[str]) -> Meta:
    """The constraint on a text that must be a name in one of the engine's registries."""
    return Meta(pattern=rf"\A({'|'.join(map(re.escape, names))})\Z")


Share = Annotated[float, Meta(ge=0, le=1)]
Fraction = Annotated[float, Meta(gt=0, lt=1)]
Count = Annotated[int, Meta(ge=1, le=10_000)]
LeafRows = Annotated[int, Meta(ge=1, le=1_000_000)]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]
CriterionName = Annotated[str, one_of(CRITERIA | NUMBER_CRITERIA)]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class TreeSettings(Settings, frozen=True):
    criterion: CriterionName = DEFAULT_CRITERION
    categorical_split: Annotated[str, one_of(TreeOptions.categorical_splits)] = "multiway"
    max_depth: Count | None = None
    min_samples_leaf: LeafRows = 1
    min_gain: Annotated[float, Meta(ge=0, le=1e24)] = 0.0  # a variance is in the target's units, squared
    prune_confidence: Annotated[float, Meta(ge=0.001, le=0.5)] | None = None
    class_weight: Literal["balanced"] | None = None
    max_leaf_nodes: Count | Literal["auto"] | None = None

    @property
    def options(self) -> TreeOptions:
        return TreeOptions(**structs.asdict(self))


class ForestSettings(Settings, frozen=True):
    n_estimators: Annotated[int, Meta(ge=1, le=MAX_TREES)] = 100
    max_features: Annotated[str, one_of(["sqrt", "log2", TUNED])] | Count | Fraction | None = "sqrt"
    criterion: CriterionName = DEFAULT_CRITERION
    categorical_split: Annotated[str, one_of(ForestOptions.categorical_splits)] = "binary"
    max_depth: Count | None = None
    min_samples_leaf: LeafRows | Literal["auto"] = 1
    class_weight: Literal["balanced"] | None = None
    shuffled_share: Share = 0.0
    random_state: Seed = 0
    category_penalty: Annotated[float, Meta(ge=0, le=100)] = 1.0
    correction: bool = False

    @property
    def options(self) -> ForestOptions:
        """With the rule by which a fit adds up its totals anyway. The visitor's own rule is applied afterwards."""
        fields = structs.asdict(self)
        return ForestOptions.for_numbers(**fields) if self.criterion in NUMBER_CRITERIA else ForestOptions(**fields)


class WeightRows(StrEnum):
    VALIDATION = "validation"
    OUT_OF_BAG = "out-of-bag"


class Weighting(Settings, frozen=True):
    """Which rows the trees' weights are measured on, and the power that sharpens them."""

    rows: WeightRows = WeightRows.VALIDATION
    power: Annotated[float, Meta(ge=1, le=100)] = 1.0


@dataclass(frozen=True)
class SettingChoice(Choice[Any]):
    """One setting's value in a workspace, and its declared type."""

    value_type: Any

    @property
    def bounds(self) -> tuple[Any, Any]:
        """The least and the greatest number that the setting takes."""
        declared = inspect.type_info(self.value_type)
        for each in declared.types if isinstance(declared, inspect.UnionType) else [declared]:
            if isinstance(each, inspect.IntType | inspect.FloatType):
                number: Callable = int if isinstance(each, inspect.IntType) else float
                return number(each.ge), number(each.le)
        raise TypeError(f"{self.name} is not a number")


@dataclass(frozen=True)
class Controls:
    """A choice for each field of some settings: `workspace.tree_controls.max_depth` shows and sets the depth."""

    settings: Choice[Any]

    def __getattr__(self, name: str) -> SettingChoice:
        settings = self.settings
        if name not in (types := type(settings.value).__annotations__):
            raise AttributeError(name)

        def set_(value: Any) -> None:
            settings.set(structs.replace(settings.value, **{name: value}))

        return SettingChoice(f"{settings.name}.{name}", lambda: getattr(settings.value, name), set_, types[name])

    @property
    def is_balanced(self) -> Choice[bool]:
        return self.class_weight.shown_as(bool, lambda is_on: "balanced" if is_on else None)
