"""A rule follows its source clause: through renumbering, renaming and rereading, and up to new wording."""

from datetime import date

import pytest

from konkyo.audit.verify import verify
from konkyo.base.errors import Conflict
from konkyo.contract import rules as api
from konkyo.contract.entries import Entry
from konkyo.contract.erasure import PURGE
from konkyo.contract.history import PREVIEW_KNOWLEDGE
from konkyo.contract.knowledge import ADD_KNOWLEDGE, RETIRE_KNOWLEDGE, ROLL_BACK_KNOWLEDGE
from konkyo.contract.review import REVIEW_QUEUE
from konkyo.ingest import readers
from konkyo.pipeline.engine import Engine
from tests.rules.support import check, load, rule
from tests.support import add, call

NAME = "04_旅費規程.md"


def policy(limit=8500, allowance=2000, inserted=0):
    articles = [("目的", "旅費を定める。")] * inserted + [
        ("日当", f"日当は{allowance}円とする。"),
        ("宿泊", f"宿泊費は{limit}円までとする。第{inserted + 1}条の日当とは別に支給する。"),
    ]
    return "# 旅費規程\n\n" + "".join(
        f"## 第{n}条（{title}）\n\n{text}\n\n" for n, (title, text) in enumerate(articles, 1)
    )


def cap(limit=8500, source="旅費規程 第二条", **fields):
    return rule(f"n <= {limit}", applies_when="hotel", source=source, **fields)


def verdicts(service, *days):
    return [check(service, {"hotel": True, "n": 9000}, as_of=day).verdict for day in days or [None]]


@pytest.fixture(params=["documents first", "rules first"])
def tied(service, calendar, request):
    calendar("2030-05-01")
    steps = [lambda: add(service, {NAME: policy()}), lambda: load(service, cap())]
    for step in steps if request.param == "documents first" else reversed(steps):
        step()
    calendar("2031-01-10")
    return service


def test_new_wording_holds_the_rule_back_from_its_day_until_an_owner_confirms_it(tied):
    files = [{"name": NAME, "data": policy(12000, inserted=1).encode()}]
    assert call(tied, PREVIEW_KNOWLEDGE, files=files, valid_from="2031-04-01").unconfirmed_rules == ["R"]
    assert call(tied, ADD_KNOWLEDGE, files=files, valid_from="2031-04-01").unconfirmed_rules == ["R"]
    assert verdicts(tied, None, "2031-04-01") == ["DENY", "NEEDS_CONFIRMATION"]
    assert check(tied, {"hotel": False}, as_of="2031-04-01").verdict == "NOT_APPLICABLE"
    assert "has changed" in check(tied, {"hotel": True, "n": 1}, as_of="2031-04-01").reason
    assert [(each.rule_id, each.unconfirmed_from) for each in call(tied, REVIEW_QUEUE).outdated_rules] == [
        ("R", date(2031, 4, 1))
    ]
    shown = call(tied, api.RULE_CLAUSE, rule_id="R")
    assert ("8500" in shown.earlier[0].content, shown.passages[0].position[:3]) == (True, "第3条")
    call(tied, api.CONFIRM_RULES, rule_ids=["R"])
    add(tied, {NAME: policy(12000, allowance=1, inserted=2)}, valid_from="2031-05-01")
    assert verdicts(tied, "2031-04-01", "2031-05-01") == ["DENY"] * 2
    with pytest.raises(Conflict):
        call(tied, api.CONFIRM_RULES, rule_ids=["R"])
    assert verify(tied.engine.store).ok


def test_renumbering_and_changes_elsewhere_are_no_change_and_a_new_revision_keeps_the_clause(tied, calendar):
    assert add(tied, {NAME: policy(allowance=3000, inserted=1)}).unconfirmed_rules == []
    load(tied, cap(9500))
    calendar("2031-01-11")
    add(tied, {NAME: policy(allowance=4000, inserted=1)})
    assert (verdicts(tied), call(tied, api.LINT_RULES).findings) == (["ALLOW"], [])
    add(tied, {NAME: policy(7000, inserted=1)})
    assert verdicts(tied, "2031-01-10", None) == ["ALLOW", "NEEDS_CONFIRMATION"]
    load(tied, cap(7000))
    assert verdicts(tied) == ["DENY"]


