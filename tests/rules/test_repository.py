import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import pytest

from konkyo.audit.verify import verify
from konkyo.base import clock
from konkyo.base.errors import BadInput, Conflict, NotFound
from konkyo.contract import rules as api
from konkyo.contract.knowledge import LIST_KNOWLEDGE
from konkyo.contract.operation import Caller, Nothing
from konkyo.contract.policy import AMEND_POLICY
from konkyo.contract.rules import APPROVE_RULE, DraftId
from konkyo.rules.ruleset import RuleSet
from konkyo.sdk.demo import load_demo
from tests.rules.support import R_042, check, load, rule
from tests.support import add

ANN, BEN, BOT = (Caller(name=n, roles={r}) for n, r in (("ann", "edit"), ("ben", "edit"), ("bot", "ask")))


def day(offset):
    return clock.today() + timedelta(offset)


def limit(value, **fields):
    return rule("n <= cap", let={"cap": value}, **fields)


def caps(service, *days):
    results = (check(service, {"n": 0}, as_of=each).results for each in days)
    return [",".join(result.values["cap"] for result in found) for found in results]


def call(service, operation, caller=ANN, **fields):
    return service.call(operation, operation.parse(fields), caller=caller)


def statuses(service):
    return [each.status for each in reversed(call(service, api.RULE_HISTORY, rule_id="R").revisions)]


def found(service, caller=ANN, **query):
    return [each.rule.id for each in call(service, api.SEARCH_RULES, caller, **query).rules]


def test_a_draft_counts_only_once_approved_and_each_step_has_its_author(service):
    load(service, limit(45))
    call(service, api.DRAFT_RULE, rule=limit(40))
    assert (check(service, {"n": 42}).verdict, statuses(service)) == ("ALLOW", ["effective", "draft"])
    call(service, api.APPROVE_RULE, BEN, rule_id="R", revision=2)
    assert (check(service, {"n": 42}).verdict, statuses(service)) == ("DENY", ["superseded", "effective"])
    call(service, api.RETIRE_RULES, rule_ids=["R"])
    assert (check(service, {"n": 42}).verdict, statuses(service)) == ("NOT_APPLICABLE", ["superseded", "retired"])
    last = call(service, api.RULE_HISTORY, rule_id="R").revisions[0]
    assert (last.written.by, last.approved.by, last.ended.by) == ("ann", "ben", "ann")
    assert [each.payload.caller for each in service.engine.store.log.recent(["rules"])] == [
        "ann",
        "ben",
        "ann",
        "local",
    ]
    assert verify(service.engine.store).ok


def test_only_the_draft_that_was_read_can_be_approved_and_its_examples_must_pass(service):
    call(service, api.DRAFT_RULE, rule=limit(1))
    wrong = limit(2, examples=[{"data": {"n": 3}, "verdict": "ALLOW"}])
    call(service, api.DRAFT_RULE, rule=wrong)
    with pytest.raises(Conflict):
        call(service, api.APPROVE_RULE, rule_id="R", revision=1)
    for refused in (lambda: call(service, api.APPROVE_RULE, rule_id="R"), lambda: load(service, wrong)):
        with pytest.raises(BadInput, match="example 1 fails: verdict is DENY"):
            refused()
    assert [failure.rule_id for failure in call(service, api.TEST_RULES).failures] == ["R"]
    assert found(service, BOT) == []
    with pytest.raises(NotFound):
        call(service, api.RULE_HISTORY, BOT, rule_id="R")


def test_a_revision_takes_over_on_its_new_day_or_else_today(service):
    load(service, limit(45, valid_from=day(-100)))
    load(service, limit(40, valid_from=day(-50)))
    load(service, limit(35, valid_from=day(-50)))
    load(service, limit(30, valid_from=day(10), valid_until=day(20)))
    offsets = (-101, -100, -51, -50, -1, 0, 9, 10, 20, 21)
    assert caps(service, *map(day, offsets)) == ["", "45", "45", "40", "40", "35", "35", "30", "30", "35"]
    assert statuses(service) == ["superseded", "superseded", "effective", "approved"]


