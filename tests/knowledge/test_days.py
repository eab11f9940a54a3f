"""What documents answer on past and future days, as they are revised, renamed, retired and brought back."""

import unicodedata
from datetime import date
from functools import partial

import pytest

from konkyo.audit.checks import Unproven
from konkyo.base.errors import BadInput, NotFound
from konkyo.cli import proofs
from konkyo.contract.asking import ASK
from konkyo.contract.entries import Entry
from konkyo.contract.erasure import PURGE
from konkyo.contract.history import DIFF_KNOWLEDGE, KNOWLEDGE_TIMELINE, PREVIEW_KNOWLEDGE
from konkyo.contract.in_force import CopyQuery
from konkyo.contract.knowledge import (
    ADD_KNOWLEDGE,
    EXPORT_KNOWLEDGE,
    LIST_KNOWLEDGE,
    RETIRE_KNOWLEDGE,
    ROLL_BACK_KNOWLEDGE,
)
from konkyo.contract.operation import Caller
from konkyo.contract.replay import REPLAY_LIVE
from konkyo.contract.rules import LOAD_RULES
from konkyo.ingest import readers
from konkyo.ingest.passages import split
from konkyo.knowledge.starts import stated_start, with_later_starts
from konkyo.service.paging import page
from tests.knowledge.test_history import fee
from tests.knowledge.test_library import contents, load, write
from tests.support import add, call

JUNE, TODAY, APRIL = "2030-06-15", "2031-01-10", "2031-04-01"
QUESTION = "How much is the parking fee?"


@pytest.fixture(autouse=True)
def _loaded_in_may(calendar):
    calendar("2030-05-01")


def answers(service, *days):
    """For each day, the decision and the fee that it quotes."""
    replies = (call(service, ASK, text=QUESTION, as_of=day) for day in days)
    return [
        " ".join((each.decision.decision_type, *filter(str.isdecimal, each.generated_response.split())))
        for each in replies
    ]


def held(service, day):
    return sorted(entry.content for entry in call(service, EXPORT_KNOWLEDGE, as_of=day).entries)


def files(named):
    return [{"name": name, "data": text.encode()} for name, text in named.items()]


def test_undated_text_counts_from_its_publication_and_is_hedged_before_the_first_load(service, calendar):
    add(service, {"a.md": fee(4)})
    calendar(TODAY)
    add(service, {"a.md": fee(6)})
    assert answers(service, "2001-01-01", JUNE, None) == ["hedge 4", "assert 4", "assert 6"]
    assert "first loaded after" in call(service, ASK, text=QUESTION, as_of="2001-01-01").generated_response
    periods = call(service, KNOWLEDGE_TIMELINE, file="a.md").periods
    assert [(str(each), each.assumed) for each in periods] == [
        ("until 2030-04-30", True),
        ("from 2030-05-01 until 2031-01-09", False),
        ("from 2031-01-10", False),
    ]
    assert contents(service) == [fee(6)]


def test_a_correction_replaces_the_text_in_force_on_all_its_days(service, calendar):
    add(service, {"a.md": fee(4)})
    calendar(TODAY)
    add(service, {"a.md": fee(6)}, correction=True)
    assert answers(service, "2001-01-01", JUNE, None) == ["hedge 6", "assert 6", "assert 6"]


def test_a_better_reader_corrects_the_last_load_and_no_other(service, calendar, monkeypatch):
    add(service, {"a.md": fee(4)})
    calendar(JUNE)
    add(service, {"a.md": fee(6)})
    calendar(TODAY)
    monkeypatch.setitem(readers._EDITIONS, "markdown", 99)
    monkeypatch.setattr(
        "konkyo.ingest.readers.markdown.read",
        lambda name, *_: [Entry(id=name, content=fee(7), source_uri=name, format="markdown")],
    )
    add(service, {"a.md": fee(6)})
    assert answers(service, "2030-05-02", JUNE, None) == ["assert 4", "assert 7", "assert 7"]


