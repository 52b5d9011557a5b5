"""Run a kernel's own source in Python, so that a tiny table need not wait for the compiler."""

import ctypes
from collections.abc import Callable, Iterator
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

# What each compiled function is in Python: its source, or for a single instruction, a stand-in.
SOURCES: dict[Any, FunctionType] = {}
STAND_INS: dict[Any, Callable[..., Any]] = {}


def _widened(value: Any) -> Any:
    """Return a value as kernels see it: they widen small integers, where NumPy would let them overflow."""
    if isinstance(value, np.void):
        return _AttributeView(value)
    return int(value) if isinstance(value, np.integer) and not isinstance(value, np.uint64) else value


class _WideningArray(np.ndarray):
    def __getitem__(self, index: Any) -> Any:
        return _widened(super().__getitem__(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(value) is int and self.dtype.kind in "iu":  # a kernel keeps the low bits, where NumPy would raise
            value = np.uint64(value % 2**64).astype(self.dtype)
        super().__setitem__(index, value)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))


class _AttributeView:
    """An element of a structured array, with its fields as attributes."""

    def __init__(self, fields: np.void) -> None:
        vars(self)["fields"] = fields

    def __getattr__(self, name: str) -> Any:
        return _widened(self.fields[name])

    def __setattr__(self, name: str, value: Any) -> None:
        self.fields[name] = value


def array_at(address: int, length: int, dtype: Any) -> Any:
    memory = (ctypes.c_byte * (length * np.dtype(dtype).itemsize)).from_address(address)
    return np.frombuffer(memory, dtype).view(_WideningArray)


def copy_record(target: _AttributeView, source: _AttributeView) -> None:
    for name in source.fields.dtype.names:
        target.fields[name] = source.fields[name]


@cache
def in_python(function: FunctionType) -> Callable[..., Any]:
    """Return a copy of a function that calls Python's versions of its steps."""
    names = dict(function.__globals__)
    for name in function.__code__.co_names:
        if callable(value := names.get(name)):
            names[name] = in_python(SOURCES[value]) if value in SOURCES else STAND_INS.get(value, value)
    return FunctionType(function.__code__, names)


def _prepared(argument: Any) -> Any:
    if isinstance(argument, tuple):
        return type(argument)(*map(_prepared, argument))
    return argument.view(_WideningArray) if isinstance(argument, np.ndarray) else argument


def largest_array(argument: Any) -> int:
    """Return the size of the largest array among a kernel's arguments."""
    return max(map(largest_array, argument)) if isinstance(argument, tuple) else int(np.size(argument))


def interpret(function: FunctionType, arguments: tuple[Any, ...]) -> Any:
    with np.errstate(all="ignore"):  # unsigned words wrap round, and a division by zero gives an infinity
        return in_python(function)(*map(_prepared, arguments))
