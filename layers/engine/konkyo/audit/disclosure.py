"""Making and checking the export for one person."""

import secrets
import time
from collections.abc import Callable, Iterable

from konkyo.audit.chain import Chain, Event
from konkyo.audit.checkpoints import PublicKey
from konkyo.audit.checks import Unproven
from konkyo.audit.erasure import ERASABLE, holds_text
from konkyo.audit.export import PAGE_CHARS, PAGE_SECONDS
from konkyo.audit.holds import asked_for, trace_of
from konkyo.audit.offline import MALFORMED, Exported, check_proven, exact
from konkyo.audit.proving import EXCHANGE, Prover
from konkyo.base.canonical import fingerprint
from konkyo.base.errors import NewerFormat, Unavailable
from konkyo.contract.disclosure import DISCLOSURE, Listing, Person, PersonPage, PersonQuery
from konkyo.contract.models import CALL_PART
from konkyo.contract.proofs import Proven
from konkyo.contract.traces import ON_BEHALF_OF, TRACE_TYPES
from konkyo.storage.protocols import Store, Stored


def page(store: Store, chain: Chain, query: PersonQuery, author: str) -> PersonPage:
    person, prover = Person(caller=query.caller, on_behalf_of=query.on_behalf_of), Prover(store)
    give_up, size = time.monotonic() + PAGE_SECONDS, 0
    records: list[Proven] = []
    last = more = None
    for stored in filter(holds_text, store.log.recent(ERASABLE, person.caller, query.before)):
        if last and (size > PAGE_CHARS or time.monotonic() > give_up):
            more = last
            break
        last = stored.record.id
        if _is_theirs(trace_of(store.log, stored) or stored, person):
            records.append(prover.prove(stored, "caller", ON_BEHALF_OF, EXCHANGE, CALL_PART, stored.record.type))
            size += len(records[-1].model_dump_json())
    salt = secrets.token_hex(16)
    listing = Listing(before=query.before, next=more, digest=_digest(salt, person, records))
    chain.append(event := Event(DISCLOSURE, author, {DISCLOSURE: listing.model_dump_json().encode()}))
    if (listed := store.log.find(event.id)) is None:
        raise Unavailable("The record of the export cannot be read yet. Try again.")
    return PersonPage(person=person, salt=salt, records=records, listing=prover.prove(listed, DISCLOSURE), next=more)


def check(lines: Iterable[bytes], key: PublicKey, each: Callable[[Exported], None]) -> tuple[Person, int]:
    """Gives whose records they are, and how many. `each` hears of traces, which are proven only once this returns."""
    person, before, count = None, None, 0
    for number, line in enumerate(lines, 1):
        try:
            exact(line)
            given = PersonPage.model_validate_json(line, strict=True)
            listing = Listing.model_validate_json(check_proven(given.listing, key)[DISCLOSURE])
            opened = [Exported(proven.record, check_proven(proven, key)) for proven in given.records]
        except (*MALFORMED, NewerFormat):
            raise Unproven(f"line {number} is malformed, or needs a newer Konkyo") from None
        if person and (before is None or given.person != person):
            raise Unproven(f"line {number} belongs to another export")
        if listing != Listing(before=before, next=given.next, digest=_digest(given.salt, given.person, given.records)):
            raise Unproven(f"line {number} is not what was listed: a record or a page was changed, added or left out")
        for record in opened:
            if (
                record.parts.keys().isdisjoint((EXCHANGE, CALL_PART, record.record.type))
                or "caller" not in record.parts
            ):
                raise Unproven(f"the text of {record.record.id} is withheld")
            if record.record.type in TRACE_TYPES:
                each(record)
        person, before, count = given.person, given.next, count + len(opened)
    if person is None or before is not None:
        raise Unproven("the export is cut short")
    return person, count


def _is_theirs(stored: Stored, person: Person) -> bool:
    caller = stored.payload.caller if stored.payload else ""
    return (caller, asked_for(stored)) == (person.caller, person.on_behalf_of)


def _digest(salt: str, person: Person, records: Iterable[Proven]) -> str:
    return fingerprint([salt, person.caller, person.on_behalf_of, [each.record.id for each in records]])
