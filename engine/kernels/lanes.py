"""Vectors: a number for each of `WIDTH` rows, as one value that a kernel can add and multiply.

LLVM splits such a vector among whatever registers the processor has. A loop over an array would instead test for
overlaps on every entry, and could keep no running sum in registers. In Python, the same source runs on NumPy arrays.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from .jit import instruction

LANES = 64  # rows that are tested together, one for each bit of a word
WIDTH = 16  # rows in a vector: a few such fit the registers of any processor

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_SHIFTS = np.arange(LANES, dtype=np.uint64)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__("vector")


_VECTOR_TYPE = _Vector()
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _in_every_lane(builder: Any, value: Any, count: int = WIDTH) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), count)(None))


def _define(operation: Any, name: str) -> None:
    """Let an operator take a vector on its left, and a vector or a number on its right."""

    def generate(_: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, name)(arguments[0], _in_every_lane(builder, arguments[1]), flags=["contract"])

    type_callable(operation)(lambda _: lambda left, right: _VECTOR_TYPE if left == _VECTOR_TYPE else None)
    lower_builtin(operation, _Vector, _Vector)(lower_builtin(operation, _Vector, types.float64)(generate))


_define(operator.add, "fadd")
_define(operator.mul, "fmul")


def _address(context: Any, builder: Any, kind: Any, array: Any, vector: Any = _VECTOR) -> Any:
    return builder.bitcast(context.make_array(kind)(context, builder, array).data, vector.as_pointer())


def _load(_: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments[0]), align=8, typ=_VECTOR)

    return _VECTOR_TYPE(array), generate


def _store(_: Any, array: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[1], _address(context, builder, array, arguments[0]), align=8)
        return context.get_dummy_value()

    return types.none(array, _VECTOR_TYPE), generate


def _where(_: Any, bits: Any, if_set: Any, if_clear: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = builder.bitcast(builder.trunc(arguments[0], ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))
        return builder.select(mask, *(_in_every_lane(builder, each) for each in arguments[1:]))

    return _VECTOR_TYPE(types.uint64, if_set, if_clear), generate


def _test(kind: Any, in_llvm: Callable[..., Any], in_python: Callable[..., Any]) -> Callable[..., Any]:
    """Return an instruction that reads LANES cells as `kind`, tests each against one value, and gives a bit a cell."""

    def typed(_: Any, cells: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = _in_every_lane(builder, arguments[1], LANES)
            lanes = builder.load(_address(context, builder, cells, arguments[0], values.type), align=8, typ=values.type)
            return builder.bitcast(in_llvm(builder, lanes, values), ir.IntType(LANES))

        return types.uint64(cells, kind), generate

    def stand_in(cells: Any, value: Any) -> Any:
        return (in_python(np.asarray(cells).view(kind.name), value).astype(np.uint64) << _SHIFTS).sum()

    return instruction(typed, stand_in)


def _has_bit(builder: Any, codes: Any, mask: Any) -> Any:
    bits = builder.and_(builder.lshr(mask, builder.and_(codes, codes.type(63))), codes.type(1))
    return builder.icmp_unsigned("!=", bits, codes.type(0))


equal = _test(types.int64, lambda builder, *pair: builder.icmp_signed("==", *pair), operator.eq)
in_mask = _test(types.int64, _has_bit, lambda codes, mask: mask >> (codes & 63) & 1)
# A missing number passes neither of these.
above = _test(types.float64, lambda builder, *pair: builder.fcmp_ordered(">", *pair), operator.gt)
at_most = _test(types.float64, lambda builder, *pair: builder.fcmp_ordered("<=", *pair), operator.le)
# `load(array)` and `store(array, vector)` take a contiguous array of WIDTH float64.
load = instruction(_load, np.copy)
store = instruction(_store, np.copyto)
# `where(bits, a, b)` has `a` in the lanes whose bit is set, and `b` in the others. Each is a vector or a float64.
where = instruction(_where, lambda bits, a, b: np.where(bits >> _SHIFTS[:WIDTH] & 1, a, b))
