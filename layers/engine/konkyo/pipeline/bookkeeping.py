"""A check's part in the totals across claims: what S7 sees of them, and what S13 enters."""

from dataclasses import replace

from konkyo.audit.chain import Chain, Event, Stale
from konkyo.audit.totals import OBSERVATION, Books, Earlier
from konkyo.contract.evaluating import Verdict
from konkyo.pipeline.state import State
from konkyo.storage.protocols import Catalog


def append_booked(event: Event, state: State, chain: Chain, catalog: Catalog) -> bool:
    """False, with nothing written, if another check has changed the totals that this one saw."""
    seen = state.observations.get(OBSERVATION)
    if not (seen and isinstance(state.reply, Verdict) and (earlier := Earlier.model_validate(seen)).books):
        return chain.append(event)
    books = Books(catalog)
    if books.look(earlier.claims, books=True) != earlier:
        return False
    books.enter(earlier.claims, event.id, counted=state.reply.may_proceed)
    try:
        return chain.append(replace(event, items=books.items()))
    except Stale:
        return False
