"""API keys and their roles."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from konkyo.base.model import Model
from konkyo.contract.fields import Id
from konkyo.contract.operation import Caller, Nothing, Operation, Role


class KeyRequest(Model):
    name: Annotated[str, Field(pattern=r"^\w[\w.@-]{0,63}$")] = Field(
        description="The caller in the audit log. Keys with one name share their traces, so a key can be rotated."
    )
    roles: list[Role] = Field(["ask"], min_length=1)


class Key(KeyRequest):
    key_id: str
    created: datetime
    revoked: datetime | None = None


class NewKey(Key):
    key: str = Field(description="Shown this once: only its hash is kept.")


class KeyId(Model):
    key_id: Id


class Keys(Model):
    keys: list[Key]


CREATE_KEY = Operation("create_key", "POST", "/api/v1/keys", ("admin",), KeyRequest, NewKey, "Create a key")
LIST_KEYS = Operation("list_keys", "GET", "/api/v1/keys", ("admin",), Nothing, Keys, "List keys")
REVOKE_KEY = Operation("revoke_key", "POST", "/api/v1/keys/{key_id}/revoke", ("admin",), KeyId, Key, "Revoke a key")
WHO_AM_I = Operation(
    "who_am_i", "GET", "/api/v1/me", ("ask", "edit", "audit"), Nothing, Caller, "The name and roles of this key"
)