def test_a_clause_that_goes_or_is_renamed_and_reworded_is_a_change_and_a_rollback_undoes_it(tied):
    call(tied, ADD_KNOWLEDGE, files=[{"name": "v2.md", "data": policy().encode(), "replaces": NAME}])
    assert verdicts(tied) == ["DENY"]
    assert add(tied, {"v2.md": policy(1)}).unconfirmed_rules == ["R"]
    call(tied, ROLL_BACK_KNOWLEDGE, version="2")
    assert verdicts(tied) == ["DENY"]
    assert call(tied, RETIRE_KNOWLEDGE, names=["v2.md"]).unconfirmed_rules == ["R"]
    assert verdicts(tied, "2030-06-01", None) == ["DENY", "NEEDS_CONFIRMATION"]


def test_a_rule_is_tied_again_after_its_document_was_purged_and_loaded_anew(tied):
    call(tied, PURGE, name=NAME)
    add(tied, {NAME: policy(allowance=1)})
    call(tied, api.CONFIRM_RULES, rule_ids=["R"])
    assert verdicts(tied) == ["DENY"]
    assert add(tied, {NAME: policy(12000)}).unconfirmed_rules == ["R"]


def test_a_better_reader_is_no_change(tied, monkeypatch):
    reread = [Entry(id=NAME, content=policy().replace("宿泊費は", "宿泊費は、"), source_uri=NAME, format="markdown")]
    monkeypatch.setitem(readers._EDITIONS, "markdown", 99)
    monkeypatch.setattr("konkyo.ingest.readers.markdown.read", lambda *_: reread)
    assert add(tied, {NAME: policy()}).replaced == [NAME]
    assert verdicts(tied) == ["DENY"]


def test_a_publication_that_was_cut_short_is_caught_up_with(tied, monkeypatch):
    with monkeypatch.context() as crash:
        crash.setattr(Engine, "follow_clauses", lambda *_: None)
        add(tied, {NAME: policy(12000)})
    tied.engine.prepare()
    assert verdicts(tied) == ["NEEDS_CONFIRMATION"]


@pytest.mark.parametrize(
    "source",
    [
        "Travel Policy, section 2",
        "travel.md#hotel-stays",
        {"document": "travel", "clause": "2.1"},
        {"document": "Travel Policy", "quote": "a night"},
    ],
)
def test_english_sections_and_numbered_paragraphs_are_followed(service, source):
    def text(limit, n):
        meals = f"## {n - 1}. Meals\n\n{n - 1}.1 Meals are paid up to ${n}0.\n\n"
        return f"# Travel Policy\n\n{meals}## {n}. Hotel stays\n\n{n}.1 Hotels are paid up to ${limit} a night.\n"

    add(service, {"travel.md": text(170, 2)})
    load(service, cap(source=source), cap(source=source, id="S", modality="SHOULD"))
    assert add(service, {"travel.md": text(170, 5)}).unconfirmed_rules == []
    assert add(service, {"travel.md": text(190, 5)}).unconfirmed_rules == ["R", "S"]
    assert [each.status for each in check(service, {"hotel": True, "n": 1}).results] == ["unconfirmed", "met"]


def test_a_near_name_is_reported_and_a_rules_page_finds_its_relatives(service):
    add(service, {NAME: policy()})
    rules = [cap(), cap(id="TWIN", source="旅費規程 第2条第1項"), cap(id="SLIP", source="旅費規定 第2条")]
    change = load(service, *rules, rule("m < 1", id="LAW", source="労働基準法 第1条"))
    assert [each for each in change.warnings if "comes close" in each] == [
        f"SLIP: 旅費規定 第2条 names no loaded document, though {NAME} comes close"
    ]
    assert [each.rule_id for each in call(service, api.LINT_RULES).findings] == ["SLIP"]
    shown = call(service, api.RULE_CLAUSE, rule_id="R")
    assert (shown.file, shown.same_clause, shown.same_facts["n"]) == (NAME, ["TWIN"], ["SLIP", "TWIN"])
