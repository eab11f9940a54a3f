"""Turn a checkpoint into an int8 ONNX graph, without torch.

The graph takes one unpadded input, so a score cannot depend on what else is being scored. The word table
stays outside it, in a file that is mapped and not loaded: it is most of a multilingual model's size.
"""

import json
import re
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from konkyo.models.graph import quantise_rows
from konkyo.models.graph_bert import Bert
from konkyo.models.graph_deberta import Deberta

Matrix = TypeVar("Matrix")

_ENTAILMENT = {"entailment": 0, "neutral": 1, "contradiction": 2}
_OUR_SCRIPTS = re.compile("[ -\u00ff\u2000-\u9fff\uff00-\uffef]+|▁?.", re.DOTALL)


def convert(source: Path, target: Path, tuning: Path | None) -> None:
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    weights = unprefixed(load_file(source / "model.safetensors")) | (load_file(tuning) if tuning else {})
    is_deberta = config["model_type"] == "deberta-v2"
    if config["model_type"] in ("bert", "roberta", "xlm-roberta") and config["hidden_act"] == "gelu":
        graph = Bert(config, with_tuning_merged(weights)).build()
    elif is_deberta and config.get("label2id") == _ENTAILMENT:
        # Typed decisions use it untuned.
        graph = Deberta(config, weights).build()
    elif is_deberta and len(config.get("id2label", ())) == 1:
        graph = Deberta(config, with_tuning_merged(weights)).build()
    else:
        kinds = "BERT, RoBERTa, XLM-R, or DeBERTa-v3 for entailment or reranking"
        raise ValueError(f"it is a {config['model_type']} model, not {kinds}")
    tokenizer, kept = _without_other_scripts(Tokenizer.from_file(str(source / "tokenizer.json")))
    words, scales = quantise_rows(weights[Bert.WORDS][kept], 127)
    np.save(target / "words.npy", words)
    np.save(target / "scales.npy", scales)
    # Weights in a file of their own are mapped, where inline ones would be copied twice while loading.
    onnx.save(graph, target / "model.onnx", save_as_external_data=True, location="weights.bin")
    # Without these settings, models of one family have the same file and can share it in memory.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(target / "tokenizer.json"), pretty=False)


def unprefixed(weights: dict[str, Matrix]) -> dict[str, Matrix]:
    return {re.sub(r"^(bert|roberta|deberta)\.", "", name): matrix for name, matrix in weights.items()}


def with_tuning_merged(weights: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """So it costs no time. Distances are not tuned, so each matrix is also kept as it was."""
    merged = dict(weights)
    for name in (name.removesuffix(".down") for name in weights if name.endswith(".down")):
        down, up = (merged.pop(f"{name}.{half}").astype(np.float32) for half in ("down", "up"))
        merged[f"{name}.untuned"] = weights[f"{name}.weight"]
        merged[f"{name}.weight"] = weights[f"{name}.weight"] + (down @ up).T
    return merged


def _without_other_scripts(tokenizer: Tokenizer) -> tuple[Tokenizer, list[int]]:
    """Halves a multilingual vocabulary, and gives the ids that are left. Other scripts are read letter by letter."""
    spec = json.loads(tokenizer.to_str())
    if spec["model"]["type"] != "Unigram":
        return tokenizer, list(range(tokenizer.get_vocab_size()))
    pieces = spec["model"]["vocab"]
    kept = [id for id, (piece, _) in enumerate(pieces) if _OUR_SCRIPTS.fullmatch(piece)]
    spec["model"]["vocab"] = [pieces[id] for id in kept]
    # The special tokens that are used come first and keep their ids.
    spec["added_tokens"] = [
        token for token in spec["added_tokens"] if kept[token["id"] : token["id"] + 1] == [token["id"]]
    ]
    return Tokenizer.from_str(json.dumps(spec)), kept
