import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from konkyo import Client
from konkyo.audit.chain import Event
from konkyo.base.errors import AwaitingApproval, Conflict, Forbidden, NotFound
from konkyo.contract.approvals import APPROVE_CHANGE, GET_APPROVAL, LIST_APPROVALS, REJECT_CHANGE, REQUIRE_APPROVAL
from konkyo.contract.asking import ASK
from konkyo.contract.audit import VERIFY
from konkyo.contract.erasure import ERASE, PURGE
from konkyo.contract.keys import CREATE_KEY, ROTATE_KEY
from konkyo.contract.knowledge import ADD_KNOWLEDGE, LIST_KNOWLEDGE, File
from konkyo.contract.review import ANSWER_QUESTION
from konkyo.contract.rules import APPROVE_RULE, DRAFT_RULE, LOAD_RULES
from konkyo.identity.keys import people_behind
from konkyo.service import approvals, pending
from konkyo.service.core import operations
from tests.identity.support import later
from tests.support import konkyo, server

FILES = [File(name="gates.md", data=b"The gates open at 9:00.")]
RULE = {"id": "R-1", "statement": "At most 45 hours.", "expression": "hours <= 45"}


@pytest.fixture
def admins(do):
    keys = [do(CREATE_KEY, name=name, roles=["admin"]) for name in ("ann", "bob")]
    do(REQUIRE_APPROVAL, keys[0], required=True)
    return keys


@pytest.fixture
def held(do):
    def hold(operation, key, **fields):
        with pytest.raises(AwaitingApproval):
            do(operation, key, **fields)
        return {"approval_id": do(LIST_APPROVALS).waiting[-1].approval_id}

    return hold


def test_whatever_publishes_or_erases_waits():
    waiting = {name for name, operation in operations().items() if approvals.may_wait(operation)}
    assert waiting >= {
        *("add_knowledge", "retire_knowledge", "answer_question", "load_rules", "approve_rule", "retire_rules"),
        *("amend_policy", "erase", "purge", "set_retention", "release_hold", "require_approval"),
    }
    assert waiting.isdisjoint({"draft_rule", "compose_rule", "compose_rules", "check_llm"})
    assert operations().keys() >= approvals.EXEMPT


def test_it_is_off_by_default_and_cannot_lock_everyone_out(do):
    ann = do(CREATE_KEY, name="ann", roles=["admin"])
    assert do(ADD_KNOWLEDGE, ann, files=FILES).added == ["gates.md"]
    do(CREATE_KEY, ann, name="spare", roles=["admin"])
    with pytest.raises(Conflict, match="another administrator"):
        do(REQUIRE_APPROVAL, ann, required=True)


def test_a_publication_is_made_once_and_only_by_a_second_person(do, held, admins, service):
    ann, bob = admins
    change = held(ADD_KNOWLEDGE, ann, files=FILES)
    child = do(CREATE_KEY, ann, name="child", roles=["admin"])
    do(CREATE_KEY, name="carol", roles=["admin"])
    for hers in (ann, child, do(CREATE_KEY, child, name="next", roles=["admin"]), do(ROTATE_KEY, ann, name="carol")):
        with pytest.raises(Forbidden, match="second person"):
            do(APPROVE_CHANGE, hers, **change)
    assert do(LIST_KNOWLEDGE).files == []
    assert do(GET_APPROVAL, bob, **change).request["files"][0]["name"] == "gates.md"
    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(do, APPROVE_CHANGE, bob, **change) for _ in range(4)]
    assert [each.result().result["added"] for each in tries if not each.exception()] == [["gates.md"]]
    assert (service.engine.store.blobs.names("approvals"), do(VERIFY).ok) == ([], True)


def test_a_rule_needs_a_second_person_as_a_draft_or_as_a_file(do, held, admins):
    ann, bob = admins
    held(LOAD_RULES, ann, rules=[RULE])
    assert do(LOAD_RULES, ann, rules=[RULE], draft=True).drafted == ["R-1"]
    with pytest.raises(Forbidden):
        do(APPROVE_RULE, do(CREATE_KEY, ann, name="child", roles=["edit"]), rule_id="R-1")
    do(DRAFT_RULE, bob, rule=RULE)
    with pytest.raises(Forbidden):
        do(APPROVE_RULE, bob, rule_id="R-1")
    assert do(APPROVE_RULE, ann, rule_id="R-1").added == ["R-1"]


def test_switching_it_off_needs_a_second_administrator(do, held, admins):
    ann, bob = admins
    change = held(REQUIRE_APPROVAL, ann, required=False)
    with pytest.raises(NotFound):
        do(APPROVE_CHANGE, do(CREATE_KEY, name="editor", roles=["edit", "audit"]), **change)
    do(APPROVE_CHANGE, bob, **change)
    assert do(ADD_KNOWLEDGE, ann, files=FILES).added == ["gates.md"]


