"""API keys: their roles, groups and lifetimes."""

from datetime import date, datetime
from typing import Annotated

from pydantic import Field

from konkyo.base.model import Model, added
from konkyo.contract.audiences import Groups
from konkyo.contract.fields import Day, Id
from konkyo.contract.operation import Caller, Nothing, Operation, Role

KeyName = Annotated[str, Field(pattern=r"^\w[\w.@-]{0,63}$", description="The caller in the audit log.")]
Roles = Annotated[list[Role], Field(min_length=1)]
MAX_OVERLAP_HOURS = 7 * 24


class KeyRequest(Model):
    name: KeyName
    roles: Roles = ["ask"]
    groups: Groups = added(())
    delegate: bool = added(False, description="It may say whom it is asking for, in on_behalf_of.")
    expires: Day | None = added(None, description="The last day on which it works.")


class Key(KeyRequest):
    key_id: str
    created: datetime
    revoked: datetime | None = Field(None, description="Still to come, while it overlaps with its replacement.")
    counts_as: tuple[str, ...] = added(
        (), description="The people who were shown it, by creating or rotating it. With none, it counts as itself."
    )

    def is_revoked(self, now: datetime) -> bool:
        return self.revoked is not None and self.revoked <= now

    def has_expired(self, today: date) -> bool:
        return self.expires is not None and self.expires < today


class NewKey(Key):
    key: str = Field(description="Shown this once: only its hash is kept.")


class KeyId(Model):
    key_id: Id


class Keys(Model):
    keys: list[Key]


class Rotation(Model):
    name: KeyName
    expires: Day | None = Field(None, description="The new key's last day. By default, that of the old one.")
    overlap_hours: int = Field(0, ge=0, le=MAX_OVERLAP_HOURS, description="How long the old key goes on working.")


class KeyChange(Model):
    """What is left out stays as it is."""

    name: KeyName
    roles: Roles | None = None
    groups: Groups | None = None
    delegate: bool | None = None


PATH = "/api/v1/keys"
CREATE_KEY = Operation("create_key", "POST", PATH, ("admin",), KeyRequest, NewKey, "Create a key under a new name")
LIST_KEYS = Operation("list_keys", "GET", PATH, ("admin",), Nothing, Keys, "List keys")
ROTATE_KEY = Operation("rotate_key", "POST", f"{PATH}/rotate", ("admin",), Rotation, NewKey, "Replace a holder's key")
CHANGE_KEY = Operation(
    "change_key", "POST", f"{PATH}/change", ("admin",), KeyChange, Key, "Change a holder's roles or groups"
)
REVOKE_KEY = Operation("revoke_key", "POST", f"{PATH}/{{key_id}}/revoke", ("admin",), KeyId, Key, "Revoke a key")
WHO_AM_I = Operation(
    "who_am_i", "GET", "/api/v1/me", ("ask", "edit", "audit"), Nothing, Caller, "The caller's name, roles and groups"
)
