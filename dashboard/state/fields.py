"""How a page declares its choices: as a class of typed fields, whose values a workspace holds."""

from collections.abc import Container
from dataclasses import KW_ONLY, dataclass, replace
from enum import Enum, EnumType, auto
from functools import cached_property
from typing import Any, Generic, Protocol, Self, TypeVar, get_args, get_type_hints, overload

from .choice import Choice

T = TypeVar("T")


class Scope(Enum):
    """What a choice or a result depends on. It lapses when that changes; see `Project.scope_key`."""

    NONE = auto()  # it never lapses
    TABLE = auto()  # the file or sample, however it is read
    KIND = auto()  # that, and whether the target is classes or a number
    TARGET = auto()  # that, and the classes or the number to predict
    DATA = auto()  # that, and the reading options, the columns and the split
    ID3 = auto()  # the data and the tree's settings
    TREE = auto()  # those, and the hand edits
    FOREST = auto()  # the data and the forest's settings
    WEIGHTS = auto()  # those, and the weighting
    SHOWN_TREE = auto()  # whichever tree the stepper and the viewer show
    OPENED = auto()  # the model file that was opened
    MODEL = auto()  # the selected model's trees and weights, and the rows that it is measured on


SAVED_FIELDS: dict[str, "Field"] = {}  # by their keys in the project file


@dataclass(eq=False, repr=False)
class Field(Generic[T]):
    """One choice, declared as `step: Field[int] = Field(1, Scope.SHOWN_TREE, "grow.step", link="step")`.

    default: None for a value that is not optional means that the page gives the default, with `starting_at`.
    saved_as: its key in the project file, which stays the same when the field is renamed. msgspec checks a saved value
        against the field's type, and it is never changed in place. Without a key, the field can hold anything.
    link: its name in the address of a sample.
    is_work: whether it holds something that a person made or gave, rather than a setting or a view.
    """

    default: Any
    scope: Scope
    saved_as: str | None = None
    _: KW_ONLY
    link: str | None = None
    is_work: bool = False

    def __set_name__(self, owner: type["Choices"], name: str) -> None:
        assert self.saved_as or not self.link, "a link opens a project, so it can hold only saved fields"
        self._owner, self._attribute = owner, name
        self.name = self.link or f"{owner.__name__}.{name}"
        if self.saved_as:
            SAVED_FIELDS[self.saved_as] = self

    @cached_property
    def value_type(self) -> Any:
        return get_args(get_type_hints(self._owner, include_extras=True)[self._attribute])[0]

    @property
    def is_enum(self) -> bool:
        return isinstance(self.value_type, EnumType)

    @overload
    def __get__(self, choices: None, owner: type) -> Self: ...
    @overload
    def __get__(self, choices: "Choices", owner: type) -> "FieldChoice[T]": ...
    def __get__(self, choices: "Choices | None", owner: type) -> "Self | FieldChoice[T]":
        return self if choices is None else FieldChoice.of(choices.values, self, self.default, None)

    def __repr__(self) -> str:
        return self.name


class FieldValues(Protocol):
    def read(self, field: Field[T], default: T, among: Container | None) -> T: ...

    def write(self, field: Field[T], value: T, default: T) -> None: ...


@dataclass(frozen=True)
class FieldChoice(Choice[T]):
    """A field's value in one workspace. A page narrows it with what only the page knows."""

    values: FieldValues
    field: Field[T]
    default: T
    options: Container | None

    @staticmethod
    def of(values: FieldValues, field: Field[T], default: T, among: Container | None) -> "FieldChoice[T]":
        def set_(value: Any) -> None:
            # Tabs report their label, not the member that it stands for.
            values.write(field, field.value_type(value) if field.is_enum else value, default)

        return FieldChoice(field.name, lambda: values.read(field, default, among), set_, values, field, default, among)

    def among(self, options: Container) -> "FieldChoice[T]":
        """The same choice, which reads as its default while its value is not one of `options`."""
        return self.of(self.values, self.field, self.default, options)

    def starting_at(self, default: T) -> "FieldChoice[T]":
        """The same choice with another default."""
        return self.of(self.values, self.field, default, self.options)


@dataclass(frozen=True)
class Choices:
    """A group of fields, bound to a workspace: `workspace.grow.step` is a `Choice[int]`."""

    values: FieldValues

    def __init_subclass__(cls, copy_as: str | None = None, scope: Scope = Scope.NONE) -> None:
        """With `copy_as`, a subclass gets its own copy of each inherited field, in `scope` and without a link."""
        for name, field in vars(cls.__mro__[1]).items():
            if copy_as and isinstance(field, Field):
                saved_as = field.saved_as and f"{copy_as}.{field.saved_as.partition('.')[2]}"
                setattr(cls, name, copy := replace(field, scope=scope, saved_as=saved_as, link=None))
                copy.__set_name__(cls, name)
