"""The rest of the tamper table of docs/audit.md: every table and folder that is not the log or its seals."""

from datetime import timedelta

import pytest

from konkyo.audit.sweep import sweep
from konkyo.audit.verify import verify
from konkyo.base.canonical import fingerprint
from konkyo.base.errors import Altered
from konkyo.contract.asking import ASK, Question
from konkyo.contract.audit import STATUS, VERIFY, Verification
from konkyo.contract.corrections import CORRECT_VERDICT, NewCorrection
from konkyo.contract.erasure import ERASE, SET_RETENTION, EraseOrder, Retention
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.holds import ADD_HOLD, NewHold
from konkyo.contract.keys import CREATE_KEY, REVOKE_KEY, KeyId, KeyRequest
from konkyo.contract.operation import Nothing
from konkyo.contract.rules import LOAD_RULES
from konkyo.feedback.upkeep import keep_up
from konkyo.storage.derived import LISTING, Listing, put_derived
from tests.audit_support import owner_of, service_over
from tests.support import add

RULE = {"id": "R-1", "statement": "At most 45 hours.", "expression": "hours <= 45"}
TOTAL = {"id": "R-2", "statement": "At most 99 in all.", "expression": "so_far <= 99", "scope": {"domain": "sum"}}
TOTAL |= {"totals": {"so_far": {"sum": "hours", "by": "who", "claim": "sheet"}}}
QUESTION = Question(text="How many days of annual leave?")


class Scene:
    def __init__(self, store, owner):
        self.store, self.owner, self.service = store, owner, service_over(store)
        call = self.service.call
        add(self.service, {"leave.md": "Annual leave is 20 days."})
        call(LOAD_RULES, LOAD_RULES.parse({"rules": [RULE | {"scope": {"domain": "hr"}}, TOTAL]}))
        claim = {"hours": 40, "who": "ann", "sheet": "s1"}
        call(EVALUATE, EVALUATE.parse({"kind": "work", "data": claim, "scope": {"domain": "sum"}}))
        call(SET_RETENTION, Retention(days=400))
        self.answer = call(ASK, QUESTION, request_id="once")
        self.key, revoked = (call(CREATE_KEY, KeyRequest(name=name)).key_id for name in ("ann", "bo"))
        self.before_revoking = store.catalog.get("keys", revoked)
        call(REVOKE_KEY, KeyId(key_id=revoked))
        self.denied, self.erased = (self.overridden() for _ in range(2))
        call(ERASE, EraseOrder(trace_ids=[self.erased]))
        call(ADD_HOLD, NewHold(name="case-1", caller="bo"))
        keep_up(store)

    def overridden(self):
        subject = EVALUATE.parse({"kind": "work", "data": {"hours": 50}, "scope": {"domain": "hr"}})
        trace_id = self.service.call(EVALUATE, subject).trace_id
        self.service.call(CORRECT_VERDICT, NewCorrection(trace_id=trace_id, verdict="ALLOW", reason="Agreed"))
        return trace_id

    def row(self, space, start=""):
        return next(item for item in self.store.catalog.scan(space) if item.key.startswith(start))

    def document(self):
        [held] = self.service.engine.knowledge.manifest(self.answer.versions.knowledge).documents.values()
        return f"knowledge/{held.address}"

    def index_file(self):
        blobs, folder = self.store.blobs, f"indexes/{self.answer.versions.knowledge}"
        prefix = f"{folder}/{blobs.names(folder)[0]}"
        listing = Listing.model_validate_json(blobs.get(f"{prefix}/{LISTING}"))
        files = (f"{prefix}/{listing.name}/{name}" for name in listing.sizes)
        return prefix, next(key for key in files if b"20 days" in blobs.get(key))

    def changes(self):
        """Each with the way to undo it, and words that verification must use."""
        owner, blobs, versions = self.owner, self.store.blobs, self.answer.versions

        def row(item, old=None, new=None, **fields):
            changed = item._replace(value=item.value.replace(old, new) if old else item.value, **fields)
            stored = self.store.catalog.get(changed.space, changed.key)
            assert changed != stored
            undo = (lambda: owner.put_item(stored)) if stored else (lambda: owner.delete_item(changed))
            return lambda: owner.put_item(changed), undo, f"{changed.space}/{changed.key}"

        def no_row(item):
            return lambda: owner.delete_item(item), lambda: owner.put_item(item), f"{item.key} is missing"

        def blob(key, named=None):
            data = blobs.get(key)
            return lambda: blobs.put(key, data + b" "), lambda: blobs.put(key, data), f"{named or key} was altered"

        def no_blob(key):
            data = blobs.get(key)
            return lambda: blobs.delete(key), lambda: blobs.put(key, data), f"{key} is missing"

        key, (index, index_file) = self.row("keys", self.key), self.index_file()
        put_derived(blobs, f"{index}.prepared", b"as an earlier release kept them")
        return {
            "a key's role raised": row(key, '"ask"', '"admin"'),
            "and its revision": row(key, '"ask"', '"admin"', revision=2),
            "and its record's id taken out": row(key, '"ask"', '"admin"', revision=2, record=""),
            "a key added": row(key, key="0" * 12),
            "a key added under an erased record": row(key, key="0" * 12, record=self.erased),
            "a revocation undone": row(self.before_revoking),
            "a row in a new space": row(key, space="novelty"),
            "an override deleted": no_row(self.row("corrections", self.denied)),
            "an override edited": row(self.row("corrections", self.denied), "ALLOW", "DENY"),
            "an erased override deleted": no_row(self.row("corrections", self.erased)),
            "an erased override edited": row(self.row("corrections", self.erased), "ALLOW", "DENY", record=""),
            "an attachment deleted": no_row(self.row(f"attached/{self.denied}")),
            "a hold deleted": no_row(self.row("holds")),
            "a total lowered": row(
                next(each for each in self.store.catalog.scan("totals") if '"amount"' in each.value), '"40"', '"4"'
            ),
            "the retention period cut": row(self.row("retention", "period"), "400", "1"),
            "the current rules changed": row(self.row("current", "rules"), versions.rules, versions.knowledge),
            "an edition deleted": no_row(self.row("editions/knowledge")),
            "a rule version edited": blob(f"rules/{versions.rules}"),
            "a rule version deleted": no_blob(f"rules/{versions.rules}"),
            "a policy edited": blob(f"policy/{versions.policy}"),
            "a manifest edited": blob(f"knowledge/{versions.knowledge}"),
            "a document edited": blob(self.document()),
            "a document deleted": no_blob(self.document()),
            "an original edited": blob(f"original-parts/{blobs.names('original-parts')[0]}"),
            "an original deleted": no_blob(f"original-parts/{blobs.names('original-parts')[0]}"),
            "its record deleted": no_blob(f"originals/{blobs.names('originals')[0]}"),
            "an index edited": blob(index_file, f"indexes/{versions.knowledge}"),
            "prepared passages edited": blob(f"{index}.prepared", f"indexes/{versions.knowledge}"),
            "a tally edited": blob(f"metrics/{blobs.names('metrics')[0]}"),
        }


