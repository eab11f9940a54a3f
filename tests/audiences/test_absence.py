"""To an outsider a document does not exist: two stores that differ only in such documents tell them the same."""

import json
import random
import re

import pytest

from konkyo.contract.history import DIFF_KNOWLEDGE, PREVIEW_KNOWLEDGE
from konkyo.contract.knowledge import EXPORT_KNOWLEDGE, LIST_KNOWLEDGE
from konkyo.contract.review import REVIEW_QUEUE
from konkyo.contract.rules import LOAD_RULES
from konkyo.contract.traces import GET_TRACE
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.audiences.support import EDITOR, ask, do, load, person, restricted, upload

THINGS = ["hotel", "taxi", "dinner", "laptop", "training", "relocation", "parking", "telephone"]
JAPANESE = ["宿泊費", "交通費", "会議費", "研修費"]
AUDIENCES = ["hr", "board", "hr, legal"]
INSIDER = person("ida", groups=["hr", "board"])
MAY_DIFFER = re.compile(
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{64}\b|\d{4}-\d\d-\d\dT[^\"]+|\"(ms|seq)\": [\d.e-]+"
)


def fact(rng):
    if rng.random() < 0.3:
        return f"{rng.choice(JAPANESE)}の上限は{rng.randrange(1, 9)},000円とする。"
    return f"The {rng.choice(THINGS)} allowance is {rng.randrange(10, 99)} dollars a {rng.choice(['day', 'month'])}."


def document(rng, extra=""):
    sections = (f"## Part {number}\n\n{fact(rng)}\n" for number in range(rng.randint(1, 4)))
    return f"# Allowances\n\n{extra}\n\n" + "\n".join(sections)


def bases(rng):
    """The files that the outsider may read, and the same among others: namesakes, rivals, rare words and rows."""
    names = rng.sample(["tokyo/rates.md", "osaka/rates.md", "east/guide.md", "notes.md"], 3)
    visible = {name: document(rng) for name in names} | {"sales.md": restricted(document(rng), "sales, hr")}
    rows = "id,content,audience\n" + "".join(f'row-{number},"{fact(rng)}",\n' for number in range(3))
    hidden_rows = "".join(f'hidden-{number},"{fact(rng)}",{rng.choice(["hr", "board"])}\n' for number in range(3))
    hidden = {
        f"hr/{name}": restricted(document(rng, "The sabbatical allowance is 500 dollars."), rng.choice(AUDIENCES))
        for name in ("rates.md", "guide.md", "notes.md", "more.md")
    }
    return visible | {"facts.csv": rows}, visible | hidden | {"facts.csv": rows + hidden_rows}


def questions(rng, count):
    kinds = [
        lambda: f"What is the {rng.choice(THINGS)} allowance?",
        lambda: f"{rng.choice(JAPANESE)}の上限はいくらですか？",
        lambda: f"Who approves a {rng.choice(THINGS)} abroad?",
    ]
    return ["What is the sabbatical allowance?", "What is the sabbaticl allowance?"] + [
        rng.choice(kinds)() for _ in range(count)
    ]


def experience(service, texts):
    """All that the outsider is told."""
    told, earlier = [], None
    for text in texts:
        earlier = ask(service, EDITOR, text, as_of="2040-01-01" if len(told) % 3 == 2 else None)
        told.append(do(service, GET_TRACE, EDITOR, trace_id=earlier.trace_id))
    follow_up = ask(service, EDITOR, "And for a sabbatical?", previous_trace_id=earlier.trace_id)
    told.append(do(service, GET_TRACE, EDITOR, trace_id=follow_up.trace_id))
    told += [do(service, each, EDITOR) for each in (EXPORT_KNOWLEDGE, DIFF_KNOWLEDGE, REVIEW_QUEUE, LIST_KNOWLEDGE)]
    preview = service.call(
        PREVIEW_KNOWLEDGE, upload({"west/rates.md": "The taxi allowance is 5 dollars."}), caller=EDITOR
    )
    told += preview.files
    return [MAY_DIFFER.sub("", json.dumps(each.model_dump(mode="json"), indent=1)).splitlines() for each in told]


@pytest.mark.parametrize(("seed", "models"), [*((seed, False) for seed in range(6)), (8, True)])
def test_an_outsider_is_told_exactly_what_they_would_be_had_it_never_been_loaded(tmp_path, seed, models):
    rng = random.Random(seed)
    texts, results, insider = questions(rng, 2 if models else 8), [], []
    rules = [{"id": "R-1", "statement": fact(rng)}, {"id": "R-2", "statement": fact(rng), "audience": ["hr"]}]
    for number, files in enumerate(bases(rng)):
        with open_service(tmp_path / str(number), Config.checked({} if models else {"models": "none"})) as service:
            load(service, files)
            do(service, LOAD_RULES, rules=rules[: number + 1])
            results.append(experience(service, texts))
            insider.append("500 dollars" in ask(service, INSIDER, texts[0]).model_dump_json())
    assert insider == [False, True]
    for without, among in zip(*results, strict=True):
        assert without == among
