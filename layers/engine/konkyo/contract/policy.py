"""Changing the taboo rules, the glossary, the contacts and the time zone."""

from typing import Annotated

from pydantic import AfterValidator

from konkyo.base.clock import zone_named
from konkyo.base.model import Model, added
from konkyo.contract.fields import Words
from konkyo.contract.operation import Operation
from konkyo.contract.taboo import Taboos

Glossary = tuple[tuple[str, ...], ...]
"""Groups of words that mean the same, such as (("PTO", "annual leave"), ("稟議", "決裁申請"))."""


class Contacts(Model):
    """Whom an asker is sent to when there is no answer."""

    defer: Words = ""
    refuse: Words = ""


class Amendment(Model):
    """A part that is left out stays as it is."""

    taboo: Taboos | None = None
    glossary: Glossary | None = None
    contacts: Contacts | None = added(None)
    time_zone: Annotated[str, AfterValidator(lambda name: zone_named(name).key)] | None = added(
        None, description="The store's, such as Asia/Tokyo. It decides which day is today."
    )


class PolicyVersion(Model):
    version: str


AMEND_POLICY = Operation(
    "amend_policy",
    "POST",
    "/api/v1/policy",
    ("admin",),
    Amendment,
    PolicyVersion,
    "Set the taboo rules, the glossary, the contacts or the time zone",
    max_bytes=1024 * 1024,
)
