"""Writes models.json: what the default models give in float32 under transformers. Needs torch and transformers."""

import json
from pathlib import Path

import torch
import transformers

from fitting.tuning import Scorer
from konkyo.models.settings import TUNINGS, ModelSettings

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


def cosines(embedder, pairs):
    tokenizer = transformers.AutoTokenizer.from_pretrained(embedder.repo)
    model = transformers.AutoModel.from_pretrained(embedder.repo, dtype=torch.float32)

    def vector(text):
        return model(**tokenizer(text, return_tensors="pt"))[0][0].mean(0)

    return [
        torch.cosine_similarity(vector(embedder.query_prefix + question), vector(embedder.passage_prefix + text), dim=0)
        for question, text in pairs
    ]


def logits(models, role, pairs, *, tuned=True):
    checkpoint = getattr(models, role)
    scorer = Scorer(checkpoint, role, torch.float32)
    if tuned and checkpoint.tuning:
        scorer.resume(TUNINGS / f"{checkpoint.tuning}.safetensors")
    return [scorer.logits([scorer.tokens(*pair)]) for pair in pairs]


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