@pytest.mark.parametrize(
    ("ending", "governed"),
    [
        ("## 附則\n\nこの規程は、2031年4月1日から施行する。", "ABC"),
        ("附則\n\n1 この規則は、令和十三年四月一日から施行する。", "ABC"),
        ("## 附則\n\n第1条 この規程は、令和13年（2031年）4月1日より適用する。", "ABC"),
        ("## 附則\n\n第2条の改正規定は、2031年4月1日から施行する。", "BC"),
        ("This policy takes effect on 1 April 2031.", "ABC"),
        ("**Effective date:** April 1, 2031", "ABC"),
        ("## Other\n\nFrom April 2031, the fee doubles.", "C"),
        ("## その他\n\n2031年4月1日から、日当は廃止する。", "C"),
        ("## Other\n\nThe office moves on 1 April 2031.", ""),
        ("## Other\n\nFrom 1 April 2031 to 3 April 2031 the office is shut.", ""),
        ("## その他\n\n2031年4月1日から4月3日まで休業する。", ""),
        ("## 附則\n\nこの規程は、2020年4月1日から施行する。", ""),
    ],
)
def test_a_stated_start_date_casts_doubt_on_the_text_that_it_governs(ending, governed):
    text = (
        f"# 規程\n\n## 第1条（日当）\n\n日当は2000円とする。\n\n## 第2条（宿泊）\n\n宿泊費は9000円とする。\n\n{ending}"
    )
    passages = with_later_starts(split(Entry(id="a", content=text, source_uri="a", format="markdown")))
    marked = zip("ABC", (passages[0], passages[1], passages[-1]), strict=True)
    assert "".join(mark for mark, passage in marked if passage.on(date(2031, 3, 31)).caveats) == governed
    assert not any(passage.on(date(2031, 4, 1)).caveats for passage in passages)
    assert (stated_start(passages) == date(2031, 4, 1)) == (governed == "ABC")


def test_a_stated_start_is_offered_and_hedged_until_it_is_settled(service, calendar):
    add(service, {"a.md": fee(4)})
    calendar(TODAY)
    revision = {"a.md": f"{fee(6)}\n\nThis policy takes effect on 1 April 2031."}
    assert call(service, PREVIEW_KNOWLEDGE, files=files(revision)).files[0].starts == date(2031, 4, 1)
    add(service, revision)
    assert answers(service, None, APRIL) == ["hedge 6", "assert 6"]
    add(service, revision, valid_from=APRIL)
    assert answers(service, None, APRIL) == ["assert 4", "assert 6"]
    add(service, revision, valid_from=TODAY)
    assert answers(service, JUNE, None) == ["assert 4", "assert 6"]


def test_a_date_for_a_folder_leaves_its_unchanged_files_alone(service, calendar, tmp_path):
    write(tmp_path / "docs/a.md", "Gates open at six.")
    load(service, write(tmp_path / "docs/b.md", fee(4)).parent)
    calendar(TODAY)
    assert load(service, write(tmp_path / "docs/b.md", fee(6)).parent, valid_from=date(2031, 4, 1)).replaced == ["b.md"]
    assert (held(service, JUNE), held(service, APRIL)) == (
        ["Gates open at six.", fee(4)],
        ["Gates open at six.", fee(6)],
    )
    assert not load(service, tmp_path / "docs").published


@pytest.mark.parametrize(("correction", "in_june"), [(False, "assert 4"), (True, "assert 5")])
def test_a_date_does_not_stick_to_later_uploads(service, calendar, correction, in_june):
    add(service, {"a.md": fee(4)})
    calendar(TODAY)
    assert not call(service, PREVIEW_KNOWLEDGE, files=files({"a.md": fee(6)}), valid_from=APRIL).files[0].changes_today
    add(service, {"a.md": fee(6)}, valid_from=APRIL)
    add(service, {"a.md": fee(5)}, correction=correction)
    assert answers(service, JUNE, None, APRIL) == [in_june, "assert 5", "assert 6"]
    call(service, RETIRE_KNOWLEDGE, names=["a.md"], starting=APRIL)
    assert answers(service, APRIL) == ["assert 5"]


def test_a_mistaken_date_can_be_moved_or_cleared(service, calendar):
    add(service, {"a.md": fee(4)})
    calendar(TODAY)
    add(service, {"a.md": fee(6)}, valid_from="2030-04-01")
    add(service, {"a.md": fee(6)}, valid_from=APRIL)
    assert answers(service, JUNE, None, APRIL) == ["assert 4", "assert 4", "assert 6"]
    add(service, {"a.md": fee(6)}, correction=True)
    assert answers(service, JUNE, None) == ["assert 4", "assert 6"]
    assert call(service, KNOWLEDGE_TIMELINE, file="a.md").stated == []


