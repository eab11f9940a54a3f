"""Proofs that can be checked away from the store. docs/receipts.md specifies them for outside verifiers."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, JsonValue, model_validator

from konkyo.base.model import Model
from konkyo.contract.audit import AUDIT, Count, Digest, Problem
from konkyo.contract.operation import Nothing, Operation
from konkyo.contract.traces import TRACE_TYPES, Link, TraceId

CORRECTION = "correction"
OPENED = dict.fromkeys(TRACE_TYPES, ("caller", "exchange")) | {CORRECTION: ("caller", CORRECTION)}
"""The parts that an export shows, by the type of the record."""


class Period(Model):
    start: AwareDatetime
    end: AwareDatetime = Field(description="The first moment after the period.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end <= self.start:
            raise ValueError("The period ends before it starts.")
        return self

    def opens(self, link: Link) -> bool:
        """Whether an export of the period has to show this record's text."""
        return link.type in OPENED and self.start <= datetime.fromisoformat(link.time) < self.end


class Inclusion(Model):
    index: Count
    hashes: list[Digest]


class Proven(Model):
    record: Link
    parts: list[str] = Field(description="The payload's lines: an opened one in full, any other as its SHA-256.")
    proof: Inclusion
    checkpoint: str


class _Displayed(Model):
    format: Literal[1] = 1
    trace_id: str
    exchange: JsonValue = Field(description="The input, and the reply with its evidence, as they were recorded.")


class Receipt(Proven, _Displayed):
    """That this input got this reply. It does not show who asked."""


class VerifierKey(Model):
    public_key: str


class Since(Model):
    size: Count | None = Field(None, description="The size in an earlier checkpoint.")


class Growth(Model):
    checkpoint: str
    consistency: list[Digest] = Field(description="From the earlier size to this checkpoint.")
    manifest: str = Field(description="That of the last seal, which names every restore.")
    inclusion: list[Digest] = Field(description="Of the manifest, which is the last leaf.")


class _Kind(Model):
    kind: Literal["export"] = "export"
    format: Literal[1, 2] = Field(2, description="Format 1 left corrections out.")


class FirstLine(Period, _Kind):
    size: Count
    peaks: list[Digest]

    def opens(self, link: Link) -> bool:
        return super().opens(link) and (self.format > 1 or link.type != CORRECTION)


class RecordLine(Model):
    kind: Literal["record"] = "record"
    record: Link
    parts: list[str] = []


class SealLine(Model):
    kind: Literal["seal"] = "seal"
    manifest: str


class LostLine(Model):
    kind: Literal["lost"] = "lost"
    leaf: Digest


class ErasureLine(Model):
    kind: Literal["erasure"] = "erasure"
    proven: Proven


class LateLine(Model):
    """A correction of one of the period's verdicts that was made after it."""

    kind: Literal["late"] = "late"
    proven: Proven


class LastLine(Model):
    kind: Literal["checkpoint"] = "checkpoint"
    checkpoint: str


Line = Annotated[
    FirstLine | RecordLine | SealLine | LostLine | ErasureLine | LateLine | LastLine, Field(discriminator="kind")
]


class LogQuery(Period):
    leaf: Count | None = Field(None, description="The `next` of the page before.")


class LogPage(Model):
    lines: list[Line]
    next: int | None
    problems: list[Problem] = Field([], description="Why these lines will fail their check.")


RECEIPT = Operation(
    "receipt", "GET", "/api/v1/traces/{trace_id}/receipt", ("ask", "audit"), TraceId, Receipt, "Prove one trace"
)
PUBLIC_KEY = Operation(
    "public_key", "GET", f"{AUDIT}/public-key", ("ask", "audit"), Nothing, VerifierKey, "Read the log's public key"
)
CHECKPOINT = Operation(
    "checkpoint", "GET", f"{AUDIT}/checkpoint", ("audit",), Since, Growth, "Prove that the log has only grown"
)
EXPORT = Operation("export_log", "GET", f"{AUDIT}/export", ("audit",), LogQuery, LogPage, "Prove a period")
