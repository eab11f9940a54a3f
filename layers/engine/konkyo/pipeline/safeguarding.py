"""Keeping audiences through a restore: each new restriction is recorded, and sealed at once."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from konkyo.audit import safeguards, sealing
from konkyo.audit.register import Edition, Subject
from konkyo.base import clock
from konkyo.base.errors import Unavailable
from konkyo.contract.holds import Restriction, Safeguard
from konkyo.contract.operation import Progress
from konkyo.knowledge import safeguarding as documents
from konkyo.knowledge.versions import Origins
from konkyo.rules import audiences as rules
from konkyo.rules.ledger import Ledger

if TYPE_CHECKING:
    from konkyo.pipeline.engine import Engine

IN_ONE_RECORD = 100


def record_restrictions(engine: "Engine", subject: Subject, before: Edition | None, notes: str, author: str) -> None:
    """It comes before the publication, so that no crash leaves a restriction that the seals do not know."""
    if subject == "rules":
        earlier = engine.rulebook.ledger(before) if before else Ledger()
        found = rules.new_restrictions(earlier, engine.rulebook.ledgers.get(notes))
    else:
        was, now = engine.knowledge.origins(before).access, engine.knowledge.get(notes, Origins).access
        found = list(documents.new_restrictions(engine.knowledge, was, now))
    for start in range(0, len(found), IN_ONE_RECORD):
        some = tuple(found[start : start + IN_ONE_RECORD])
        safeguards.record(engine.chain, author, Safeguard(id=clock.new_id(), restrictions=some))
    if found:
        # The schedule seals it within a minute anyway, and shutting a document must not wait for that.
        with suppress(Unavailable):
            sealing.seal(engine.store)


def restrict_again(engine: "Engine", restrictions: Sequence[Restriction], author: str, progress: Progress) -> None:
    later = documents.Later(restrictions)
    if any(each.kind != "rule" for each in restrictions):
        engine.library.restrict(later, author, progress)
    if audiences := later.last("rule"):
        engine.rulebook.restrict(audiences, author)
