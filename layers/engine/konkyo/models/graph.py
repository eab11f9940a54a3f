"""Building blocks for an ONNX graph whose large matrices are int8."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

FUSED = "com.microsoft"
OFFSETS = np.arange(-512, 512)
"""How far apart two tokens can be."""
# Seven bits: with eight, CPUs without VNNI overflow their 16-bit sums and give other scores.
_WEIGHT_LIMIT = 63
_SWITCH = "tuned"


def quantise_rows(matrix: NDArray[Any], limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(matrix).max(axis=1).astype(np.float32), 1e-8) / np.float32(limit)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


class Graph:
    """Values are passed around by name. The inputs are `words` (vectors), `positions` and `segments`."""

    def __init__(self, config: dict[str, Any], weights: Any) -> None:
        """`weights` gives each of the checkpoint's arrays by name."""
        self.config = config
        self.weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._is_tuned = False
        self._scaled: dict[str, tuple[str, str]] = {}

    def finish(self, output: str) -> onnx.ModelProto:
        inputs = [
            helper.make_tensor_value_info("words", TensorProto.FLOAT, [1, "n", "width"]),
            helper.make_tensor_value_info("positions", TensorProto.INT64, [1, "n"]),
            helper.make_tensor_value_info("segments", TensorProto.INT64, [1, "n"]),
        ]
        if self._is_tuned:
            inputs.append(helper.make_tensor_value_info(_SWITCH, TensorProto.FLOAT, [1]))
            self._constants.append(numpy_helper.from_array(np.ones(1, np.float32), _SWITCH))
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "model", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def int8_product(self, value: str, matrix: NDArray[Any], bias: str = "") -> str:
        """`value` times the transpose of `matrix`."""
        rounded, scales = quantise_rows(matrix, _WEIGHT_LIMIT)
        return self.op(
            "DynamicQuantizeMatMul", value, self.constant(rounded.T), self.constant(scales), "", bias, domain=FUSED
        )

    def with_tuning(self, product: str, value: str, name: str) -> str:
        """A tuning that was not merged stays beside its matrix, where it can be switched off."""
        if f"{name}.down" not in self.weights:
            return product
        self._is_tuned = True
        thin = self.op("Mul", self.op("MatMul", value, self.weight(f"{name}.down")), _SWITCH)
        return self.op("Add", product, self.op("MatMul", thin, self.weight(f"{name}.up")))

    def int8_product_by_token(self, value: str, matrix: NDArray[Any]) -> str:
        """For where a few tokens have values far beyond the others', which one shared scale would round to zero."""
        if value not in self._scaled:
            peak = self.op("ReduceMax", self.op("Abs", value), axes=[-1])
            peak = self.op("Add", peak, self.constant(np.array(1e-9, np.float32)))
            self._scaled[value] = self.op("Mul", value, self.op("Reciprocal", peak)), peak
        scaled, peak = self._scaled[value]
        return self.op("Mul", self.int8_product(scaled, matrix), peak)

    def first_token(self, value: str, axis: int = 1) -> str:
        return self.op("Slice", value, self.integers(0), self.integers(1), self.integers(axis))

    def by_offset(self, table: NDArray[Any]) -> str:
        """For each query and key, the row of `table` for the key's position less the query's. Rows follow OFFSETS."""
        keys, queries = (self.op("Unsqueeze", "positions", self.integers(axis)) for axis in (1, 2))
        rows = self.op("Sub", self.op("Sub", keys, queries), self.integers(OFFSETS[0]))
        return self.op("Gather", self.constant(table), rows)

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def weight(self, name: str) -> str:
        return self.constant(self.weights[name].astype(np.float32))

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def op(self, kind: str, *inputs: str, domain: str = "", **attributes: Any) -> str:
        name = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], domain=domain, **attributes))
        return name
