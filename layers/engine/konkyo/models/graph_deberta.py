"""DeBERTa-v3: a reranker's logit, or the log-odds of "entails" and of "contradicts", each against "neutral"."""

import math

import numpy as np
import onnx
from numpy.typing import NDArray

from konkyo.models.graph import FUSED, OFFSETS
from konkyo.models.graph_bert import Bert


class Deberta(Bert):
    """BERT's layers, with attention that also weighs how far apart two tokens are."""

    PROJECTIONS = ("query_proj", "key_proj", "value_proj")

    def build(self) -> onnx.ModelProto:
        rows = self.by_offset(self.buckets())
        # A short input uses few of the distances, and only those are multiplied.
        self._first = self.op("Reshape", self.op("ReduceMin", rows), self.integers(1))
        self._end = self.op("Add", self.op("Reshape", self.op("ReduceMax", rows), self.integers(1)), self.integers(1))
        self._rows = self.op(
            "Expand", self.op("Sub", rows, self._first), self.integers(self.config["num_attention_heads"], 1, 1)
        )
        self._rows_by_key = self.op("Transpose", self._rows, perm=[0, 2, 1])
        return super().build()

    def buckets(self) -> NDArray[np.int64]:
        """For each of OFFSETS, which column of `distances` stands for it."""
        middle = self.config["position_buckets"] // 2
        far = np.log(np.maximum(abs(OFFSETS), 1) / middle) / math.log(
            (self.config["max_position_embeddings"] - 1) / middle
        )
        buckets = np.where(abs(OFFSETS) <= middle, OFFSETS, np.sign(OFFSETS) * (np.ceil(far * (middle - 1)) + middle))
        return np.array(np.clip(2 * middle - buckets, 0, 4 * middle - 1), np.int64)

    def _embeddings(self) -> str:
        return self._norm("words", "embeddings")

    def _attention_bias(self, queries: str, keys: str, name: str, *, first_only: bool) -> str:
        rows, by_key = self._rows, self._rows_by_key
        if first_only:
            rows, by_key = self.first_token(rows), self.first_token(by_key, axis=2)
        to_key = self._against_distances(queries, f"{name}.key_proj", rows)
        to_query = self._against_distances(keys, f"{name}.query_proj", by_key)
        return self.op(
            "Unsqueeze", self.op("Add", to_key, self.op("Transpose", to_query, perm=[0, 2, 1])), self.integers(0)
        )

    def distances(self, projection: str) -> NDArray[np.float32]:
        """For each head, a column for each distance, which has been through the projection and is scaled."""
        table = self.weights["encoder.rel_embeddings.weight"].astype(np.float32)
        spread = np.sqrt(table.var(1, keepdims=True) + self.config["layer_norm_eps"])
        table = (table - table.mean(1, keepdims=True)) / spread
        table = table * self.weights["encoder.LayerNorm.weight"] + self.weights["encoder.LayerNorm.bias"]
        matrix = self.weights.get(f"{projection}.untuned", self.weights[f"{projection}.weight"])
        table = table @ matrix.T.astype(np.float32) + self.weights[f"{projection}.bias"]
        by_head = (table * self._scale()).reshape(len(table), self.config["num_attention_heads"], -1)
        return np.array(by_head.transpose(1, 2, 0), np.float32, order="C")

    def _against_distances(self, tokens: str, projection: str, rows: str) -> str:
        by_head = self.distances(projection)
        used = self.op("Slice", self.constant(by_head), self._first, self._end, self.integers(2))
        split = self.op("Transpose", self.op("Reshape", tokens, self.integers(-1, *by_head.shape[:2])), perm=[1, 0, 2])
        return self.op("GatherElements", self.op("MatMul", split, used), rows, axis=2)

    def _scale(self) -> float:
        return super()._scale() / math.sqrt(3)

    def _has_outliers(self, name: str) -> bool:
        return True

    def _head(self, hidden: str) -> str:
        first = self.op("Gather", hidden, self.constant(np.array(0, np.int64)), axis=1)
        labels = self._dense(self.op("Gelu", self._dense(first, "pooler.dense"), domain=FUSED), "classifier")
        if len(self.config["id2label"]) == 1:
            return labels
        return self.op("MatMul", labels, self.constant(np.array([[1, 0], [-1, -1], [0, 1]], np.float32)))
