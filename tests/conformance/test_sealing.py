from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count, pairwise
from types import SimpleNamespace

import pytest

from konkyo.audit import merkle, offline, sealing
from konkyo.audit.proving import Prover
from konkyo.audit.sealing import obey, seal
from konkyo.audit.tree import Tree
from konkyo.audit.verify import verify
from konkyo.audit.watch import status, watch
from konkyo.base import clock
from tests.audit_support import key_of, owner_of, write, write_sealed


@pytest.fixture(autouse=True)
def owner(store, request):
    return owner_of(request)


class Killed(BaseException):
    pass


def watched(store, signed, step=lambda: None):
    """The store, with `step` called before and after each write or signature. What it signs goes to `signed`."""

    def stepped(function):
        def call(*arguments):
            step()
            result = function(*arguments)
            step()
            return result

        return call

    def sign(message):
        signature = store.signer.sign(message)
        signed.add(message)
        return signature

    seals = SimpleNamespace(put=stepped(store.seals.put), get=store.seals.get, last=store.seals.last)
    return store._replace(seals=seals, signer=SimpleNamespace(public_key=store.signer.public_key, sign=stepped(sign)))


def assert_one_history(store, signed):
    """Everything that was ever signed, stored or not, is a checkpoint of the one tree."""
    notes = [store.seals.get("checkpoints", n) for n in range(1, store.seals.last("seals") + 1)]
    assert signed <= {note.partition(b"\n\n")[0] + b"\n" for note in notes}
    growth = [key_of(store).open(note.decode()) for note in notes]
    assert all(old.size < new.size for old, new in pairwise(growth))
    assert all(merkle.is_consistent(*old, *growth[-1], Tree(store).consistency(old.size)) for old in growth)
    result = verify(store)
    assert (result.ok, result.unsealed) == (True, 0)


def test_racing_sealers_sign_one_history(store):
    signed = set()

    def work(_):
        for _ in range(5):
            write(store, 1)
            assert not seal(watched(store, signed)).problems

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert_one_history(store, signed)


@pytest.mark.parametrize("fatal", range(6))
@pytest.mark.parametrize("fate", ["killed", "overtaken"])
def test_a_sealer_stopped_at_any_step_leaves_one_history(store, fatal, fate):
    signed, steps = set(), count()
    write_sealed(store, 2)
    write(store, 2)

    def rival():
        assert verify(store).ok
        write(store, 1)
        assert not seal(watched(store, signed)).problems

    def step():
        if next(steps) == fatal:
            if fate == "killed":
                raise Killed
            rival()

    if fate == "killed":
        with pytest.raises(Killed):
            seal(watched(store, signed, step))
        rival()
    else:
        assert not seal(watched(store, signed, step)).problems
    assert_one_history(store, signed)


def test_an_idle_log_is_not_sealed_again(store):
    write(store, 1)
    first, second = seal(store), seal(store)
    assert (first.sealed, second.sealed, second.checkpoint) == (1, 0, first.checkpoint)
    assert store.seals.last("seals") == 1


def test_a_backlog_is_sealed_in_bounded_steps_and_every_record_gets_a_receipt(store, monkeypatch):
    monkeypatch.setattr(sealing, "MAX_LEAVES", 4)
    ids = write(store, 11)
    assert [obey(store, {"source": "aws.events"}, seconds=0).sealed for _ in range(4)] == [4, 4, 3, 0]
    for trace_id in ids:
        receipt = Prover(store).receipt(store.log.find(trace_id)).model_dump_json().encode()
        assert offline.check_receipt(receipt, key_of(store)).trace_id == trace_id


def test_a_process_that_may_not_sign_has_the_sealer_do_it(store):
    def sealer(order):
        return obey(store, sealing.Order.model_validate_json(order).model_dump(), 15).model_dump_json().encode()

    api = store._replace(signer=SimpleNamespace(public_key=store.signer.public_key), sealer=sealer)
    [trace_id] = write(api, 1)
    assert Prover(api).receipt(api.log.find(trace_id)).checkpoint == seal(api).checkpoint


def test_scheduled_runs_carry_the_sweep_on_and_keep_a_problem_until_it_is_mended(store, owner):
    first = write_sealed(store, 3, 3)[0]

    def full_pass():
        before, runs = status(store).full_pass, 1
        while watch(store, 0).full_pass == before:
            runs += 1
        return runs

    assert status(store).ok is None
    assert full_pass() > 2
    assert status(store).ok
    payload = store.log.find(first).payload
    owner.delete_payload(first)
    full_pass()
    assert [problem.trace_id for problem in watch(store, 0).problems] == [first]
    owner.put_payload(first, payload)
    full_pass()
    full_pass()
    assert status(store).ok


def test_a_record_that_waits_too_long_for_a_seal_is_reported(store, monkeypatch):
    write_sealed(store, 1)
    later = clock.now() + timedelta(minutes=11)
    with monkeypatch.context() as patch:
        patch.setattr(clock, "now", lambda: later)
        assert watch(store, 60).ok
    write(store, 1)
    monkeypatch.setattr(clock, "now", lambda: later)
    result = watch(store, 60)
    assert (result.ok, result.stale, result.problems) == (False, True, [])


def test_a_verification_that_runs_out_of_time_says_so_and_trusts_only_a_full_pass(store):
    write_sealed(store, 8)
    cut = verify(store, seconds=0)
    assert (cut.ok, cut.complete) == (False, False)
    watch(store, 60)
    cut = verify(store, seconds=0)
    assert (cut.ok, cut.complete) == (True, False)
    assert f"first {cut.records} records" in cut.note
