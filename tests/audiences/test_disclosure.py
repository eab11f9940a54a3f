import json

import pytest

from konkyo.audit import disclosure
from konkyo.audit.checks import Unproven
from konkyo.cli import proofs
from konkyo.contract.audit import VERIFY
from konkyo.contract.disclosure import PersonQuery
from konkyo.contract.erasure import ERASE
from konkyo.contract.marks import MARK_ANSWER
from tests.audiences.support import EDITOR, MEMBER, PARKING, STAFF, ask, do, load, person
from tests.support import konkyo

BOT = person("bot").model_copy(update={"delegate": True})
QUESTION = "Where do visitors park?"


@pytest.fixture
def traces(service):
    load(service, {"parking.md": PARKING})
    own, erased, others = (ask(service, each, QUESTION).trace_id for each in (EDITOR, EDITOR, STAFF))
    ask(service, MEMBER, "Is my wombat welcome?")
    do(service, ERASE, trace_ids=[erased])
    for trace_id, comment in ((own, "Mine."), (others, "About their wombat.")):
        do(service, MARK_ANSWER, EDITOR, trace_id=trace_id, right=True, comment=comment)
    for id, text in (("u7", QUESTION), ("u8", "A wombat?")):
        ask(service, BOT, text, on_behalf_of={"id": id})
    return own, others


def exported(service, **whose):
    return list(proofs.person_lines(service, PersonQuery(**whose)))


def checked(service, lines):
    return disclosure.check(lines, proofs.key_of(service), lambda _: None)[1]


@pytest.mark.parametrize(("whose", "count"), [({"caller": "eve"}, 2), ({"caller": "bot", "on_behalf_of": "u7"}, 1)])
def test_it_holds_one_persons_records_and_nothing_of_anyone_else(service, traces, whose, count):
    lines = exported(service, **whose)
    text = b"".join(lines).decode()
    assert (checked(service, lines), QUESTION in text) == (count, True)
    assert [each for each in ("wombat", '"sam', '"hana', '"u8', '"local', traces[1]) if each in text] == []
    assert do(service, VERIFY).ok


def test_no_record_or_page_can_be_changed_or_left_out(service, traces, monkeypatch):
    monkeypatch.setattr(disclosure, "PAGE_CHARS", 0)
    first, second = lines = exported(service, caller="eve")
    assert checked(service, lines) == 2
    emptied = json.dumps(json.loads(second) | {"records": []}).encode()
    renamed = [line.replace(b'"caller":"eve"', b'"caller":"sam"') for line in lines]
    edited = second.replace(b"north", b"south")
    for forged in ([first], [second], [], [first, emptied], [first, edited], [*lines, *lines], renamed):
        with pytest.raises(Unproven):
            checked(service, forged)


def test_the_commands_make_and_check_it(traces, tmp_path):
    data, file, key = ("--data", tmp_path / "data"), tmp_path / "eve.jsonl", tmp_path / "key"
    file.write_text(konkyo("audit", "export", "--caller", "eve", *data).stdout)
    key.write_text(konkyo("audit", "public-key", *data).stdout)
    done = konkyo("audit", "check", file, "--public-key", key, "--csv", tmp_path / "eve.csv")
    assert done.stdout == "OK: 2 records of eve, as the log listed them.\n"
    assert traces[0] in (tmp_path / "eve.csv").read_text()
