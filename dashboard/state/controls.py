"""The models' settings as choices for widgets, each with the values that it may take."""

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import ClassVar, Generic, TypeVar

from engine.criteria import CATEGORICAL_SPLITS, CRITERIA
from engine.errors import MAX_SEED, MAX_TREES
from engine.forests import TUNED

from .choice import Choice
from .history import History
from .settings import Between

T = TypeVar("T")

# What an address or a project file may ask for, by the setting's name. A page's control must accept all of it.
ALLOWED: dict[str, Container] = {}


@dataclass(frozen=True)
class SettingChoice(Choice[T]):
    """A setting's value in one workspace."""

    allowed: Container


class Setting(Generic[T]):
    """Stands for the field of the same name in the project's settings."""

    def __init__(self, allowed: Container) -> None:
        self._allowed = allowed

    def __set_name__(self, owner: type, name: str) -> None:
        self._name, ALLOWED[name] = name, self._allowed

    def __get__(self, controls: "Controls", owner: type) -> SettingChoice[T]:
        history, part = controls.history, controls.part

        def get() -> T:
            return getattr(getattr(history.project, part), self._name)

        def set_(value: T) -> None:
            history.change(**{part: replace(getattr(history.project, part), **{self._name: value})})

        return SettingChoice(f"{part}.{self._name}", get, set_, self._allowed)


@dataclass(frozen=True)
class Controls:
    """The settings in one `part` of a project: `workspace.tree_controls.max_depth` is a `Choice[int | None]`."""

    part: ClassVar[str]
    history: History


class GrowthControls(Controls):
    """Those that the tree and the forest both have."""

    criterion = Setting[str](tuple(CRITERIA))
    categorical_split = Setting[str](CATEGORICAL_SPLITS)
    max_depth = Setting[int | None](Between(int, 1, 10_000, (None,)))
    min_samples_leaf = Setting[int](Between(int, 1, 1_000_000))
    class_weight = Setting[str | None]((None, "balanced"))

    @property
    def is_balanced(self) -> Choice[bool]:
        return self.class_weight.shown_as(bool, lambda is_on: "balanced" if is_on else None)


class TreeControls(GrowthControls):
    part = "tree_settings"

    max_leaf_nodes = Setting[int | str | None](Between(int, 1, 10_000, ("auto", None)))
    min_gain = Setting[float](Between(float, 0, 1))
    prune_confidence = Setting[float | None](Between(float, 0.001, 0.5, (None,)))


class ForestControls(GrowthControls):
    part = "forest_settings"

    n_estimators = Setting[int](Between(int, 1, MAX_TREES))
    max_features = Setting[str | int | None](Between(int, 1, 10_000, ("sqrt", "log2", TUNED, None)))
    shuffled_share = Setting[float](Between(float, 0, 1))
    random_state = Setting[int](Between(int, 0, MAX_SEED))


class WeightingControls(Controls):
    part = "weighting"

    rows = Setting[str](("validation", "out-of-bag"))
    power = Setting[float](Between(float, 1, 100))
