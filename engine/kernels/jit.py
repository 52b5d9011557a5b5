"""The ways in which a function is compiled, and the single instructions that kernels use."""

from collections.abc import Callable
from typing import Any

from numba import njit, types
from numba.extending import intrinsic

from .numba_internals import NO_REFERENCE_COUNTS, StepCompiler, as_value, keep_on_disk

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True} | NO_REFERENCE_COUNTS


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls. It cannot allocate: callers hand it every array."""
    compiled = njit(nogil=True, **_OPTIONS)(function)
    keep_on_disk(compiled)
    return compiled


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a named step of a kernel. It is inlined there, and Python cannot call it."""
    return njit(forceinline=True, no_cpython_wrapper=True, pipeline_class=StepCompiler, **_OPTIONS)(function)


def _pick(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), generate


def _trailing_zeros(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.uint64(types.uint64), generate


def _array_at(_: Any, address: Any, length: Any, dtype: Any) -> Any:
    kind = types.Array(dtype.dtype, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(kind)(context, builder)
        size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
        data, size = builder.inttoptr(arguments[0], array.data.type), context.get_constant(types.intp, size)
        context.populate_array(array, data=data, shape=[arguments[1]], strides=[size], itemsize=size, meminfo=None)
        return as_value(array)

    return kind(types.int64, types.intp, dtype), generate


# `pick(condition, a, b)` is `a if condition else b` on integers, but the compiler may not turn it into a jump.
pick: Callable[..., Any] = intrinsic(_pick)
trailing_zeros: Callable[..., Any] = intrinsic(_trailing_zeros)
# `array_at(address, length, dtype)` is an array over memory that the caller keeps alive.
array_at: Callable[..., Any] = intrinsic(_array_at)
