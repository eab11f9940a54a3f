"""Writes models.json: what the default models give in float32 under transformers. Needs torch and transformers."""

import json
from pathlib import Path

import torch
import transformers

from fitting.tuning import Assessor
from konkyo.models.settings import ModelSettings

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


def run(kind, repo, inputs):
    tokenizer, model = transformers.AutoTokenizer.from_pretrained(repo), kind.from_pretrained(repo, dtype=torch.float32)
    with torch.no_grad():
        return [model(**tokenizer(*texts, return_tensors="pt"))[0][0] for texts in inputs]


def record(language, embedder, reranker, prefixes):
    pairs, classifier = PAIRS[language], transformers.AutoModelForSequenceClassification
    texts = [(prefix + text,) for pair in pairs for prefix, text in zip(prefixes, pair, strict=True)]
    vectors = [tokens.mean(0) for tokens in run(transformers.AutoModel, embedder, texts)]
    assessor = Assessor(ModelSettings().checkpoint(language, "assessor"), torch.float32)
    untuned = [assessor.logits([assessor.tokens(*pair)]) for pair in pairs]
    assessor.resume()
    assessed = [assessor.logits([assessor.tokens(*pair)]) for pair in pairs]
    cosines = [torch.cosine_similarity(*vectors[at : at + 2], dim=0) for at in range(0, len(vectors), 2)]
    scores = zip(cosines, run(classifier, reranker, pairs), assessed, untuned, strict=True)
    names = ("question", "text", "cosine", "rerank", "assess", "untuned")
    return [
        dict(zip(names, (*pair, *(round(x.item(), 4) for x in own)), strict=True))
        for pair, own in zip(pairs, scores, strict=True)
    ]


if __name__ == "__main__":
    english = record("en", "intfloat/e5-small-v2", "cross-encoder/ms-marco-MiniLM-L6-v2", ("query: ", "passage: "))
    multilingual = (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    )
    recorded = json.dumps({"en": english, "ja": record("ja", *multilingual, ("", ""))}, ensure_ascii=False, indent=1)
    Path(__file__).with_name("models.json").write_text(recorded + "\n", encoding="utf-8")