@pytest.mark.parametrize("in_a_column", [False, True])
def test_a_dated_sheet_without_ids_keeps_todays_rows_and_pairs_them_by_their_words(service, calendar, in_a_column):
    def sheet(day, *rows):
        lines = (f"{row},{day * in_a_column}\n" for row in rows)
        return {"rates.csv": "".join(("city,rate,valid_from\n", *lines))}

    add(service, sheet("2030-04-01", "Boston,$200", "Denver,$170", "Tulsa,$90"))
    calendar(TODAY)
    before = held(service, TODAY)
    revision = sheet(APRIL, "Boston,$200", "Chicago,$235", "Denver,$190")
    dates = {} if in_a_column else {"valid_from": APRIL}
    found = call(service, PREVIEW_KNOWLEDGE, files=files(revision), **dates).files[0].differences
    pairs = [tuple(each and "".join(each.content.split()[1::2]) for each in (d.before, d.after)) for d in found]
    assert pairs == [(None, "Chicago$235"), ("Denver$170", "Denver$190"), ("Tulsa$90", None)]
    add(service, revision, **dates)
    assert held(service, JUNE) == held(service, TODAY) == before
    assert ["".join(row.split()[1::2]) for row in held(service, APRIL)] == ["Boston$200", "Chicago$235", "Denver$190"]


@pytest.mark.parametrize("name", ["Parking v2.md", "Parking (1).md", "Car park.txt"])
def test_a_look_alike_is_offered_as_a_replacement_and_takes_over_the_history(service, calendar, name):
    add(service, {"Parking.md": fee(4), "Gates.md": "The gates open at six."})
    calendar(TODAY)
    assert call(service, PREVIEW_KNOWLEDGE, files=files({name: fee(6), "Dogs.md": "The dogs stay out."})).similar == {
        name: "Parking.md"
    }
    change = call(service, ADD_KNOWLEDGE, files=[files({name: fee(6)})[0] | {"replaces": "Parking.md"}])
    assert (change.replaced, change.renamed, change.added, change.retired) == ([name], {name: "Parking.md"}, [], [])
    assert answers(service, JUNE, None) == ["assert 4", "assert 6"]
    call(service, ROLL_BACK_KNOWLEDGE, version="1")
    assert [each.name for each in call(service, LIST_KNOWLEDGE).files] == ["Gates.md", "Parking.md"]
    assert answers(service, JUNE, None) == ["assert 4", "assert 4"]
    call(service, PURGE, name=name)
    assert held(service, JUNE) == ["The gates open at six."]


def test_only_a_loaded_file_can_be_replaced(service):
    with pytest.raises(BadInput, match=r"no file is loaded as b\.md"):
        call(service, ADD_KNOWLEDGE, files=[{"name": "a.md", "data": b"one", "replaces": "b.md"}])


@pytest.mark.parametrize(
    ("old", "new"), [("Leave.md", "leave.MD"), ("ガイド.md", unicodedata.normalize("NFD", "ガイド.md"))]
)
def test_another_spelling_of_a_name_is_the_same_file(service, old, new):
    add(service, {old: fee(4)})
    assert add(service, {new: "Parking is free."}).replaced == [new]
    assert contents(service) == ["Parking is free."]


def test_a_file_that_is_renamed_within_its_folder_keeps_its_past_and_its_audience(service, calendar, tmp_path):
    old = write(tmp_path / "docs/a.md", fee(4))
    load(service, old, audience=("hr",))
    calendar(TODAY)
    write(old.rename(old.with_name("b.md")), fee(6))
    assert load(service, old.parent).renamed == {"b.md": "a.md"}
    assert not load(service, old.parent).published
    assert (held(service, JUNE), held(service, TODAY)) == ([fee(4)], [fee(6)])
    assert call(service, LIST_KNOWLEDGE).files[0].audiences == (("hr",),)


def test_a_retired_file_keeps_its_past_and_can_be_brought_back(service, calendar):
    add(service, {"a.md": fee(4)})
    calendar("2030-12-01")
    assert call(service, RETIRE_KNOWLEDGE, names=["a.md"]).retired == ["a.md"]
    listed = call(service, LIST_KNOWLEDGE)
    assert (listed.files, listed.retired, contents(service)) == ([], ["a.md"], [])
    calendar(TODAY)
    assert call(service, ROLL_BACK_KNOWLEDGE, names=["a.md"]).added == ["a.md"]
    assert answers(service, JUNE, "2030-12-15", None) == ["assert 4", "defer", "assert 4"]
    call(service, ROLL_BACK_KNOWLEDGE, version="1", correction=True)
    assert answers(service, "2030-12-15") == ["assert 4"]
    call(service, RETIRE_KNOWLEDGE, names=["a.md"], correction=True)
    assert answers(service, JUNE) == ["defer"]
    with pytest.raises(NotFound):
        call(service, ROLL_BACK_KNOWLEDGE, names=["b.md"])


