"""The policy as it is stored: one immutable document a version."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal

from konkyo.audit.register import Edition, Register
from konkyo.base.model import Model, added
from konkyo.base.version import build
from konkyo.contract.policy import Contacts, Glossary
from konkyo.contract.qualifying import Qualification
from konkyo.contract.taboo import TabooRule, Taboos
from konkyo.policy.confidence import Policy
from konkyo.policy.shipped import Shipped, shipped
from konkyo.policy.taboo import forbidding
from konkyo.storage.contents import Contents, address
from konkyo.storage.protocols import Blobs

UPGRADE = "upgrade"
"""The author of an adoption."""


class PolicyDocument(Model):
    format: Literal[1] = 1
    taboo: Taboos = Taboos()
    glossary: Glossary = ()
    calibration: Policy | None = None
    adopted: Shipped | None = added(None)
    time_zone: str = added("")
    contacts: Contacts = added(Contacts())
    qualifications: tuple[Qualification, ...] = added(())

    @property
    def shipped(self) -> Shipped:
        """A version from before stores kept their own copy has only this build's."""
        return self.adopted or shipped()

    def confidence(self, models: dict[str, str]) -> Policy:
        return (self.calibration or self.shipped.confidence).for_models(models, self.shipped.confidence)

    def forbidding(self, text: str) -> TabooRule | None:
        return forbidding(self.taboo, self.shipped.taboo, text)


class Adoption(Model):
    """The record of a store taking on what a release ships."""

    engine: str
    adopted: str
    """Its digest."""


class Policies:
    def __init__(self, blobs: Blobs, register: Register) -> None:
        self._contents = Contents(blobs, "policy")
        self._register = register
        self.get: Callable[[str], PolicyDocument] = lru_cache(4)(self._load)
        self._adopted: Shipped | None = None

    def current(self) -> PolicyDocument:
        return self.get(self._register.version())

    def adopt(self) -> None:
        """Store this build's coefficients and word lists, if the store has others, so that traces can pin them."""
        if self._adopted is not (latest := shipped()):
            self.replace({"adopted": latest}, Adoption(engine=build(), adopted=address(latest)), UPGRADE)
            self._adopted = latest

    def amend(self, amendment: Model, author: str) -> str:
        """Replace the parts that `amendment` gives, and return the version then current."""
        return self.replace({name: value for name, value in amendment if value is not None}, amendment, author)

    def replace(self, parts: dict[str, Any], change: Model, author: str) -> str:
        return self.revise(lambda _: parts, change, author)

    def revise(self, parts: Callable[[PolicyDocument], dict[str, Any]], change: Model, author: str) -> str:
        """For parts that depend on what is there, which another change may alter meanwhile."""

        def attempt(edition: Edition | None) -> str:
            version = edition.version if edition else ""
            amended = self.get(version).model_copy(update=parts(self.get(version)))
            if address(amended) == address(self.get(version)):
                return version
            return self._register.publish(edition, self._contents.put(amended), author, change).version

        return self._register.edit(attempt)

    def _load(self, version: str) -> PolicyDocument:
        return self._contents.get(version, PolicyDocument) if version else PolicyDocument()