def test_putting_off_a_revision_keeps_the_present_one_in_force_meanwhile(service):
    load(service, limit(45))
    load(service, limit(40, valid_from=day(10)))
    load(service, limit(40, valid_from=day(30)))
    assert caps(service, day(0), day(15), day(30)) == ["45", "45", "40"]


def test_one_file_can_hold_a_rules_history_and_loads_again_unchanged(service):
    history = [limit(n, valid_from=day(offset)) for n, offset in ((3, 20), (1, -9), (2, 10))]
    load(service, *history)
    assert caps(service, day(0), day(10), day(20)) == ["1", "2", "3"]
    assert not load(service, *history).published


def test_a_retired_rule_keeps_its_past_and_its_scope(service):
    load(service, limit(45, scope={"domain": "hr"}), rule("true", id="ALL", let={"cap": 0}))
    call(service, api.RETIRE_RULES, rule_ids=["R"])
    assert caps(service, date(2020, 1, 1), day(0)) == ["0,45", "0"]
    assert check(service, {}, scope={"domain": "hr"}).verdict == "ALLOW"


def test_a_restart_undoes_no_later_change_but_loading_on_purpose_does(service):
    load(service, R_042, restore=False)
    call(service, api.RETIRE_RULES, rule_ids=["R-042"])
    assert not load(service, R_042, restore=False).published
    assert load(service, R_042).revised == ["R-042"]
    assert load(service, R_042.replace("R-042", "R-043")).left == ["R-042"]


def test_editors_at_the_same_time_lose_nothing(service):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: load(service, rule("true", id=f"R{n}")), range(8)))
    assert len(check(service, {}).results) == 8


def test_staging_publishes_nothing(service):
    version = load(service, limit(45)).version
    staged = service.engine.rulebook.stage(api.RuleChange(rules=[limit(40)]))
    assert service.engine.register("rules").version() == version
    assert [each.revision for each in service.engine.rules.open(staged).select(None, day(-5)).rules] == [2]


def test_rules_are_found_by_words_and_fields(service):
    load(service, R_042)
    load(service, rule(id="G", statement="Accept no Gift", tags="ethics", valid_from=day(5)))
    for query, ids in [
        ({"q": "残業 ３６"}, ["R-042"]),
        ({"q": "gift"}, ["G"]),
        ({"scope": "hr", "severity": "HIGH"}, ["R-042"]),
        ({"tag": "ethics", "kind": "normative", "status": "approved"}, ["G"]),
        ({"as_of": day(0)}, ["R-042"]),
        ({"start": 1}, ["R-042"]),
    ]:
        assert found(service, **query) == ids
    assert call(service, api.LIST_FACTS).facts == {
        "event_type": "text",
        "has_36_agreement": "boolean",
        "hours": "number",
    }


def test_lint_reports_a_source_clause_that_has_changed_until_the_rule_is_approved_again(service):
    text = "# 旅費規程\n\n## 第1条（日当）\n\n日当は{}円とする。\n\n## 第11条（宿泊）\n\n宿泊費は{}円とする。\n"
    load(service, rule("true", source="旅費規程 第一条"), rule("true", id="LAW", source="労働基準法 第1条"))
    add(service, {"04_旅費規程.md": text.format(2000, 8000)})
    add(service, {"04_旅費規程.md": text.format(2000, 9000)})
    assert call(service, api.LINT_RULES).findings == []
    add(service, {"04_旅費規程.md": text.format(3000, 9000)})
    assert [(each.rule_id, "has changed" in each.message) for each in call(service, api.LINT_RULES).findings] == [
        ("R", True)
    ]
    call(service, api.DRAFT_RULE, rule=rule("true", source="旅費規程 第一条"))
    call(service, api.APPROVE_RULE, rule_id="R")
    assert call(service, api.LINT_RULES).findings == []


