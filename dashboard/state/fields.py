"""How a page declares its choices: a class of typed fields in `choices/`, which the workspace keeps."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, Literal, Protocol, Self, TypeVar, get_args, get_type_hints, overload

from .choice import Choice

T = TypeVar("T")

# What a choice or a result refers to. It lapses when that changes; `Project.stamp` has the details.
Scope = Literal[
    "visit",  # nothing: it never lapses
    "table",  # the file or sample, however it is read
    "target",  # that, and the classes to predict
    "data",  # that, and the reading options, the columns and the split
    "id3",  # the data and the tree's settings
    "tree",  # those, and the hand edits
    "forest",  # the data and the forest's settings
    "weights",  # those, and the weighting
    "shown",  # whichever tree the stepper and the viewer show
    "opened",  # the model file that was opened
    "model",  # the chosen model's trees and weights, and the rows that it is measured on
]

FIELDS: dict[str, "Field"] = {}


@dataclass(eq=False)
class Field(Generic[T]):
    """One choice, declared as `step: Field[int] = Field(1, "shown", link="step")`.

    `link` is its name in the address of a sample; with several, the first is written and all are read. `among` holds
    every value that it may take, and `formerly` maps values that older links and projects hold to today's.

    A `saved` field is part of the project, so its name and type are part of the project file's format. Its values are
    plain and are never changed in place: None, bool, int, float, str, `Upload`, and tuples, dicts and frozen
    dataclasses of these. Any other field can hold anything.
    """

    default: T
    scope: Scope = "data"
    link: str | tuple[str, ...] = ()
    saved: bool = True
    among: Container | None = None
    formerly: Mapping[str, T] = field(default_factory=dict)

    def __set_name__(self, owner: type["Choices"], name: str) -> None:
        assert self.saved or not self.link, "a link opens a project, so it can hold only saved fields"
        self._owner, self._attribute, self.name = owner, name, f"{owner.group}.{name}"
        self.link_names = (self.link,) if isinstance(self.link, str) else self.link
        FIELDS[self.name] = self

    @property
    def is_work(self) -> bool:
        """Whether it holds something that a person made or gave, rather than a setting or a view."""
        return self.saved and not self.link and self.value_type not in (bool, int, float, str, int | None)

    @cached_property
    def value_type(self) -> Any:
        return get_args(get_type_hints(self._owner)[self._attribute])[0]

    @overload
    def __get__(self, choices: None, owner: type) -> Self: ...

    @overload
    def __get__(self, choices: "Choices", owner: type) -> "FieldChoice[T]": ...

    def __get__(self, choices: "Choices | None", owner: type) -> "Self | FieldChoice[T]":
        return self if choices is None else FieldChoice.of(choices.keeper, self, self.default, self.among)

    def __repr__(self) -> str:
        return self.name


class Keeper(Protocol):
    """What holds the fields' values: the workspace."""

    def read(self, field: Field[T], default: T, among: Container | None) -> T: ...

    def write(self, field: Field[T], value: T, default: T) -> None: ...


@dataclass(frozen=True)
class FieldChoice(Choice[T]):
    """A field's value in one workspace. A page narrows it with what only the page knows."""

    keeper: Keeper
    field: Field[T]
    default: T
    options: Container | None

    @staticmethod
    def of(keeper: Keeper, field: Field[T], default: T, among: Container | None) -> "FieldChoice[T]":
        def get() -> T:
            return keeper.read(field, default, among)

        def set_(value: T) -> None:
            keeper.write(field, value, default)

        widget_key = field.link_names[0] if field.link_names else field.name
        return FieldChoice(widget_key, get, set_, keeper, field, default, among)

    def among(self, options: Container) -> "FieldChoice[T]":
        """The same choice, which reads as its default while its value is not one of `options`."""
        return self.of(self.keeper, self.field, self.default, options)

    def starting_at(self, default: T) -> "FieldChoice[T]":
        """The same choice with another default."""
        return self.of(self.keeper, self.field, default, self.options)


@dataclass(frozen=True)
class Choices:
    """The fields of one page, bound to a workspace: `workspace.grow.step` is a `Choice[int]`."""

    group: ClassVar[str]
    keeper: Keeper
