from datetime import date, timedelta

import pytest

from konkyo.base import clock
from konkyo.base.errors import BadInput, KonkyoError, Unavailable
from konkyo.contract.asking import ASK, Question
from konkyo.contract.erasure import ERASE, EraseOrder
from konkyo.contract.impact import IMPACT, Proposal
from konkyo.contract.knowledge import File, Upload
from konkyo.contract.operation import Caller
from konkyo.knowledge.live import LiveSources
from konkyo.replay import impact as module
from tests.support import add

GATES, DOGS = "When do the gates open?", "Where must dogs stay?"


def site(hour, valid_from="", valid_until=""):
    gates = f"gates,The gates open at {hour}:00.,{valid_from},{valid_until}"
    return f"id,content,valid_from,valid_until\n{gates}\ndogs,Dogs must stay outside the yard.,,\n"


def caller(name, *roles):
    return Caller(name=name, roles=frozenset(roles or ["ask"]))


def ask(service, text, name="ann", **fields):
    return service.call(ASK, Question(text=text, **fields), caller=caller(name)).trace_id


def impact(service, text, by=None, **fields):
    proposal = Proposal(knowledge=Upload(files=[File(name="site.csv", data=text.encode())]), **fields)
    return service.call(IMPACT, proposal, caller=by or caller("eve", "audit"))


@pytest.fixture(autouse=True)
def base(service):
    add(service, {"site.csv": site(6)})


def test_it_lists_what_would_change_and_who_was_told_and_leaves_the_store_as_it_was(service, tmp_path):
    ann, _, bob = ask(service, GATES), ask(service, DOGS), ask(service, GATES, "bob")
    before = service.engine.store.log.head(0), sorted(tmp_path.glob("data/blobs/**/*"))
    found = impact(service, site(9))
    assert (found.examined, found.changed, found.next) == (3, 2, None)
    assert [(each.trace_id, each.caller, each.request) for each in found.changes] == [
        (bob, "bob", GATES),
        (ann, "ann", GATES),
    ]
    change = found.changes[0]
    assert ["6:00" in each.response for each in (change.given, change.current)] == [True, True]
    assert "9:00" in change.proposed.response
    assert (service.engine.store.log.head(0), sorted(tmp_path.glob("data/blobs/**/*"))) == before


def test_an_earlier_change_is_not_laid_at_the_proposals_door(service):
    ask(service, GATES)
    add(service, {"site.csv": site(7)})
    assert impact(service, site(7) + "bins,Bins are emptied on Monday.,,\n").changed == 0
    (change,) = impact(service, site(8)).changes
    assert [each.response[-5:-1] for each in (change.given, change.current, change.proposed)] == [
        "6:00",
        "7:00",
        "8:00",
    ]


def test_without_the_audit_role_other_callers_changes_are_only_counted(service):
    mine, _ = ask(service, GATES, "ed"), ask(service, "When do gates open?", "bob")
    found = impact(service, site(9), by=caller("ed", "edit"))
    assert (found.changed, [each.trace_id for each in found.changes]) == (2, [mine])
    assert "bob" not in found.model_dump_json()


@pytest.mark.parametrize("cap", ["limit", "MAX_BYTES", "MAX_SECONDS"])
def test_pages_cover_every_request_once_whatever_ends_them(service, monkeypatch, cap):
    asked = [ask(service, GATES) for _ in range(4)]
    if cap != "limit":
        monkeypatch.setattr(module, cap, 0)
    pages = [impact(service, site(9), limit=2)]
    while pages[-1].next:
        pages.append(impact(service, site(9), limit=2, before=pages[-1].next))
    assert len(pages) == (2 if cap == "limit" else 4)
    assert [each.trace_id for page in pages for each in page.changes] == asked[::-1]


def test_erased_requests_and_their_follow_ups_are_counted_as_skipped(service):
    first = ask(service, GATES)
    ask(service, "And on Sunday?", previous_trace_id=first)
    service.call(ERASE, EraseOrder(trace_ids=[first]))
    found = impact(service, site(9))
    assert (found.examined, found.skipped) == (0, 2)


def test_a_post_dated_proposal_is_also_tried_on_the_day_that_it_starts(service):
    ask(service, GATES)
    start = clock.today() + timedelta(days=90)
    proposed = site(6, "", start - timedelta(days=1)) + f"later,The gates open at 9:00.,{start},{date.max}\n"
    found = impact(service, proposed)
    assert (found.days, found.changes[0].day) == ([clock.today(), start], start)
    assert impact(service, proposed, as_of=clock.today()).changed == 0


def test_correcting_an_expired_entry_finds_those_who_asked_while_it_counted(service, monkeypatch):
    then, ended = clock.now() - timedelta(days=30), clock.today() - timedelta(days=10)
    add(service, {"site.csv": site(6, "", ended)})
    with monkeypatch.context() as past:
        past.setattr(clock, "now", lambda: then)
        trace_id = ask(service, GATES)
    ask(service, GATES)
    (change,) = impact(service, site(9, "", ended)).changes
    assert (change.trace_id, change.day) == (trace_id, then.astimezone().date())


def test_a_bad_or_empty_proposal_is_refused(service):
    with pytest.raises(BadInput, match="row 4"):
        impact(service, site(6) + "gates,Again.,,\n")
    with pytest.raises(BadInput, match="propose"):
        IMPACT.parse({})


def test_a_request_that_would_fail_is_a_change_and_an_outage_is_an_error(service, monkeypatch):
    ask(service, GATES)
    passages = LiveSources.passages

    def failing_with(error):
        def fetch(self, wanted):
            if "9:00" in (fetched := passages(self, wanted)).model_dump_json():
                raise error
            return fetched

        monkeypatch.setattr(LiveSources, "passages", fetch)

    failing_with(KonkyoError("Unreadable."))
    assert impact(service, site(9)).changes[0].proposed.decision == "failure"
    failing_with(Unavailable("Away."))
    with pytest.raises(Unavailable):
        impact(service, site(9))
