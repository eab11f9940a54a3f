"""A signed copy of the documents and rules that were in force on a day. docs/receipts.md specifies it."""

from datetime import date
from typing import Literal

from pydantic import Field, JsonValue

from konkyo.base.model import Model
from konkyo.contract.audit import AUDIT, Digest
from konkyo.contract.fields import Day
from konkyo.contract.operation import Operation
from konkyo.contract.proofs import Proven

IN_FORCE = "in_force"
"""The type of the record that vouches for a page, and the part of its payload."""


class Place(Model):
    """Where a page starts. Every page of one copy is read from the same versions."""

    knowledge: Digest | Literal[""]
    rules: Digest | Literal[""]
    start: int = Field(ge=0)


class CopyQuery(Model):
    day: Day
    place: Place | None = Field(None, description="The `next` of the page before.")


class Attestation(Model):
    format: Literal[1] = 1
    day: date
    place: Place
    next: Place | None
    digest: str = Field(description="The SHA-256 of the page's items, as RFC 8785 writes them.")


class CopyPage(Model):
    kind: Literal["in_force"] = "in_force"
    format: Literal[1] = 1
    day: date
    items: list[JsonValue] = Field(description="Each is {rule, revision, caveats} or {file, entry, caveats}.")
    attestation: Proven
    next: Place | None


COPY_IN_FORCE = Operation(
    "copy_in_force",
    "POST",
    f"{AUDIT}/in-force",
    ("audit",),
    CopyQuery,
    CopyPage,
    "Sign what was in force on a day",
    background=True,
)