def test_an_editor_sees_no_change_from_a_group_that_they_are_not_in(do, held, admins):
    first, second, other = (
        do(CREATE_KEY, name=name, roles=["edit"], groups=[group]) for name, group in zip("abc", "xxy", strict=True)
    )
    change = held(ADD_KNOWLEDGE, first, files=FILES)
    held(ADD_KNOWLEDGE, admins[0], files=FILES)
    assert [len(do(LIST_APPROVALS, key).waiting) for key in (first, second, other)] == [1, 1, 0]
    for operation in (GET_APPROVAL, APPROVE_CHANGE, REJECT_CHANGE):
        with pytest.raises(NotFound):
            do(operation, other, **change)


def test_a_rejected_or_lapsed_change_is_never_made_and_its_text_goes(do, held, admins, service, monkeypatch):
    ann, bob = admins
    rejected, lapsed = (held(ADD_KNOWLEDGE, ann, files=FILES) for _ in range(2))
    do(REJECT_CHANGE, ann, **rejected)
    later(monkeypatch, days=7)
    for change in (rejected, lapsed):
        with pytest.raises(Conflict, match="no longer waits"):
            do(APPROVE_CHANGE, bob, **change)
    pending.drop_lapsed(service.engine)
    assert service.engine.store.blobs.names("approvals") == []


def test_a_key_from_the_first_release_counts_as_its_creator(do, service):
    old = do(CREATE_KEY, name="spare").model_dump(mode="json", exclude={"key"}) | {"key_id": "0" * 12}
    service.engine.chain.append(Event("key", "ann", {"key": json.dumps(old).encode()}))
    assert "ann" in people_behind(service.engine.store, "spare")


def test_an_erasure_waits_over_http_and_is_approved_from_the_command_line(tmp_path):
    with server(tmp_path) as (_, http):
        made = (konkyo("keys", "create", name, "--role", "admin", "--data", tmp_path) for name in ("ann", "bob"))
        ann, bob = (("--url", http.base_url, "--key", each.stdout.strip()) for each in made)
        assert konkyo("approvals", "require", *ann).returncode == 0
        with Client(str(http.base_url), ann[-1]) as client:
            client.call(ASK, ASK.parse({"text": "When do the gates open?"}))
            assert client.call(ERASE, ERASE.parse({"caller": "ann", "dry_run": True})).records == 1
            with pytest.raises(AwaitingApproval):
                client.call(ERASE, ERASE.parse({"caller": "ann"}))
        [change] = json.loads(konkyo("approvals", "list", "--json", *bob).stdout)["waiting"]
        done = konkyo("approvals", "approve", change["approval_id"], *bob)
        assert done.returncode == 0, done.stderr
        assert json.loads(done.stdout)["result"]["records"] == 1


def test_a_waiting_change_goes_with_the_file_or_question_that_it_holds(do, held, admins, service):
    ann, question = admins[0], "Who painted the mural?"
    do(ADD_KNOWLEDGE, files=FILES)
    other = held(ADD_KNOWLEDGE, ann, files=[File(name="pool.md", data=b"The pool is heated.")])
    held(ADD_KNOWLEDGE, ann, files=FILES)
    do(PURGE, name="gates.md")
    trace_id = do(ASK, text=question).trace_id
    held(ANSWER_QUESTION, ann, question=question, answer="The porter did.", trace_ids=[trace_id])
    do(ERASE, trace_ids=[trace_id])
    assert service.engine.store.blobs.names("approvals") == [other["approval_id"]]


@pytest.mark.parametrize(("name", "folders"), [("gates.md", []), ("doors.md", ["/git:/site"])])
def test_an_earlier_load_cannot_be_approved_over_a_later_one(do, held, admins, name, folders):
    ann, bob = admins
    other = held(ADD_KNOWLEDGE, ann, files=[File(name="pool.md", data=b"The pool is heated.")])
    first, second, third = (
        held(ADD_KNOWLEDGE, ann, files=[File(name=each, data=text, path=f"/git:/site/{each}")], folders=folders)
        for each, text in (("gates.md", b"Open at 8:00."), (name, b"Open at 9:00."), (name, b"Open at 10:00."))
    )
    do(APPROVE_CHANGE, bob, **second)
    with pytest.raises(Conflict, match="lapsed"):
        do(APPROVE_CHANGE, bob, **first)
    assert [{"approval_id": each.approval_id} for each in do(LIST_APPROVALS).waiting] == [other, third]
