"""People who have signed in, and those who were turned away."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.audiences import Groups
from konkyo.contract.fields import Id
from konkyo.contract.operation import Nothing, Operation, Role

DENIAL = "denial"
"""The type of a refusal's record, and the part of its payload."""

PersonName = Annotated[
    str, Field(pattern=r"^person:[0-9a-f]{32}$", description="The caller in the audit log: issuer and subject, hashed.")
]


class Person(Model):
    name: PersonName
    first_seen: datetime
    display_name: str = ""
    email: str = ""
    roles: tuple[Role, ...] = Field((), description="What the config's grants gave when the provider was last asked.")
    groups: tuple[str, ...] = ()
    added_roles: tuple[Role, ...] = Field((), description="They count only while the grants give some role too.")
    added_groups: tuple[str, ...] = ()
    blocked: bool = False
    slack: bool = Field(False, description="A Slack account is linked.")


class People(Model):
    people: list[Person]


class Names(Model):
    names: dict[str, str] = Field(description="By a person's name in the log, what the provider calls them.")


class PersonChange(Model):
    """What is left out stays as it is."""

    name: PersonName
    added_roles: tuple[Role, ...] | None = None
    added_groups: Groups | None = None
    blocked: bool | None = None
    sign_out: bool = Field(False, description="End their sessions and unlink Slack.")
    forget: bool = Field(False, description="Also drop their display name and address, until they sign in again.")


class RefusalQuery(Model):
    limit: int = Field(50, ge=1, le=500)
    before: Id | None = Field(None, description="The record_id of the last one that you have.")


class Refusal(Model):
    record_id: str
    time: str
    caller: str
    operation: str
    message: str


class RefusalPage(Model):
    refusals: list[Refusal] = Field(description="Newest first. Repeats within a minute are one.")


PATH = "/api/v1/people"
LIST_PEOPLE = Operation("list_people", "GET", PATH, ("audit",), Nothing, People, "List those who have signed in")
LIST_NAMES = Operation("list_names", "GET", f"{PATH}/names", ("edit", "audit"), Nothing, Names, "People's names")
CHANGE_PERSON = Operation(
    "change_person", "POST", f"{PATH}/change", ("admin",), PersonChange, Person, "Add roles or groups, or block"
)
LIST_REFUSALS = Operation(
    "list_refusals", "GET", "/api/v1/refusals", ("audit",), RefusalQuery, RefusalPage, "List who was turned away"
)
