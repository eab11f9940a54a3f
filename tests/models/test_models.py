import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from konkyo.base.errors import Unavailable
from konkyo.models.convert import with_tuning_merged
from konkyo.models.folder import appearing
from konkyo.models.local import LocalModels
from konkyo.models.prepare import prepare
from konkyo.models.settings import TUNINGS, ModelSettings

RECORDED = json.loads((Path(__file__).parent / "recorded" / "models.json").read_text(encoding="utf-8"))
READER = {
    "repo": "deepset/roberta-base-squad2",
    "revision": "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    "question_first": True,
    "tokenizer": {"repo": "FacebookAI/roberta-base", "revision": "e2da8e2f811d1448a5b465c236feacd80ffbac7b"},
}


@pytest.fixture(scope="module")
def models():
    return LocalModels(ModelSettings(), prepare(ModelSettings()).joinpath)


@pytest.mark.parametrize("language", RECORDED)
def test_converted_models_agree_with_the_originals(models, language):
    for case in RECORDED[language]:
        question, texts = case["question"], [case["text"]]
        cosine = models.embed(language, [question], query=True)[0] @ models.embed(language, texts, query=False)[0]
        assert cosine == pytest.approx(case["cosine"], abs=0.05)
        # A tuned reranker's logits are on twice the scale of log-odds.
        assert models.rerank(language, question, texts)[0] == pytest.approx(case["rerank"], abs=1.4)
        assert models.assess(language, question, texts)[0] == pytest.approx(case["assess"], abs=0.7)


@pytest.mark.parametrize("role", ["rerank", "assess"])
def test_a_score_does_not_depend_on_its_company_or_its_thread(models, role):
    score, texts = getattr(models, role), [case["text"] for case in RECORDED["en"]]
    with ThreadPoolExecutor(3) as threads:
        alone = list(threads.map(lambda text: score("en", "How long is the warranty?", [text])[0], texts))
    assert score("en", "How long is the warranty?", texts[::-1]) == alone[::-1]


def test_an_overlong_question_is_cut_and_still_scored(models):
    assert len(models.rerank("en", "warranty " * 1000, ["Two years."])) == 1


def test_no_models_means_no_download(tmp_path, monkeypatch):
    monkeypatch.setenv("KONKYO_CACHE", str(tmp_path))
    prepare(ModelSettings.none())
    assert not list(tmp_path.iterdir())
    assert LocalModels(ModelSettings.none(), tmp_path.joinpath).embedder is None


def test_a_failed_download_names_the_way_out_and_leaves_nothing(tmp_path, monkeypatch):
    def unreachable(*_, **__):
        raise OSError("no route to host")

    monkeypatch.setenv("KONKYO_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    with pytest.raises(Unavailable, match=r"(?s)no route to host.*--models none"):
        prepare(ModelSettings())
    assert not list((tmp_path / "models").iterdir())


def test_of_two_processes_that_make_one_folder_the_first_stands(tmp_path):
    with appearing(tmp_path / "made") as slow:
        (slow / "by").write_text("slow")
        with appearing(tmp_path / "made") as quick:
            (quick / "by").write_text("quick")
    assert [path.read_text() for path in tmp_path.glob("*/by")] == ["quick"]


def test_the_pure_stages_import_no_heavy_library():
    stages = "plan, merge, decide, wording, calibration"
    code = (
        f"import sys, konkyo.models.settings; from konkyo.answers import {stages}; "
        "print(*{'numpy', 'onnxruntime', 'tantivy', 'tokenizers'} & set(sys.modules))"
    )
    assert not subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip()


def test_a_tunings_name_pins_its_weights():
    named = {checkpoint.tuning for checkpoint in ModelSettings().checkpoints().values() if checkpoint.tuning}
    assert {path.stem for path in TUNINGS.iterdir()} == named
    for path in TUNINGS.iterdir():
        assert hashlib.sha256(path.read_bytes()).hexdigest().startswith(path.stem.rpartition("-")[2])


def test_a_merged_tuning_gives_what_it_would_beside_its_matrix():
    value, matrix, down, up = map(np.random.default_rng(0).standard_normal, [(4,), (3, 4), (4, 2), (2, 3)])
    merged = with_tuning_merged({"dense.weight": matrix, "dense.down": down, "dense.up": up})
    assert list(merged) == ["dense.weight", "dense.untuned"]
    assert merged["dense.weight"] @ value == pytest.approx(matrix @ value + value @ down @ up, abs=1e-5)


def test_entailment_is_judged_without_the_tuning(models):
    cases = RECORDED["ja"]
    judged = models.entail([(case["text"], case["question"]) for case in cases])
    assert [entails for entails, _ in judged] == pytest.approx([case["untuned"] for case in cases], abs=0.7)


def test_an_extractive_reader_can_be_the_assessor():
    settings = ModelSettings(en={"assessor": READER})
    models = LocalModels(settings, prepare(settings).joinpath)
    scores = [models.assess("en", case["question"], [case["text"]])[0] for case in RECORDED["en"]]
    # What it gives in float32 under transformers.
    assert scores == pytest.approx([1.6445, -0.3364, 2.142], abs=0.7)


def test_a_reader_is_not_asked_to_judge_a_claim(tmp_path):
    settings = ModelSettings(ja={"assessor": READER})
    with pytest.raises(Unavailable, match="entailment"):
        LocalModels(settings, tmp_path.joinpath).entail([("It rains.", "It is wet.")])
