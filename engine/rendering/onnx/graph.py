"""An ONNX graph that is written as arithmetic."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import AttributeProto, ModelProto, helper, numpy_helper

ML = "ai.onnx.ml"
OPSETS = {"": 21, ML: 5}  # the second is the first whose trees compare doubles
IR_VERSION = 10
ROWS = "rows"


class Graph:
    def __init__(self, input_names: Collection[str]) -> None:
        self._model = ModelProto(ir_version=IR_VERSION, producer_name="Glasswood")
        self._model.opset_import.extend(helper.make_opsetid(*opset) for opset in OPSETS.items())
        self._graph, self._input_names = self._model.graph, set(input_names)
        self._graph.name = "glasswood"

    def input(self, name: str, dtype: Any, meaning: str) -> "Value":
        self._graph.input.append(helper.make_tensor_value_info(name, _tensor_type(dtype), [ROWS], meaning))
        return Value(self, name)

    def output(self, name: str, value: "Value", dtype: Any, *widths: int) -> None:
        name = self._unlike_inputs(name)
        self._graph.node.append(helper.make_node("Identity", [value.name], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, _tensor_type(dtype), [ROWS, *widths]))

    def apply(self, operator: str, *operands: Any, domain: str = "", **attributes: Any) -> "Value":
        """Add a node. An operand is a `Value` or a constant, and an array among the attributes is a tensor."""
        inputs = [each.name if isinstance(each, Value) else self._constant(each) for each in operands]
        name = self._unlike_inputs(f"{operator}_{len(self._graph.node)}")
        node = self._graph.node.add(op_type=operator, input=inputs, output=[name], domain=domain)
        for key, value in attributes.items():
            value = numpy_helper.from_array(value) if isinstance(value, np.ndarray) else value
            is_whole = isinstance(value, Integers)  # `make_attribute` would look at each of millions in turn
            node.attribute.append(value.attribute(key) if is_whole else helper.make_attribute(key, value))
        return Value(self, name)

    def serialized(self, metadata: dict[str, str]) -> bytes:
        helper.set_model_props(self._model, metadata)
        return bytes(self._model.SerializeToString())

    def _constant(self, value: Any) -> str:
        name = self._unlike_inputs(f"constant_{len(self._graph.initializer)}")
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _unlike_inputs(self, name: str) -> str:
        while name in self._input_names:
            name += "_"
        return name


@dataclass(frozen=True)
class Integers:
    """An attribute that is a long list of whole numbers."""

    values: np.ndarray

    def attribute(self, name: str) -> AttributeProto:
        return AttributeProto(name=name, type=AttributeProto.INTS, ints=self.values.astype(np.int64).tolist())


@dataclass(frozen=True)
class Value:
    """A tensor in a graph. Its arithmetic is on doubles."""

    graph: Graph
    name: str

    def apply(self, operator: str, *operands: Any, **attributes: Any) -> "Value":
        return self.graph.apply(operator, self, *operands, **attributes)

    def cast(self, dtype: Any) -> "Value":
        return self.apply("Cast", to=_tensor_type(dtype))

    def where(self, if_true: Any, if_false: Any) -> "Value":
        return self.apply("Where", if_true, if_false)

    def sum(self, keepdims: bool = False) -> "Value":
        """Add up along the second axis."""
        return self.apply("ReduceSum", [1], keepdims=int(keepdims))

    def _arithmetic(self, operator: str, other: "Value | float") -> "Value":
        return self.apply(operator, other if isinstance(other, Value) else float(other))

    def __add__(self, other: "Value | float") -> "Value":
        return self._arithmetic("Add", other)

    def __sub__(self, other: "Value | float") -> "Value":
        return self._arithmetic("Sub", other)

    def __mul__(self, other: "Value | float") -> "Value":
        return self._arithmetic("Mul", other)

    def __truediv__(self, other: "Value | float") -> "Value":
        return self._arithmetic("Div", other)

    def __floordiv__(self, other: float) -> "Value":
        return (self / other).apply("Floor")

    def __mod__(self, other: float) -> "Value":
        return self - self // other * other

    def __ge__(self, other: "Value | float") -> "Value":
        return self._arithmetic("GreaterOrEqual", other)


def _tensor_type(dtype: Any) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))
