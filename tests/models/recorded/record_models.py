"""Writes models.json: what the default models give in float32 under transformers. Needs torch and transformers."""

import json
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file

from konkyo.models.pairs import for_assessor
from konkyo.models.settings import MAX_TOKENS, TUNINGS, ModelSettings

PAIRS = {
    "en": [
        ("How long is the warranty?", "Kettles are guaranteed for two years from delivery."),
        ("How long is the warranty?", "Warranty claims go to the service desk in Leeds."),
        ("Who waters the plants?", "The lobby opens at seven. " * 30 + "The caretaker waters the plants."),
    ],
    "ja": [
        ("保証期間はどれくらい?", "電気ケトルの保証期間は、お届けから2年間です。"),
        ("保証期間はどれくらい?", "保証の申請は札幌の窓口で受け付けます。"),
        ("植木に水をやるのは誰?", "ロビーは七時に開きます。" * 20 + "植木には管理人が水をやります。"),
    ],
}


def loaded(checkpoint, kind, *, tuned=True):
    pinned = {"revision": checkpoint.revision}
    model = kind.from_pretrained(checkpoint.repo, dtype=torch.float32, **pinned).eval()
    tuning = load_file(TUNINGS / f"{checkpoint.tuning}.safetensors") if tuned and checkpoint.tuning else {}
    for name in (name.removesuffix(".down") for name in tuning if name.endswith(".down")):
        change = tuning[f"{name}.down"].float() @ tuning[f"{name}.up"].float()
        # DeBERTa puts its table of distances through the same matrices, and a tuning leaves that alone.
        model.base_model.get_submodule(name).register_forward_hook(
            lambda _, given, made, change=change: made + given[0] @ change * (made.shape[1] <= MAX_TOKENS)
        )
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.repo, **pinned)
    return lambda *texts: model(**tokenizer(*texts, return_tensors="pt"))[0][0]


def cosines(embedder, pairs):
    run = loaded(embedder, transformers.AutoModel)
    return [
        torch.cosine_similarity(
            run(embedder.query_prefix + question).mean(0), run(embedder.passage_prefix + text).mean(0), dim=0
        )
        for question, text in pairs
    ]


def logits(models, role, pairs, *, tuned=True):
    checkpoint = getattr(models, role)
    run = loaded(checkpoint, transformers.AutoModelForSequenceClassification, tuned=tuned)
    labels = (run(*(for_assessor(checkpoint, *pair) if role == "assessor" else pair)) for pair in pairs)
    return [each[0] - each[1:2].sum() for each in labels]


@torch.no_grad()
def record(language):
    pairs, models = PAIRS[language], getattr(ModelSettings(), language)
    scores = {
        "cosine": cosines(models.embedder, pairs),
        "rerank": logits(models, "reranker", pairs),
        "assess": logits(models, "assessor", pairs),
        "untuned": logits(models, "assessor", pairs, tuned=False),
    }
    return [
        {"question": question, "text": text} | {name: round(each[at].item(), 4) for name, each in scores.items()}
        for at, (question, text) in enumerate(pairs)
    ]


if __name__ == "__main__":
    recorded = json.dumps({language: record(language) for language in PAIRS}, ensure_ascii=False, indent=1)
    Path(__file__).with_name("models.json").write_text(recorded + "\n", encoding="utf-8")
