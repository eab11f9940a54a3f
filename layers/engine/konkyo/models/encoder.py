"""Run one prepared model on one input."""

import hashlib
import threading
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer

from konkyo.models.settings import MAX_TOKENS

_tokenizers: dict[bytes, Tokenizer] = {}
_loading = threading.Lock()


class Encoder:
    """Safe to call from many threads. Each call uses one core, so callers spread inputs over the cores."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = _tokenizer(folder / "tokenizer.json")
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._scales = np.load(folder / "scales.npy")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        # The graph is fused as it is built. The runtime's own fusions, SkipLayerNormalization above all, are slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])

    def fits(self, text: str, second: str) -> bool:
        return len(self._tokenizer.encode(text, second).ids) < MAX_TOKENS

    def run(self, text: str, second: str | None = None, *, tuned: bool = True) -> NDArray[np.float32]:
        tokens = self._tokenizer.encode(text, second)
        ids = np.array([tokens.ids])
        inputs = {
            "words": self._words[ids] * self._scales[ids][..., None],
            "positions": np.arange(ids.size, dtype=np.int64)[None],
            "segments": np.array([tokens.type_ids], np.int64),
        }
        if not tuned:
            inputs |= {switch.name: np.zeros(1, np.float32) for switch in self._session.get_overridable_initializers()}
        output: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        return output


def _tokenizer(path: Path) -> Tokenizer:
    """A multilingual vocabulary takes over 200 MB, so equal ones are loaded once."""
    text = path.read_bytes()
    key = hashlib.sha256(text).digest()
    with _loading:
        if key not in _tokenizers:
            tokenizer = _tokenizers[key] = Tokenizer.from_buffer(text)
            tokenizer.enable_truncation(MAX_TOKENS)
            # Otherwise "[SEP]" or "</s>" in a question would act as the model's own separator.
            tokenizer.encode_special_tokens = True
        return _tokenizers[key]
