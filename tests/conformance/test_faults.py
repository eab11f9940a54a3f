"""Calls to AWS that fail on their way there, or whose reply is lost on the way back."""

import os
import random
from collections import Counter
from contextlib import suppress
from functools import partial

from botocore.exceptions import ReadTimeoutError

from konkyo.audit import records
from konkyo.audit.chain import Chain, Event
from konkyo.audit.erasure import Eraser
from konkyo.audit.sealing import seal
from konkyo.audit.verify import verify
from konkyo.base.errors import Unavailable
from konkyo.storage.aws import open_store
from konkyo.storage.aws.clients import Clients

REQUESTS = 24


def until_it_works(step):
    for _ in range(100):
        with suppress(Unavailable):
            return step()
    return step()


def test_appends_seals_and_erasures_that_are_tried_again_each_count_once(aws_storage, tmp_path):
    emulator, chance, injected = aws_storage.emulator, random.Random(0), Counter()

    def fail(event_name, model, **_):
        writes = not model.name.startswith(("Get", "BatchGet", "Query", "List", "Head"))
        if chance.random() < (0.25 if writes else 0.02):
            injected[event_name.partition(".")[0], writes] += 1
            raise ReadTimeoutError(endpoint_url=emulator.endpoint)

    session = emulator.session()
    for moment in ("before-call", "after-call"):
        session.events.register(moment, fail)
    store = open_store(aws_storage.resources, Clients(session, emulator.endpoint), tmp_path)
    sound = aws_storage.open()
    store.log.shards = sound.log.shards = 3
    chain, told = Chain(store), {}

    def deliver(number):
        # Every sixth is too large for a row, and goes to S3 first.
        parts = {"request": b"%d" % number, "text": b'"%s"' % os.urandom(8 if number % 6 else 70_000).hex().encode()}
        event = Event("answer", "ann", parts, marker=f"request-{number}")
        return event.id if chain.append(event) else store.log.marked(event.marker)

    for number in range(REQUESTS):
        told[number] = until_it_works(partial(deliver, number))
        if number % 8 == 7:
            assert not until_it_works(lambda: seal(store)).problems

    stored = [each for shard in range(3) for each in sound.log.read(shard)]
    assert sorted((int(records.unpack(body)["request"]), record.id) for record, (_, body, *_) in stored) == [
        *told.items()
    ]
    until_it_works(lambda: Eraser(store, chain, "admin", "request").erase([told[0], told[1]]))
    assert [bool(sound.log.find(told[number]).payload.body) for number in range(3)] == [False, False, True]
    assert not any(told[0] in key for key, _ in aws_storage.versions(aws_storage.resources.data_bucket))
    assert not until_it_works(lambda: seal(store)).problems
    result = verify(sound)
    assert (result.ok, result.unsealed) == (True, 0)
    assert injected["before-call", True] and injected["after-call", True]
