"""One person's records, each proven alone, so that the file shows nobody else. docs/receipts.md specifies it."""

from typing import Annotated, Literal

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.audit import AUDIT
from konkyo.contract.fields import Id
from konkyo.contract.operation import Operation
from konkyo.contract.proofs import Proven

DISCLOSURE = "disclosure"
"""The type of the record that lists a page, and the part of its payload."""


class Person(Model):
    caller: Annotated[str, Field(min_length=1, max_length=64)]
    on_behalf_of: Annotated[str, Field(min_length=1, max_length=200)] | None = Field(
        None, description="If the caller is a delegate: the id that it gave."
    )


class PersonQuery(Person):
    before: Id | None = Field(None, description="The `next` of the page before.")


class Listing(Model):
    """It is never erased, so it names the person and their records only by a digest whose salt it does not keep."""

    format: Literal[1] = 1
    before: str | None
    next: str | None
    digest: str


class PersonPage(Model):
    kind: Literal["person"] = "person"
    format: Literal[1] = 1
    person: Person
    salt: str
    records: list[Proven] = Field(description="Newest first.")
    listing: Proven
    next: str | None


EXPORT_PERSON = Operation(
    "export_person", "POST", f"{AUDIT}/export/person", ("audit",), PersonQuery, PersonPage, "Prove one person's records"
)
