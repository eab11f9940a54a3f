"""Recording a safeguard, and reading one back for its seal."""

from collections.abc import Sequence
from contextlib import suppress

from konkyo.audit.chain import Chain, Event
from konkyo.audit.checks import open_parts
from konkyo.base.errors import KonkyoError
from konkyo.contract.holds import SAFEGUARD, Safeguard
from konkyo.storage.protocols import Item, Stored


def record(chain: Chain, author: str, safeguard: Safeguard, items: Sequence[Item] = ()) -> None:
    parts = {SAFEGUARD: safeguard.model_dump_json().encode()}
    chain.append(Event(SAFEGUARD, author, parts, id=safeguard.id, items=items))


def safeguard_in(stored: Stored | None) -> Safeguard | None:
    with suppress(KonkyoError, KeyError, ValueError):
        return Safeguard.model_validate_json(open_parts(stored)[SAFEGUARD]) if stored else None
    return None