def test_a_restart_does_not_undo_a_rollback(service, calendar, tmp_path):
    load(service, file := write(tmp_path / "a.md", fee(4)))
    calendar(TODAY)
    load(service, write(file, fee(6)))
    call(service, ROLL_BACK_KNOWLEDGE, version="1")
    assert not load(service, file, restore=False).published
    assert contents(service) == [fee(4)]


def test_no_day_and_no_rollback_opens_what_was_restricted_later(service, calendar):
    add(service, {"a.csv": f"content\n{fee(4)}\n"})
    calendar(TODAY)
    add(service, {"a.csv": "content\nAsk the porter.\n"}, audience=["hr"])
    outsider = Caller(name="bob", roles={"ask"})
    assert service.call(ASK, ASK.parse({"text": QUESTION, "as_of": JUNE}), caller=outsider).evidence == []
    call(service, ROLL_BACK_KNOWLEDGE, version="1", correction=True)
    assert service.call(ASK, ASK.parse({"text": QUESTION}), caller=outsider).evidence == []
    assert answers(service, None) == ["assert 4"]


def test_a_file_is_shown_as_it_stood_on_a_day(service, calendar):
    add(service, {"a.md": fee(4)})
    calendar(TODAY)
    add(service, {"a.md": fee(6)})
    shown = (call(service, DIFF_KNOWLEDGE, old="0", file="a.md", as_of=day).differences for day in (JUNE, TODAY))
    assert [[each.after.content for each in found] for found in shown] == [[fee(4)], [fee(6)]]


def test_a_question_about_another_time_is_told_of_as_of(service, calendar):
    add(service, {"a.md": fee(4)})
    calendar(TODAY)
    add(service, {"a.md": fee(6)})
    for text in (
        "What was it in 2025?",
        "How much was the parking fee in 2030?",
        "How much was the parking fee last year?",
    ):
        reply = call(service, ASK, text=text)
        assert (reply.decision.decision_type != "assert", "as_of" in reply.generated_response) == (True, True)
    assert "as_of" not in call(service, ASK, text="What was it in 2025?", as_of=JUNE).generated_response


def test_a_live_replay_says_that_its_version_is_no_longer_current(service):
    add(service, {"a.md": fee(4)})
    trace_id = call(service, ASK, text=QUESTION).trace_id
    assert call(service, REPLAY_LIVE, trace_id=trace_id).changed_since == []
    call(service, RETIRE_KNOWLEDGE, names=["a.md"])
    assert call(service, REPLAY_LIVE, trace_id=trace_id).changed_since == ["knowledge"]


def test_a_copy_of_what_was_in_force_is_signed_whole(service, calendar, monkeypatch):
    add(service, {"a.md": fee(4), "b.md": "Gates open at six."})
    call(service, LOAD_RULES, rules=[{"id": "R", "statement": "At most 1.10.", "expression": "n <= 1.10"}])
    calendar(TODAY)
    add(service, {"a.md": fee(6)})
    monkeypatch.setattr("konkyo.service.in_force.page", partial(page, room=1))
    key, lines = proofs.key_of(service), list(proofs.copy_lines(service, CopyQuery(day=JUNE)))
    assert "on 2030-06-15" in proofs.check_copy(lines, key, None)
    assert [fee(4).encode() in line for line in lines] == [False, True, False]
    other = list(proofs.copy_lines(service, CopyQuery(day="2001-01-01")))
    assert b"before_first_load" in other[1]
    for wrong in (
        lines[:-1],
        lines[1:],
        [lines[0], *other[1:]],
        [each.replace(b"4 dollars", b"5 dollars") for each in lines],
    ):
        with pytest.raises(Unproven):
            proofs.check_copy(wrong, key, None)


def test_a_copy_says_that_a_text_states_a_later_start(service):
    add(service, {"a.md": f"{fee(4)}\n\nThis policy takes effect on 1 April 2099."})
    copies = (proofs.copy_lines(service, CopyQuery(day=day)) for day in ("2099-03-31", "2099-04-01"))
    assert [b"starts_later" in b"".join(lines) for lines in copies] == [True, False]
