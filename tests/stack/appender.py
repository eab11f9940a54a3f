"""One of several processes that append to the same log, over a network that loses replies."""

from itertools import count

from konkyo.audit.chain import Chain, Event
from konkyo.base.errors import Unavailable
from tests.stack.emulator import Emulator
from tests.stack.storage import Storage


def deliver(place, markers):
    """Gives each request with the id of the record that its sender would be told of."""
    endpoint, scratch, resources = place
    store = Storage(Emulator(endpoint, scratch), resources).open()
    write, writes = store.log.write, count(1)

    def lossy(appends):
        write(appends)
        if next(writes) % 7 == 0:
            raise Unavailable("The reply was lost.")

    # Few shards, so that the processes do race for places.
    store.log.shards, store.log.write = 16, lossy
    chain, told = Chain(store), []
    for marker in markers:
        event = Event("answer", "ann", {"request": f'"{marker}"'.encode()}, marker=marker)
        try:
            won = chain.append(event)
        except Unavailable:
            won = chain.append(event)
        told.append((marker, event.id if won else store.log.marked(marker)))
    return told
