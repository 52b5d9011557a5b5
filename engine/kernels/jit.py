"""The two ways in which a function is compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls. It cannot allocate: callers hand it every array."""
    # Without `_nrt=False` each use of an array updates a reference count that all threads fight over.
    options = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:  # no folder is writable, so each start compiles
        return njit(**options)(function)


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a named step of a kernel. It is inlined there, and Python cannot call it."""
    options = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return njit(forceinline=True, **options)(function)
