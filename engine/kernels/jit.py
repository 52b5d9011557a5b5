"""The decorators that compile a function, and the single instructions that kernels use."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, overload

from . import interpreter
from .numba_internals import NO_REFERENCE_COUNTS, StepCompiler, as_value, keep_on_disk

u64: Any = np.uint64  # an unsigned index spares numba its test for negative ones
i64: Any = np.int64  # a step is compiled again for each bare constant that it is given, but not for this

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True} | NO_REFERENCE_COUNTS
_STEP: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True, "pipeline_class": StepCompiler}

MOST_INTERPRETED = 5_000  # elements in a kernel's largest array

# The thread, if any, that is compiling kernels in the background.
compiling_thread: threading.Thread | None = None


def kernel(function: Any) -> Callable[..., Any]:
    """Compile a function that Python calls. It cannot allocate: callers hand it every array.

    Until the background thread has compiled it, a call with small arrays runs its source in Python.
    """
    compiled = njit(nogil=True, **_OPTIONS)(function)
    keep_on_disk(compiled)

    @wraps(function)
    def run(*arguments: Any) -> Any:
        if _should_interpret(compiled, arguments):
            return interpreter.interpret(function, arguments)
        return compiled(*arguments)

    return run


def _should_interpret(compiled: Any, arguments: tuple[Any, ...]) -> bool:
    if compiling_thread is None or compiling_thread is threading.current_thread() or compiled.signatures:
        return False
    return interpreter.largest_array(arguments) <= MOST_INTERPRETED


def step(function: Any) -> Callable[..., Any]:
    """Compile a named step of a kernel. It is inlined there, and Python cannot call it."""
    return _as_step(function, **_STEP)


def by_type(steps: dict[type, Callable[..., Any]]) -> Callable[..., Any]:
    """Return a step that is whichever of these suits its first argument. The others are not compiled."""
    sources = {kind: interpreter.SOURCES[each] for kind, each in steps.items()}

    def chosen(first: Any, *rest: Any) -> Any:
        return interpreter.in_python(sources[type(first)])(first, *rest)

    options: Any = _STEP | _OPTIONS
    overload(chosen, jit_options=options, strict=False)(lambda *types: sources[types[0].instance_class])
    return chosen


def view_step(function: Any) -> Callable[..., Any]:
    """Compile a step that returns part of an array. numba allows that only if it copies the step into its callers."""
    return _as_step(function, inline="always")


def _as_step(function: Any, **options: Any) -> Callable[..., Any]:
    compiled: Callable[..., Any] = njit(**options, **_OPTIONS)(function)
    interpreter.SOURCES[compiled] = function
    return compiled


@step
def bits_of(number: float) -> Any:
    """Return a float's bits. They keep positive floats in order, and `pick` between them, unlike floats, is no jump."""
    return np.float64(number).view(np.int64)


def instruction(generator: Any, stand_in: Callable[..., Any]) -> Callable[..., Any]:
    """Return a function that `generator` writes in LLVM, and that `stand_in` does in Python."""
    compiled: Callable[..., Any] = intrinsic(generator)
    interpreter.STAND_INS[compiled] = stand_in
    return compiled


def _pick(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    kind = types.float64 if isinstance(if_true, types.Float) else types.int64
    return kind(types.boolean, kind, kind), generate


def _trailing_zeros(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, False))

    return types.uint64(types.uint64), generate


def _copy_record(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = ir.IntType(8 * source.size)
        into, out_of = (builder.bitcast(each, whole.as_pointer()) for each in arguments)
        builder.store(builder.load(out_of, align=1, typ=whole), into, align=1)
        return context.get_dummy_value()

    return (types.none(target, source), generate) if target == source else None


def _array_at(_: Any, address: Any, length: Any, dtype: Any) -> Any:
    kind = types.Array(dtype.dtype, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(kind)(context, builder)
        size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
        data, size = builder.inttoptr(arguments[0], array.data.type), context.get_constant(types.intp, size)
        context.populate_array(array, data=data, shape=[arguments[1]], strides=[size], itemsize=size, meminfo=None)
        return as_value(array)

    return kind(types.int64, types.intp, dtype), generate


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), context.get_value_type(types.voidptr))
        options = [context.get_constant(types.int32, each) for each in (0, 3, 1)]  # to be read, soon, as data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(each.type for each in options)])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), [address, *options])
        return context.get_dummy_value()

    return types.none(array, types.intp), generate


# `pick(condition, a, b)` is `a if condition else b`, but the compiler may not turn it into a jump.
pick = instruction(_pick, lambda condition, if_true, if_false: if_true if condition else if_false)
trailing_zeros = instruction(_trailing_zeros, lambda word: u64(np.bitwise_count(~word & (word - u64(1)))))
# `prefetch(array, index)` starts to bring an element into the cache. Any index is safe.
prefetch = instruction(_prefetch, lambda array, index: None)
# `array_at(address, length, dtype)` is an array over memory that the caller keeps alive.
array_at = instruction(_array_at, interpreter.array_at)
# `copy_record(target, source)` copies one element of a structured array. numba's assignment moves a byte at a time.
copy_record = instruction(_copy_record, interpreter.copy_record)
