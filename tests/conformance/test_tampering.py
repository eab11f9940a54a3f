"""The tamper table of docs/audit.md. Each case changes the store and gives where the verifier must point first."""

from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from konkyo.audit import checkpoints, records
from konkyo.audit.chain import Chain
from konkyo.audit.erasure import Eraser
from konkyo.audit.sealing import seal
from konkyo.audit.seals import Seal
from konkyo.audit.sweep import sweep
from konkyo.audit.tree import Tree
from konkyo.audit.verify import verify
from konkyo.audit.watch import watch
from konkyo.base import clock
from konkyo.contract.audit import Verification
from konkyo.storage.protocols import Payload
from tests.audit_support import owner_of, write_sealed


@pytest.fixture
def log(store, request):
    owner = owner_of(request)
    write_sealed(store, 6, 6)
    backup = owner.snapshot()
    heads = [store.log.head(shard) for shard in range(store.log.shards)]
    write_sealed(store, 6)
    shard = max((list(store.log.links(shard)) for shard in range(store.log.shards)), key=len)
    assert verify(store).ok
    return SimpleNamespace(store=store, owner=owner, shard=shard, third=shard[2], backup=backup, heads=heads)


def at(record, words):
    return {"shard": record.shard, "seq": record.seq}, words


def edited_record(log):
    log.owner.put_record(log.third._replace(time="2020-01-01T00:00:00.000000Z"))
    return at(log.third, "record was altered")


def edited_payload(log):
    payload = log.store.log.find(log.third.id).payload
    log.owner.put_payload(log.third.id, payload._replace(body=payload.body.replace("質".encode(), "疑".encode())))
    return at(log.third, "payload was altered")


def deleted_payload(log):
    log.owner.delete_payload(log.third.id)
    return at(log.third, "no erasure is recorded")


def erasure_that_never_happened(log):
    log.owner.put_payload(log.third.id, Payload("", b"", f"{clock.new_id()}-request"))
    return at(log.third, "no erasure record names it")


def erasure_of_another_record(log):
    Eraser(log.store, Chain(log.store), "admin", "request").erase([log.shard[0].id])
    log.owner.put_payload(log.third.id, log.store.log.find(log.shard[0].id).payload)
    return at(log.third, "no erasure record names it")


def deleted_record(log):
    log.owner.delete_record(log.third)
    return {"shard": log.third.shard}, "record 3 is missing"


def swap(log):
    log.owner.put_record(log.shard[2]._replace(seq=4))
    log.owner.put_record(log.shard[3]._replace(seq=3))
    return at(log.third, "record was altered")


def truncated_tail(log):
    log.owner.delete_record(log.shard[-1])
    return at(log.shard[-1], f"sealed record {len(log.shard)} is missing")


def deleted_shard(log):
    for record in log.shard:
        log.owner.delete_record(record)
    return at(log.shard[0], "are missing")


def whole_chain_recomputed(log):
    body = records.pack({"caller": b'"ann"', "exchange": b'"another answer"'})
    log.owner.put_payload(log.third.id, Payload("ann", body))
    head = None
    for old in log.shard:
        commitment = records.commit(records.part_digests(body)) if old == log.third else old.commitment
        log.owner.put_record(head := records.link(head, old.shard, old.time, old.type, old.id, commitment))
    return at(log.third, "not the one that was sealed")


def forge(log, number):
    file = Tree(log.store).seal(number).file
    forged = Seal(file.model_copy(update={"leaves": file.leaves[::-1]}))
    log.owner.put_seal("seals", number, forged.file.model_dump_json().encode())
    return forged


def edited_seal(log):
    forge(log, 2)
    return {"seal": 2}, "not the one that was signed"


def seal_signed_with_another_key(log):
    key = Ed25519PrivateKey.generate()
    signer = SimpleNamespace(public_key=log.store.signer.public_key, sign=key.sign)
    log.owner.put_seal("checkpoints", 3, checkpoints.sign(signer, forge(log, 3).checkpoint).encode())
    return {"seal": 3}, "not signed by this key"


def forged_seal_left_for_the_sealer_to_sign(log):
    forge(log, 3)
    log.owner.delete_seal("checkpoints", 3)
    assert seal(log.store).problems
    assert log.store.seals.get("checkpoints", 3) is None
    return {"seal": 3}, "is not what the log gives"


def deleted_seal(log):
    log.owner.delete_seal("seals", 2)
    return {"seal": 2}, "seal is missing"


def older_database_restored(log):
    shard = next(shard for shard, head in enumerate(log.heads) if head != log.store.log.head(shard))
    log.owner.restore(log.backup)
    return {"shard": shard, "seq": log.heads[shard].seq + 1 if log.heads[shard] else 1, "seal": 3}, "missing"


@pytest.mark.parametrize(
    "tamper",
    [
        edited_record,
        edited_payload,
        deleted_payload,
        erasure_that_never_happened,
        erasure_of_another_record,
        deleted_record,
        swap,
        truncated_tail,
        deleted_shard,
        whole_chain_recomputed,
        edited_seal,
        seal_signed_with_another_key,
        forged_seal_left_for_the_sealer_to_sign,
        deleted_seal,
        older_database_restored,
    ],
)
def test_tampering_is_detected_and_located(log, tamper):
    assert watch(log.store, 60).ok
    place, words = tamper(log)
    for result in (verify(log.store), Verification.of(smallest_parts(log.store))):
        assert not result.ok
        assert result.problems[0].model_dump(include=set(place)) == place
        assert words in result.problems[0].problem
    assert not watch(log.store, 60).ok


@pytest.mark.parametrize("tamper", [truncated_tail, deleted_shard, whole_chain_recomputed, older_database_restored])
def test_the_sealer_does_not_sign_over_a_changed_history(log, tamper):
    place, _ = tamper(log)
    assert place["shard"] in [problem.shard for problem in seal(log.store).problems]
    assert log.store.seals.last("checkpoints") == 3


def test_a_sweep_cut_off_after_every_record_checks_each_once(log):
    parts = list(smallest_parts(log.store))
    assert len(parts) > 10
    assert Verification.of(parts) == Verification(ok=True, records=18, problems=[])


def smallest_parts(store):
    yield (part := sweep(store, seconds=0))
    while part.next:
        yield (part := sweep(store, part.next, seconds=0))
