"""BERT, RoBERTa and XLM-R, as embedder, reranker or reader."""

import math

import numpy as np
import onnx

from konkyo.models.graph import FUSED, OFFSETS, Graph

_WIDEST_WITHOUT_OUTLIERS = 1536


class Bert(Graph):
    WORDS = "embeddings.word_embeddings.weight"
    PROJECTIONS = ("query", "key", "value")

    def build(self) -> onnx.ModelProto:
        hidden = self._embeddings()
        layers = self.config["num_hidden_layers"]
        for layer in range(layers):
            # A classifier reads the first token alone, so the last layer need not work out the others.
            first_only = layer == layers - 1 and self._is_classifier()
            hidden = self._layer(hidden, f"encoder.layer.{layer}", first_only=first_only)
        return self.finish(self._head(hidden))

    def _is_classifier(self) -> bool:
        return bool(self.config["architectures"][0].endswith("ForSequenceClassification"))

    def _embeddings(self) -> str:
        # RoBERTa counts positions from just after its padding id.
        first = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        table = self.constant(self.weights["embeddings.position_embeddings.weight"][first:].astype(np.float32))
        positions = self.op("Gather", table, "positions")
        segments = self.op("Gather", self.weight("embeddings.token_type_embeddings.weight"), "segments")
        return self._add_and_norm("words", self.op("Add", positions, segments), "embeddings")

    def _layer(self, hidden: str, name: str, *, first_only: bool) -> str:
        wanted = self.first_token(hidden) if first_only else hidden
        queries, keys, values = (
            self._large_dense(tokens, f"{name}.attention.self.{part}")
            for tokens, part in zip((wanted, hidden, hidden), self.PROJECTIONS, strict=True)
        )
        bias = self._attention_bias(queries, keys, f"{name}.attention.self", first_only=first_only)
        operands = queries, keys, values, "", "", bias
        heads = self.config["num_attention_heads"]
        attended = self.op("MultiHeadAttention", *operands, domain=FUSED, num_heads=heads, scale=self._scale())
        mixed = self._large_dense(attended, f"{name}.attention.output.dense")
        hidden = self._add_and_norm(mixed, wanted, f"{name}.attention.output")
        wide = self.op("Gelu", self._large_dense(hidden, f"{name}.intermediate.dense"), domain=FUSED)
        return self._add_and_norm(self._large_dense(wide, f"{name}.output.dense"), hidden, f"{name}.output")

    def _attention_bias(self, queries: str, keys: str, name: str, *, first_only: bool) -> str:
        return ""

    def _scale(self) -> float:
        return math.sqrt(self.config["num_attention_heads"] / self.config["hidden_size"])

    def _head(self, hidden: str) -> str:
        """One logit for a reranker or a reader, the mean token for an embedder."""
        if self._is_classifier():
            bert = self.config["model_type"] == "bert"
            pooler, classifier = ("pooler.dense", "classifier") if bert else ("classifier.dense", "classifier.out_proj")
            first = self.op("Gather", hidden, self.constant(np.array(0, np.int64)), axis=1)
            return self._dense(self.op("Tanh", self._dense(first, pooler)), classifier)
        if self.config["architectures"][0].endswith("ForQuestionAnswering"):
            return self._answered(self._dense(hidden, "qa_outputs"))
        return self.op("ReduceMean", hidden, axes=[1], keepdims=0)

    def _answered(self, ends: str) -> str:
        """A reader scores each token as the answer's start and end, and the first token for "no answer"."""
        none, tokens = (
            self.op("Slice", ends, self.integers(start), self.integers(end), self.integers(1))
            for start, end in ((0, 1), (1, len(OFFSETS)))
        )
        odds = self.op("Sub", self.op("ReduceLogSumExp", tokens, axes=[1]), none)
        return self.op("MatMul", odds, self.constant(np.full(2, 0.25, np.float32)))

    def _large_dense(self, value: str, name: str) -> str:
        return self.with_tuning(self._int8_dense(value, name), value, name)

    def _int8_dense(self, value: str, name: str) -> str:
        matrix, bias = self.weights[f"{name}.weight"], self.weight(f"{name}.bias")
        if self._has_outliers(name):
            return self.op("Add", self.int8_product_by_token(value, matrix), bias)
        return self.int8_product(value, matrix, bias)

    def _has_outliers(self, name: str) -> bool:
        """Whether a few tokens bring this matrix far larger values than the rest do. The small models have none."""
        return bool(self.weights[f"{name}.weight"].shape[1] > _WIDEST_WITHOUT_OUTLIERS)

    def _dense(self, value: str, name: str) -> str:
        product = self.op("MatMul", value, self.constant(self.weights[f"{name}.weight"].T.astype(np.float32)))
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def _add_and_norm(self, value: str, skip: str, name: str) -> str:
        return self._norm(self.op("Add", value, skip), name)

    def _norm(self, value: str, name: str) -> str:
        norm = self.weight(f"{name}.LayerNorm.weight"), self.weight(f"{name}.LayerNorm.bias")
        return self.op("LayerNormalization", value, *norm, epsilon=self.config["layer_norm_eps"])
