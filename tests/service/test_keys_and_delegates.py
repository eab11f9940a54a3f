from concurrent.futures import ThreadPoolExecutor

import pytest

from konkyo.base import clock
from konkyo.base.errors import BadInput, Conflict, Forbidden, NotFound, Unauthenticated
from konkyo.contract.asking import ASK
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.keys import CHANGE_KEY, CREATE_KEY, REVOKE_KEY, ROTATE_KEY
from konkyo.contract.proofs import RECEIPT
from konkyo.contract.traces import GET_TRACE, LIST_TRACES
from konkyo.identity.keys import holder, people_behind
from konkyo.pipeline.recording import Recording
from tests.identity.support import later


def test_a_name_is_never_used_again(do):
    do(REVOKE_KEY, key_id=do(CREATE_KEY, name="ann").key_id)
    for name in ("ann", "Ann", "ａｎｎ"):
        with pytest.raises(Conflict, match="keys rotate"):
            do(CREATE_KEY, name=name)
    with pytest.raises(Conflict, match="revoked"):
        do(ROTATE_KEY, name="ann")


def test_of_many_who_take_a_name_at_once_one_gets_it(do):
    with ThreadPoolExecutor(8) as pool:
        tries = [pool.submit(do, CREATE_KEY, name="ann") for _ in range(8)]
    assert sorted(isinstance(each.exception(), Conflict) for each in tries) == [False] + [True] * 7


def test_rotation_keeps_the_holders_terms_and_traces_and_ends_the_old_key(do):
    old = do(CREATE_KEY, name="ann", groups=["HR"], delegate=True)
    trace_id = do(ASK, old, text="What is the leave?").trace_id
    new = do(ROTATE_KEY, name="ann")
    assert (new.groups, new.delegate, do(GET_TRACE, new, trace_id=trace_id).caller) == (("hr",), True, "ann")
    with pytest.raises(Unauthenticated, match="replaced"):
        do(LIST_TRACES, old)


def test_an_overlap_ends_and_a_change_reaches_both_keys(do, service, monkeypatch):
    old = do(CREATE_KEY, name="ann", groups=["hr"])
    new = do(ROTATE_KEY, name="ann", overlap_hours=1)
    do(CHANGE_KEY, name="ann", groups=["everyone"])
    assert [holder(service.engine.store.catalog, each.key).groups for each in (old, new)] == [(), ()]
    later(monkeypatch, minutes=61)
    assert do(LIST_TRACES, new).traces == []
    with pytest.raises(Unauthenticated):
        do(LIST_TRACES, old)


def test_a_key_works_through_its_last_day(do, monkeypatch):
    key = do(CREATE_KEY, name="ann", expires=clock.today())
    assert do(LIST_TRACES, key).traces == []
    later(monkeypatch, days=1)
    with pytest.raises(Unauthenticated, match="expired"):
        do(LIST_TRACES, key)
    with pytest.raises(BadInput, match="later day"):
        do(ROTATE_KEY, name="ann")
    assert do(LIST_TRACES, do(ROTATE_KEY, name="ann", expires=clock.today())).traces == []


def test_a_key_counts_as_everyone_who_was_shown_it(do, service):
    ann, bob = (do(CREATE_KEY, name=name, roles=["admin"]) for name in ("ann", "bob"))
    do(CREATE_KEY, do(CREATE_KEY, ann, name="child", roles=["admin"]), name="grandchild")
    do(ROTATE_KEY, bob, name="ann")
    do(ROTATE_KEY, name="bob")
    behind = [people_behind(service.engine.store, name) for name in ("grandchild", "ann", "bob")]
    assert behind == [{"ann"}, {"ann", "bob"}, {"bob"}]


@pytest.mark.parametrize(
    ("operation", "fields"), [(ASK, {"text": "What is the leave?"}), (EVALUATE, {"kind": "k", "data": {}})]
)
def test_only_a_delegate_asks_for_another_and_only_in_its_own_groups(do, service, operation, fields):
    log, asked = service.engine.store.log, fields | {"on_behalf_of": {"id": "u7-x", "groups": ["HR", "board"]}}
    with pytest.raises(Forbidden, match="--delegate"):
        do(operation, do(CREATE_KEY, name="boss", roles=["admin"]), **asked)
    assert [each.payload.caller for each in log.recent(["denial"])] == ["boss"]

    bot = do(CREATE_KEY, name="bot", roles=["ask", "audit"], groups=["hr", "it"], delegate=True)
    trace = do(GET_TRACE, bot, trace_id=do(operation, bot, **asked).trace_id)
    assert (trace.caller, trace.on_behalf_of.id, trace.on_behalf_of.groups) == ("bot", "u7-x", ("hr",))
    reader = Recording.find(log, trace.trace_id).working().reader
    assert (reader.groups, reader.everything) == (("hr",), False)
    assert do(LIST_TRACES, bot).traces[0].on_behalf_of == "u7-x"
    assert "u7-x" not in do(RECEIPT, bot, trace_id=trace.trace_id).model_dump_json()


def test_one_person_reaches_nothing_of_anothers_through_a_delegate(do):
    bot = do(CREATE_KEY, name="bot", delegate=True)
    first = do(ASK, bot, "once", text="What is the leave?", on_behalf_of={"id": "u7"})
    with pytest.raises(Conflict):
        do(ASK, bot, "once", text="What is the leave?", on_behalf_of={"id": "u8"})
    follow_up = {"text": "And in Osaka?", "previous_trace_id": first.trace_id}
    with pytest.raises(NotFound):
        do(ASK, bot, **follow_up, on_behalf_of={"id": "u8"})
    assert do(ASK, bot, **follow_up, on_behalf_of={"id": "u7"}).trace_id != first.trace_id