@pytest.fixture
def scene(store, request, monkeypatch):
    monkeypatch.setattr("konkyo.audit.sweep.SETTLING_SECONDS", 0)
    monkeypatch.setattr("konkyo.audit.tallies.USUAL_DAYS", 1)
    monkeypatch.setattr("konkyo.audit.tallies.SETTLING", timedelta())
    return Scene(store, owner_of(request))


def said(store):
    return " ".join(map(str, verify(store).problems))


def test_each_change_is_found_and_named(store, scene):
    for name, (change, undo, words) in scene.changes().items():
        change()
        assert words in said(store), name
        undo()
    assert said(store) == ""
    scene.owner.delete_marker(fingerprint(["local", "once"]))
    scene.owner.unlist(scene.denied)
    assert sorted(each.trace_id for each in verify(store).problems) == [scene.answer.trace_id, scene.denied]


def test_a_sweep_cut_off_after_every_row_and_blob_finds_the_same(store, scene):
    changes = scene.changes()
    for name in ("a key added", "a tally edited", "a rule version edited"):
        changes[name][0]()
    parts = [sweep(store, seconds=0)]
    while parts[-1].next:
        parts.append(sweep(store, parts[-1].next, seconds=0))
    assert Verification.of(parts) == verify(store)
    assert sum(len(part.problems) for part in parts) == 3


def test_what_a_verification_found_stays_in_the_status_until_one_finds_it_no_more(scene):
    change, undo, _ = scene.changes()["an override deleted"]
    for step, ok in ((change, False), (undo, None)):
        step()
        found = scene.service.call(VERIFY, Nothing()).problems
        status = scene.service.call(STATUS, Nothing())
        assert (status.ok, status.problems) == (ok, found)


def test_an_altered_index_is_never_quoted(store, scene, request):
    _, key = scene.index_file()
    store.blobs.put(key, store.blobs.get(key).replace(b"20 days", b"99 days"))
    if request.node.callspec.params["store"] == "local":
        assert "20 days" in scene.service.call(ASK, QUESTION).generated_response
        return
    store.blobs._copies.drop(key.split("/")[3])
    with pytest.raises(Altered, match="deploy --finish"):
        store.blobs.folder(key.rsplit("/", 2)[0])
