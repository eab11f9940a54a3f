"""Legal holds, and what else a restore must not undo."""

from datetime import date, datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from konkyo.base.model import Model, added
from konkyo.contract.audiences import Audience
from konkyo.contract.audit import AUDIT
from konkyo.contract.fields import Day
from konkyo.contract.operation import Nothing, Operation

SAFEGUARD = "safeguard"
"""The type of a safeguard's record, and the part of its payload."""


class HoldName(Model):
    name: Annotated[str, Field(min_length=1, max_length=100, pattern=r"^\S(?:[^\x00-\x1f]*\S)?$")] = Field(
        description="Such as a case number. It is used once, and can never be erased."
    )


class NewHold(HoldName):
    caller: Annotated[str, Field(min_length=1, max_length=200)] | None = Field(
        None, description="A caller, or an id that a delegate gave. If omitted, everyone."
    )
    first_day: Day | None = None
    last_day: Day | None = Field(None, description="Included. If omitted, what is recorded from now on is held too.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if (self.last_day or date.max) < (self.first_day or date.min):
            raise ValueError("the last day is before the first")
        return self


class Hold(NewHold):
    start: datetime | None
    end: datetime | None = Field(description="The first moment after the last day, in the store's time zone.")
    placed: datetime
    released: datetime | None = None


class HoldList(Model):
    holds: list[Hold] = Field(description="Released ones too, oldest first.")
    purges_waiting: int = Field(description="Files that are withdrawn, and will be erased once nothing holds them.")


class Released(Model):
    hold: Hold
    purges: int = Field(description="How many waiting purges were carried out.")
    records: int = Field(description="How many records those erased.")


class HeldPurge(Model):
    id: str
    documents: list[str]
    done: bool = False


class Restriction(Model):
    kind: Literal["file", "row", "rule", "given", "folder"]
    """A row is named by the digest of its id. The last two came with a load, and hold for later loads."""
    name: str
    audience: Audience


class Safeguard(Model):
    """A change that protects something. Like an erasure it is copied into the seals, and made again after a restore."""

    format: Literal[1] = 1
    id: str
    hold: Hold | None = added(None)
    purge: HeldPurge | None = added(None)
    restrictions: tuple[Restriction, ...] = added(())


PATH = f"{AUDIT}/holds"

ADD_HOLD = Operation("add_hold", "POST", PATH, ("admin",), NewHold, Hold, "Keep records from being erased")
LIST_HOLDS = Operation("list_holds", "GET", PATH, ("audit",), Nothing, HoldList, "List the legal holds")
RELEASE_HOLD = Operation(
    "release_hold",
    "POST",
    f"{PATH}/release",
    ("admin",),
    HoldName,
    Released,
    "End a hold, and carry out the purges that waited for it",
    background=True,
)