@pytest.mark.parametrize("own", ["rules", "draft", "knowledge"])
def test_the_whole_demo_goes_with_the_first_content_of_ones_own(service, own):
    load_demo(service.engine)
    assert check(service, {"event_type": "overtime", "hours": 1}).verdict == "ALLOW"
    if own == "knowledge":
        add(service, {"own.txt": "The gates open at six."})
    else:
        load(service, limit(1), draft=own == "draft")
    if own == "draft":
        assert check(service, {"event_type": "overtime", "hours": 1}).verdict == "ALLOW"
        assert service.call(APPROVE_RULE, DraftId(rule_id="R")).ends_demo
    assert found(service, status="any") == ["R"] * (own != "knowledge")
    assert [each.name for each in service.call(LIST_KNOWLEDGE, Nothing()).files] == ["own.txt"] * (own == "knowledge")
    assert check(service, {"event_type": "overtime", "hours": 1}, as_of=day(-1)).verdict != "ALLOW"
    assert not load_demo(service.engine)


def timeline(service, field="timeline"):
    periods = getattr(call(service, api.RULE_HISTORY, rule_id="R"), field)
    return [
        (each.revision, *(end and (end - day(0)).days for end in (each.first_day, each.last_day))) for each in periods
    ]


def test_each_revision_changes_only_its_own_days_and_a_draft_shows_them_first(service):
    load(service, limit(45))
    load(service, limit(30, valid_from=day(90)))
    assert load(service, limit(60, valid_from=day(30), valid_until=day(57))).scheduled == ["R"]
    call(service, api.DRAFT_RULE, rule=limit(40))
    expected = [(1, None, -1), (4, 0, 29), (3, 30, 57), (4, 58, 89), (2, 90, None)]
    assert timeline(service, "proposed") == expected
    assert timeline(service, "corrected") == [(4, None, 29), *expected[2:]]
    call(service, api.APPROVE_RULE, rule_id="R")
    assert timeline(service) == expected
    assert caps(service, *map(day, (-1, 0, 30, 58, 90))) == ["45", "40", "60", "40", "30"]


@pytest.mark.parametrize(("revision", "expected"), [(2, ["45"] * 3), (1, ["45", "", "30"]), (None, ["45", "", ""])])
def test_retiring_one_revision_leaves_the_others_their_days(service, revision, expected):
    load(service, limit(45))
    load(service, limit(30, valid_from=day(90)))
    call(service, api.RETIRE_RULES, rule_ids=["R"], revision=revision)
    assert caps(service, day(-1), day(0), day(90)) == expected


def test_history_tells_a_draft_saved_again_from_a_rejected_one_and_shows_no_empty_span(service):
    load(service, limit(45, valid_from=day(9)))
    for cap in (1, 2):
        call(service, api.DRAFT_RULE, rule=limit(cap))
    call(service, api.REJECT_RULE, rule_id="R")
    call(service, api.RETIRE_RULES, rule_ids=["R"])
    assert statuses(service) == ["retired", "replaced", "rejected"]
    first = call(service, api.RULE_HISTORY, rule_id="R").revisions[-1]
    assert (first.first_day, first.last_day, first.days) == (None, None, [])


def test_the_day_is_the_stores_whatever_the_hosts_zone(service, monkeypatch, request):
    def host(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    request.addfinalizer(lambda: (monkeypatch.undo(), time.tzset()))
    monkeypatch.setattr(clock, "now", lambda: datetime(2031, 3, 31, 23, 0, tzinfo=UTC))
    host("Asia/Tokyo")
    load(service, limit(45))
    load(service, limit(40))
    host("UTC")
    assert (check(service, {"n": 42}).verdict, service.engine.today()) == ("DENY", date(2031, 4, 1))
    service.call(AMEND_POLICY, AMEND_POLICY.parse({"time_zone": "Europe/London"}))
    load(service, rule("true", id="OTHER"))
    assert str(service.engine.register("rules").time_zone()) == "Europe/London"
    with pytest.raises(BadInput, match="Tokyo is not a time zone"):
        AMEND_POLICY.parse({"time_zone": "Tokyo"})


def test_revisions_that_count_on_no_day_are_not_kept_ready_for_checks(service):
    versions = [load(service, limit(cap)).version for cap in range(6)]
    assert [term.revision for term in service.engine.rules.get(versions[-1], RuleSet).terms] == [1, 6]
