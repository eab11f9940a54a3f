"""Changing the taboo rules and the glossary."""

from konkyo.base.model import Model
from konkyo.contract.operation import Operation
from konkyo.contract.taboo import Taboos

Glossary = tuple[tuple[str, ...], ...]
"""Groups of words that mean the same, such as (("PTO", "annual leave"), ("稟議", "決裁申請"))."""


class Amendment(Model):
    """A part that is left out stays as it is."""

    taboo: Taboos | None = None
    glossary: Glossary | None = None


class PolicyVersion(Model):
    version: str


AMEND_POLICY = Operation(
    "amend_policy",
    "POST",
    "/api/v1/policy",
    ("admin",),
    Amendment,
    PolicyVersion,
    "Set the taboo rules or the glossary",
    max_bytes=1024 * 1024,
)
