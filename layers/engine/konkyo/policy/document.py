"""The policy as it is stored: one immutable document a version."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal

from konkyo.audit.register import Edition, Register
from konkyo.base.model import Model
from konkyo.contract.policy import Glossary
from konkyo.contract.taboo import Taboos
from konkyo.policy.confidence import Policy, default_policy
from konkyo.storage.contents import Contents, address
from konkyo.storage.protocols import Blobs


class PolicyDocument(Model):
    format: Literal[1] = 1
    taboo: Taboos = Taboos()
    glossary: Glossary = ()
    calibration: Policy | None = None

    @property
    def confidence(self) -> Policy:
        return self.calibration or default_policy()


class Policies:
    def __init__(self, blobs: Blobs, register: Register) -> None:
        self._contents = Contents(blobs, "policy")
        self._register = register
        self.get: Callable[[str], PolicyDocument] = lru_cache(4)(self._load)

    def amend(self, amendment: Model, author: str) -> str:
        """Replace the parts that `amendment` gives, and return the version then current."""
        parts = {name: value for name, value in amendment if value is not None}

        def attempt(edition: Edition | None) -> str:
            version = edition.version if edition else ""
            amended = self.get(version).model_copy(update=parts)
            if address(amended) == address(self.get(version)):
                return version
            return self._register.publish(edition, self._contents.put(amended), author, amendment).version

        return self._register.edit(attempt)

    def _load(self, version: str) -> PolicyDocument:
        return self._contents.get(version, PolicyDocument) if version else PolicyDocument()
