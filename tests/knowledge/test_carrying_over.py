"""An index that is made from the previous one is, byte for byte, the one that would be made afresh."""

import random
from contextlib import suppress
from datetime import date, timedelta

import pytest

from konkyo.base.errors import BadInput, NotFound
from konkyo.contract.erasure import PURGE
from konkyo.contract.knowledge import RETIRE_KNOWLEDGE, ROLL_BACK_KNOWLEDGE
from konkyo.contract.operation import quietly
from konkyo.contract.review import ANSWER_QUESTION
from konkyo.knowledge.cutting import parts_of
from konkyo.knowledge.index_files import IndexFiles
from konkyo.knowledge.index_writing import write_index
from konkyo.models.local import LocalModels
from tests.knowledge.test_index import Letters, passages
from tests.support import add, call

NAMES = ("a.md", "m.md", "z.md", "tokyo/hours.md", "osaka/hours.md", "odd.csv", "even.csv")
SENTENCES = ("The gate opens at {}.", "Parking costs ${}.", "門は{}時に開く。", "駐車場は{}円です。")


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def text_of(name, chance):
    lines = [chance.choice(SENTENCES).format(chance.randrange(12)) for _ in range(chance.choice((1, 3, 40)))]
    if name.endswith(".md"):
        return "\n\n".join(lines)
    # The two sheets' ids interleave, so that neither's rows lie together.
    rows = (f"{2 * n + (name == 'odd.csv')},{line},{chance.choice(('', '', 'it'))}" for n, line in enumerate(lines))
    return "\n".join(("id,content,audience", *rows))


def change(service, chance, day):
    name = chance.choice(NAMES)
    options = chance.choice(({}, {}, {"audience": ["hr"]}, {"valid_from": day + timedelta(2)}, {"correction": True}))
    version = str(chance.randint(0, service.engine.register("knowledge").current().number))
    chance.choice(
        [lambda: add(service, {name: text_of(name, chance)}, **options)] * 5
        + [
            lambda: call(service, RETIRE_KNOWLEDGE, names=[name], correction=chance.random() < 0.5),
            lambda: call(service, ROLL_BACK_KNOWLEDGE, version=version),
            lambda: call(service, PURGE, name=name),
            lambda: call(service, ANSWER_QUESTION, question="When does the gate open?", answer=f"At {day.day}."),
        ]
    )()


@pytest.mark.parametrize("seed", range(4))
def test_after_any_change_the_index_is_a_fresh_one(service, calendar, tmp_path, monkeypatch, seed):
    monkeypatch.setattr("konkyo.audit.sweep.SETTLING_SECONDS", 0)
    embedder = Letters() if seed else None
    monkeypatch.setattr(LocalModels, "embedder", embedder)
    chance, engine = random.Random(seed), service.engine
    calendar(day := date(2026, 3, 1))
    add(service, {name: text_of(name, chance) for name in chance.sample(NAMES, 3)})
    for step in range(20):
        calendar(day := day + timedelta(chance.randrange(2)))
        with suppress(BadInput, NotFound):
            change(service, chance, day)
        version = engine.register("knowledge").version()
        parts = parts_of(engine.knowledge, engine.knowledge.manifest(version), quietly)
        write_index(parts, tmp_path / str(step), embedder)
        assert files_of(engine.indexes.ensure(version)) == files_of(tmp_path / str(step)), step
    assert engine.register("knowledge").current().number > 10


@pytest.mark.parametrize(("before", "after"), [("", "ej"), ("ej", ""), ("j", "ej"), ("ej", "j"), ("ej", "e")])
def test_a_language_can_come_and_go(tmp_path, before, after):
    parts = dict(zip("ej", ([each] for each in passages("Parking is free.", "駐車場は無料です。")), strict=True))
    write_index({key: parts[key] for key in before}, tmp_path / "before", Letters())
    for name, previous in (("fresh", None), ("carried", IndexFiles(tmp_path / "before"))):
        write_index({key: parts[key] for key in after}, tmp_path / name, Letters(), previous)
    assert files_of(tmp_path / "carried") == files_of(tmp_path / "fresh")


def test_an_earlier_releases_index_gives_its_vectors_though_it_names_no_parts(tmp_path):
    parts = {"only": passages("Parking is free.", "駐車場は無料です。")}
    write_index(parts, tmp_path / "earlier", Letters())
    whole = files_of(tmp_path / "earlier")
    (tmp_path / "earlier/parts.npy").unlink()
    assert write_index(parts, tmp_path / "next", Letters(), IndexFiles(tmp_path / "earlier")) == 0
    assert files_of(tmp_path / "next") == whole
