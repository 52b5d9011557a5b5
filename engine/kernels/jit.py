"""The ways in which a function is compiled, and the single instructions that kernels use."""

from collections.abc import Callable
from typing import Any

from numba import njit, types
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic

from .cache import keep_on_disk

# Without `_nrt=False` each use of an array updates a reference count that all threads fight over.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_STEP_OPTIONS: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls. It cannot allocate: callers hand it every array."""
    compiled = njit(nogil=True, **_OPTIONS)(function)
    keep_on_disk(compiled)
    return compiled


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a named step of a kernel. It is inlined there, and Python cannot call it."""
    return njit(**_STEP_OPTIONS)(function)


def _pick(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), generate


# `pick(condition, a, b)` is `a if condition else b` on integers, but the compiler may not turn it into a jump.
pick: Callable[..., Any] = intrinsic(_pick)
trailing_zeros: Callable[..., Any] = numbers.trailing_zeros
