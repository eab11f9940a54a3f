"""Proofs that can be checked away from the store. docs/receipts.md specifies them for outside verifiers."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, JsonValue, model_validator

from konkyo.base.model import Model
from konkyo.contract.audit import AUDIT, Count, Digest
from konkyo.contract.operation import Nothing, Operation
from konkyo.contract.traces import Link, TraceId


class Period(Model):
    start: AwareDatetime
    end: AwareDatetime = Field(description="The first moment after the period.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end <= self.start:
            raise ValueError("The period ends before it starts.")
        return self

    def holds(self, link: Link) -> bool:
        return self.start <= datetime.fromisoformat(link.time) < self.end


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
    format: Literal[1] = 1


class FirstLine(Period, _Kind):
    size: Count
    peaks: list[Digest]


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


class LastLine(Model):
    kind: Literal["checkpoint"] = "checkpoint"
    checkpoint: str


Line = Annotated[FirstLine | RecordLine | SealLine | LostLine | ErasureLine | LastLine, Field(discriminator="kind")]


class LogQuery(Period):
    leaf: Count | None = Field(None, description="The `next` of the page before.")


class LogPage(Model):
    lines: list[Line]
    next: int | None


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
