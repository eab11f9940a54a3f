"""The config says where a secret is, never what it is."""

import os
from collections.abc import Callable
from typing import Any, Self

from pydantic import Field, model_validator

from konkyo.base.errors import BadInput
from konkyo.base.model import Model


class Secret(Model):
    env: str | None = Field(None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    secrets_manager: str | None = Field(None, pattern=r"^[\w/+=.@:-]+$")
    """The name or ARN of a secret whose whole value is the key."""

    @model_validator(mode="before")
    @classmethod
    def _not_the_secret_itself(cls, value: Any) -> Any:
        if isinstance(value, str):
            raise ValueError("say where the secret is, as {env: NAME} or {secrets_manager: NAME}")
        return value

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if (self.env is None) == (self.secrets_manager is None):
            raise ValueError("give either env or secrets_manager")
        return self


ReadSecret = Callable[[Secret], str]
"""Raises a KonkyoError that names the place, if nothing usable is there."""


def secret_reader(from_secrets_manager: Callable[[str], str]) -> ReadSecret:
    def read(secret: Secret) -> str:
        value = os.environ.get(secret.env, "") if secret.env else from_secrets_manager(secret.secrets_manager or "")
        # Anything else cannot go in a header, and the HTTP library's complaint would quote it.
        if not ((value := value.strip()) and value.isascii() and value.isprintable()):
            place = f"environment variable {secret.env}" if secret.env else f"secret {secret.secrets_manager}"
            raise BadInput(f"The config names the {place}, which holds no key.")
        return value

    return read
