"""The verdict on the whole log."""

import math

from konkyo.audit.sweep import sweep
from konkyo.audit.watch import status
from konkyo.contract.audit import Problem, Verification, merged
from konkyo.storage.protocols import Store

UNVERIFIED = Problem(problem="the rest of the log has not been verified yet")


def verify(store: Store, seconds: float = math.inf) -> Verification:
    """What the time does not allow is taken from the scheduled verification, and never on trust."""
    part = sweep(store, seconds=seconds)
    if part.next is None:
        return Verification.of([part])
    watched = status(store)
    problems = merged(part.problems, watched.problems)
    if watched.full_pass is None:
        problems.append(UNVERIFIED)
    note = (
        f"The log is too large for one request, so only its first {part.records:,} records were checked now. "
        "The verdict on the rest is that of the scheduled verification. `konkyo audit verify` checks it all."
    )
    return Verification.of([part]).model_copy(
        update={"ok": not problems, "problems": problems, "complete": False, "note": note}
    )
