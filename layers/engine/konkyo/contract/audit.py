"""Sealing and checking the audit log."""

from collections.abc import Iterable
from datetime import datetime
from itertools import chain
from typing import Annotated, Self

from pydantic import Field

from konkyo.base.model import Model, added
from konkyo.contract.operation import Nothing, Operation

MAX_PROBLEMS = 100

Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Place = tuple[Annotated[str, Field(max_length=2048)], Annotated[str, Field(max_length=2048)]]


class Problem(Model):
    shard: int | None = None
    seq: int | None = None
    trace_id: str = ""
    seal: int | None = None
    problem: str

    def __str__(self) -> str:
        if self.shard is not None:
            return f"Shard {self.shard}, record {self.seq}{self.trace_id and f' ({self.trace_id})'}: {self.problem}"
        return f"Seal {self.seal}: {self.problem}" if self.seal else self.problem[:1].upper() + self.problem[1:]


def merged(*problems: Iterable[Problem]) -> list[Problem]:
    return list(dict.fromkeys(chain(*problems)))[:MAX_PROBLEMS]


class Gap(Model):
    """Sealed records that a restore lost."""

    seal: int = Field(description="The seal that started the new epoch.")
    size: int = Field(description="The size of the tree before that seal.")
    time: datetime
    shard: int
    first: int
    last: int

    def __str__(self) -> str:
        return f"Shard {self.shard} lost records {self.first} to {self.last} in the restore of {self.time:%F %R} UTC"


class Cursor(Model):
    """How far a sweep has come. Give it back as it was."""

    seal: Count = Field(0, description="The last seal that is done with.")
    good: Count = Field(0, description="The last of those that held.")
    through: Count | None = Field(None, description="The last seal of a window that is partly checked.")
    shard: Count = 0
    seq: Count = 0
    row: Place | None = added(None, description="Once the records are done: the last catalog row that is.")
    blob: Place | None = added(None, description="Once the catalog is done: the last blob that is.")


class Part(Model):
    records: int
    unsealed: int
    problems: list[Problem]
    gaps: list[Gap]
    seals: int
    next: Cursor | None


class Verification(Model):
    ok: bool
    records: int
    problems: list[Problem]
    unsealed: int = Field(0, description="How many of the records no seal covers yet.")
    gaps: list[Gap] = []
    complete: bool = Field(True, description="Whether this request checked every record. If not, see `note`.")
    note: str = ""

    @classmethod
    def of(cls, parts: Iterable[Part]) -> Self:
        total = cls(ok=True, records=0, problems=[])
        for part in parts:
            problems = merged(total.problems, part.problems)
            records, unsealed = total.records + part.records, total.unsealed + part.unsealed
            total = cls(ok=not problems, records=records, problems=problems, unsealed=unsealed, gaps=part.gaps)
        return total

    def summary(self) -> str:
        unsealed = f", {self.unsealed:,} of them not sealed yet" if self.unsealed else ""
        verdict = f"{'OK' if self.ok else 'BROKEN'}: {self.records:,} records checked{unsealed}"
        return "\n".join(f"{line}." for line in (*self.gaps, *self.problems, verdict))


class Watch(Model):
    ok: bool | None = Field(description="No problem and no stale seal. Null before the first run.")
    last_run: datetime | None
    problems: list[Problem]
    unsealed_seconds: float = Field(description="How long the oldest unsealed record had waited.")
    stale: bool
    full_pass: datetime | None = Field(description="When the last complete pass began.")
    full_pass_age_seconds: float | None


class Sealing(Model):
    sealed: int = Field(description="How many records were added to the tree.")
    checkpoint: str = Field(description="The latest, as a signed note. Empty if there is none.")
    problems: list[Problem]


class Epoch(Model):
    gaps: list[Gap] = Field(description="Empty if the log has lost nothing.")
    erased: int = Field(description="How many payloads had to be erased again.")


AUDIT = "/api/v1/audit"
VERIFY = Operation("verify", "GET", f"{AUDIT}/verify", ("audit",), Nothing, Verification, "Verify the log")
SWEEP = Operation("sweep", "POST", f"{AUDIT}/sweep", ("audit",), Cursor, Part, "Verify the next part of the log")
STATUS = Operation(
    "audit_status", "GET", f"{AUDIT}/status", ("audit",), Nothing, Watch, "Read the scheduled verification"
)
SEAL = Operation("seal", "POST", f"{AUDIT}/seal", ("audit",), Nothing, Sealing, "Seal the log now")
RESTORED = Operation(
    "restored",
    "POST",
    f"{AUDIT}/restored",
    ("admin",),
    Nothing,
    Epoch,
    "Start an epoch after a restore",
    background=True,
)
