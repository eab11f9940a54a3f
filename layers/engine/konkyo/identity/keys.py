"""Whose an API key is. A key is 256 random bits, so a plain hash of it is safe to store."""

import hmac
import re
from collections.abc import Iterator
from typing import Literal

from konkyo.audit.checks import open_parts
from konkyo.audit.register import today
from konkyo.base import clock
from konkyo.base.canonical import digest
from konkyo.base.errors import Unauthenticated
from konkyo.base.model import Model
from konkyo.contract.keys import Key
from konkyo.contract.operation import LOCAL, Caller
from konkyo.storage.protocols import AuditLog, Catalog, Store

SPACE = "keys"
SHAPE = re.compile(r"konkyo_([0-9a-f]{12})_[0-9a-f]{64}")
OWNER = Caller(name="owner", roles=frozenset({"admin"}))
"""The holder of the key that a server was started or deployed with."""


class StoredKey(Model):
    format: Literal[1] = 1
    key: Key
    sha256: str


def holder(catalog: Catalog, presented: str) -> Caller:
    shaped = SHAPE.fullmatch(presented)
    item = catalog.get(SPACE, shaped[1]) if shaped else None
    stored = StoredKey.model_validate_json(item.value) if item else None
    if not stored or not hmac.compare_digest(stored.sha256, digest(presented.encode())):
        raise Unauthenticated("The API key is unknown. `konkyo keys create` makes one.")
    key = stored.key
    if key.is_revoked(clock.now()):
        raise Unauthenticated("The API key was revoked, or replaced by a new one.", caller=key.name)
    if key.has_expired(today(catalog)):
        message = f"The API key expired after {key.expires}. `konkyo keys rotate` replaces it."
        raise Unauthenticated(message, caller=key.name)
    return Caller(name=key.name, roles=frozenset(key.roles), groups=key.groups, delegate=key.delegate)


def has_keys(catalog: Catalog) -> bool:
    """Revoked ones count: taking away the last key must not open the server to everyone."""
    return next(catalog.scan(SPACE), None) is not None


def all_keys(catalog: Catalog) -> list[Key]:
    return sorted((stored.key for stored, _ in key_rows(catalog)), key=lambda key: key.created)


def people_behind(store: Store, name: str) -> frozenset[str]:
    """Whom a caller counts as. A key is whoever created or rotated it, however many keys lie between."""
    keys = [key for key in all_keys(store.catalog) if key.name == name]
    known = {person for key in keys for person in key.counts_as}
    return frozenset(known or (_on_record(store.log).get(name) if keys else None) or {name})


def _on_record(log: AuditLog) -> dict[str, set[str]]:
    """The same for keys from 0.1.0, whose rows do not say who created them."""
    behind: dict[str, set[str]] = {}
    seen = set()
    for stored in reversed(list(log.recent(["key"]))):
        key = Key.model_validate_json(open_parts(stored)["key"])
        if stored.payload and not key.revoked and key.key_id not in seen:
            seen.add(key.key_id)
            maker = stored.payload.caller
            people = {key.name} if maker == LOCAL.name else behind.get(maker, {maker})
            behind[key.name] = behind.get(key.name, set()) | people
    return behind


def key_rows(catalog: Catalog) -> Iterator[tuple[StoredKey, int]]:
    return ((StoredKey.model_validate_json(item.value), item.revision) for item in catalog.scan(SPACE))
