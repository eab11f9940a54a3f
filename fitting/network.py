"""A model in torch: the same sums as the converted graph, with a gradient.

The model is frozen. What is learnt is a pair of thin matrices beside each large one in its upper layers (LoRA; Hu et
al. 2021), small enough to ship in the package. On a CPU this takes about half the time of transformers' own classes.
"""

import json
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Encoding, Tokenizer
from torch.nn import functional

from konkyo.models.convert import unprefixed
from konkyo.models.graph import OFFSETS
from konkyo.models.graph_bert import Bert
from konkyo.models.graph_deberta import Deberta
from konkyo.models.settings import MAX_TOKENS, Checkpoint, Pinned

_MATRICES = ("attention.output.dense", "intermediate.dense", "output.dense")


def _fetched(origin: Pinned, name: str) -> Path:
    return Path(hf_hub_download(origin.repo, name, revision=origin.revision))


class Network:
    def __init__(self, checkpoint: Checkpoint, rank: int, frozen_layers: int, dtype: torch.dtype) -> None:
        self._config = config = json.loads(_fetched(checkpoint, "config.json").read_text("utf-8"))
        self.tokenizer = Tokenizer.from_file(str(_fetched(checkpoint.tokenizer or checkpoint, "tokenizer.json")))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        weights = unprefixed(load_file(_fetched(checkpoint, "model.safetensors")))
        self._weights = {name: each.to(dtype) for name, each in weights.items()}
        self._is_deberta = config["model_type"] == "deberta-v2"
        self._is_embedder = not config["architectures"][0].endswith("ForSequenceClassification")
        self._projections = [f"attention.self.{part}" for part in (Deberta if self._is_deberta else Bert).PROJECTIONS]
        self._layers = [f"encoder.layer.{layer}" for layer in range(config["num_hidden_layers"])]
        self._distances = {}
        if self._is_deberta:
            graph = Deberta(
                config, {name: each.float().numpy() for name, each in weights.items() if "word" not in name}
            )
            for name in (f"{layer}.{part}" for layer in self._layers for part in self._projections[:2]):
                self._distances[name] = torch.from_numpy(graph.distances(name)[..., graph.buckets()]).to(dtype)
        self.matrices: dict[str, torch.nn.Parameter] = {}
        for layer in self._layers[frozen_layers:]:
            for name in (f"{layer}.{part}" for part in (*self._projections, *_MATRICES)):
                outputs, inputs = weights[f"{name}.weight"].shape
                self.matrices[f"{name}.down"] = torch.nn.Parameter(torch.randn(inputs, rank) / inputs**0.5)
                self.matrices[f"{name}.up"] = torch.nn.Parameter(torch.zeros(rank, outputs))

    def resume(self, tuning: Path) -> None:
        """It may be of a lower rank, or have fewer matrices."""
        for name, matrix in load_file(tuning).items():
            self.matrices[name].data[: matrix.shape[0], : matrix.shape[1]] = matrix

    def outputs(self, inputs: list[Encoding]) -> torch.Tensor:
        """A logit for each input, or an embedder's unit vector."""
        # Few distinct shapes, as torch compiles a kernel for each.
        length = -(-max(map(len, inputs)) // 8) * 8
        ids, segments, real = (
            torch.tensor([getattr(each, name) + [0] * (length - len(each)) for each in inputs])
            for name in ("ids", "type_ids", "attention_mask")
        )
        hidden = self._embeddings(ids, segments)
        padding = ((real - 1) * 1e4).to(hidden.dtype)
        for name in self._layers:
            first_only = name == self._layers[-1] and not self._is_embedder
            hidden = self._layer(hidden, hidden[:, :1] if first_only else hidden, padding, name)
        return self._head(hidden, padding)

    def _embeddings(self, ids: torch.Tensor, segments: torch.Tensor) -> torch.Tensor:
        words = self._weights[Bert.WORDS][ids]
        if not self._is_deberta:
            first = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
            words = words + self._weights["embeddings.position_embeddings.weight"][first : first + ids.shape[1]]
            words = words + self._weights["embeddings.token_type_embeddings.weight"][segments]
        return self._norm(words, "embeddings")

    def _layer(self, hidden: torch.Tensor, wanted: torch.Tensor, padding: torch.Tensor, name: str) -> torch.Tensor:
        """`wanted` is the start of `hidden`: the tokens whose output is needed."""
        names = [f"{name}.{part}" for part in self._projections]
        queries, keys, values = (
            self._dense(tokens, each).unflatten(2, (self._config["num_attention_heads"], -1)).permute(2, 0, 1, 3)
            for tokens, each in zip((wanted, hidden, hidden), names, strict=True)
        )
        queries, keys = queries.contiguous(), keys.contiguous()
        scores = (queries * (queries.shape[-1] * (3 if self._is_deberta else 1)) ** -0.5) @ keys.mT
        if self._is_deberta:
            scores = scores + _by_distance(queries, self._distances[names[1]], keys.shape[2])
            scores = scores + _by_distance(keys, self._distances[names[0]], queries.shape[2], backwards=True).mT
        attended = ((scores + padding[:, None]).softmax(-1) @ values).permute(1, 2, 0, 3).flatten(2)
        mixed, widened, narrowed = (f"{name}.{part}" for part in _MATRICES)
        wanted = self._norm(self._dense(attended, mixed) + wanted, f"{name}.attention.output")
        wide = functional.gelu(self._dense(wanted, widened))
        return self._norm(self._dense(wide, narrowed) + wanted, f"{name}.output")

    def _head(self, hidden: torch.Tensor, padding: torch.Tensor) -> torch.Tensor:
        if self._is_embedder:
            return functional.normalize((hidden.float() * (padding == 0)[..., None]).sum(1))
        pooled = "pooler.dense.weight" in self._weights
        pooler, classifier = ("pooler.dense", "classifier") if pooled else ("classifier.dense", "classifier.out_proj")
        activation = functional.gelu if self._is_deberta else torch.tanh
        labels = self._dense(activation(self._dense(hidden[:, 0], pooler)), classifier).float()
        return labels[:, 0] - labels[:, 1:2].sum(1)

    def _dense(self, value: torch.Tensor, name: str) -> torch.Tensor:
        rows = value.flatten(0, -2)
        product = functional.linear(rows, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])
        if f"{name}.down" in self.matrices:
            down, up = (self.matrices[f"{name}.{half}"].to(rows.dtype) for half in ("down", "up"))
            product.addmm_(rows @ down, up)
        return product.unflatten(0, value.shape[:-1])

    def _norm(self, value: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(value, weight.shape, weight, bias, self._config["layer_norm_eps"])


def _by_distance(tokens: torch.Tensor, table: torch.Tensor, others: int, *, backwards: bool = False) -> torch.Tensor:
    """Each token against its distance to each of the others. These shift by one place from row to row."""
    count = tokens.shape[2]
    offsets = torch.arange(-count + 1, others + 1)
    used = table[..., (-offsets if backwards else offsets) - OFFSETS[0]]
    every = (tokens.flatten(1, 2) @ used).unflatten(1, (-1, count)).flatten(2)
    width = len(offsets) - 1
    return every[..., count - 1 : count - 1 + count * width].unflatten(2, (count, width))[..., :others]
