"""Erasing text: on request, by age, or because it came from a document that should not have been loaded."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from konkyo.base.model import Model, added
from konkyo.contract.audit import AUDIT
from konkyo.contract.fields import Id
from konkyo.contract.operation import Nothing, Operation

ERASURE = "erasure"
"""The type of an erasure's record, and the part of its payload."""

Ground = Literal["request", "retention", "purge"]


class Erasure(Model):
    """It names ids and digests only: never text, nor whose text it was."""

    format: Literal[1] = 1
    ground: Ground
    ids: list[str]
    documents: list[str]


class EraseOrder(Model):
    trace_ids: list[Id] = []
    caller: Annotated[str, Field(min_length=1, max_length=64)] | None = Field(None, description="All of this caller's.")
    dry_run: bool = False

    @model_validator(mode="after")
    def _one_target(self) -> Self:
        if bool(self.trace_ids) == bool(self.caller):
            raise ValueError("Name either traces or a caller.")
        return self


class PurgeOrder(Model):
    name: str = Field(min_length=1, max_length=1024, description="A file's name, as it is or was listed.")
    dry_run: bool = False


class Erased(Model):
    records: int = Field(description="How many lost their text. On a dry run: how many traces would.")
    revisions: int = Field(0, description="On a purge: how many revisions of the file.")
    held: int = added(0, description="How many of a caller's records a legal hold keeps.")
    waits_for: str | None = added(None, description="On a purge: a hold. The file is withdrawn, and goes on release.")


class Retention(Model):
    days: Annotated[int, Field(ge=1, le=36500, strict=True)] | None = Field(description="Null keeps text for ever.")


ERASE = Operation("erase", "POST", f"{AUDIT}/erase", ("admin",), EraseOrder, Erased, "Erase traces", background=True)
PURGE = Operation("purge", "POST", f"{AUDIT}/purge", ("admin",), PurgeOrder, Erased, "Purge a file", background=True)
GET_RETENTION = Operation(
    "get_retention", "GET", f"{AUDIT}/retention", ("audit",), Nothing, Retention, "Read the retention period"
)
SET_RETENTION = Operation(
    "set_retention", "POST", f"{AUDIT}/retention", ("admin",), Retention, Retention, "Set the retention period"
)
