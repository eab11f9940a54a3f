"""Signing a page of what was in force on a day, and checking a whole copy with nothing but a public key."""

from collections.abc import Iterable
from datetime import date

from pydantic import JsonValue

from konkyo.audit.chain import Chain, Event
from konkyo.audit.checkpoints import PublicKey
from konkyo.audit.checks import Unproven
from konkyo.audit.offline import MALFORMED, check_proven, exact
from konkyo.audit.proving import Prover
from konkyo.base.canonical import fingerprint
from konkyo.base.errors import NewerFormat, Unavailable
from konkyo.contract.in_force import IN_FORCE, Attestation, CopyPage, Place
from konkyo.storage.protocols import Store


def signed(
    store: Store, chain: Chain, author: str, day: date, place: Place, items: list[JsonValue], *, more: bool
) -> CopyPage:
    """The record holds only a digest, so a purge has nothing to take out of it."""
    following = place.model_copy(update={"start": place.start + len(items)}) if more else None
    attestation = Attestation(day=day, place=place, next=following, digest=fingerprint(items))
    chain.append(event := Event(IN_FORCE, author, {IN_FORCE: attestation.model_dump_json().encode()}))
    if (stored := store.log.find(event.id)) is None:
        raise Unavailable("The record of the copy cannot be read yet. Try again.")
    return CopyPage(day=day, items=items, attestation=Prover(store).prove(stored, IN_FORCE), next=following)


def check(lines: Iterable[bytes], key: PublicKey) -> tuple[CopyPage, int]:
    """Gives the last page, and how many items there are in all."""
    last: CopyPage | None = None
    count = 0
    for number, line in enumerate(lines, 1):
        try:
            exact(line)
            page = CopyPage.model_validate_json(line, strict=True)
            said = Attestation.model_validate_json(check_proven(page.attestation, key)[IN_FORCE])
            shown = (page.day, page.next, fingerprint(page.items))
        except (*MALFORMED, NewerFormat):
            raise Unproven(f"line {number} is malformed, or needs a newer Konkyo") from None
        if shown != (said.day, said.next, said.digest):
            raise Unproven(f"line {number} is not what was signed")
        if said.place.start != count or (last and (last.day, last.next) != (said.day, said.place)):
            raise Unproven(f"line {number} is out of place, or belongs to another copy")
        last, count = page, count + len(page.items)
    if last is None or last.next:
        raise Unproven("the copy is cut short")
    return last, count
