"""API keys. A key is 256 random bits, so a plain hash of it is safe to store."""

import hmac
import re
import secrets
from typing import Literal

from konkyo.audit.chain import Event
from konkyo.base import clock
from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput, NotFound
from konkyo.base.model import Model
from konkyo.contract.keys import CREATE_KEY, LIST_KEYS, REVOKE_KEY, WHO_AM_I, Key, KeyId, KeyRequest, Keys, NewKey
from konkyo.contract.operation import Caller, Nothing
from konkyo.service.core import LOCAL, Call, handles
from konkyo.storage.protocols import Catalog, Item

SPACE = "keys"
SHAPE = re.compile(r"konkyo_([0-9a-f]{12})_[0-9a-f]{64}")
OWNER = Caller(name="owner", roles=frozenset({"admin"}))
"""The holder of the key that a server was started or deployed with."""


class StoredKey(Model):
    format: Literal[1] = 1
    key: Key
    sha256: str


def holder(catalog: Catalog, presented: str) -> Caller | None:
    shaped = SHAPE.fullmatch(presented)
    if not shaped or not (item := catalog.get(SPACE, shaped[1])):
        return None
    stored = StoredKey.model_validate_json(item.value)
    if stored.key.revoked or not hmac.compare_digest(stored.sha256, digest(presented.encode())):
        return None
    return Caller(name=stored.key.name, roles=frozenset(stored.key.roles))


def has_keys(catalog: Catalog) -> bool:
    """Revoked ones count: taking away the last key must not open the door."""
    return next(catalog.scan(SPACE), None) is not None


@handles(CREATE_KEY)
def create(call: Call, request: KeyRequest) -> NewKey:
    if request.name in (LOCAL.name, OWNER.name):
        raise BadInput(f"The name {request.name} is reserved.")
    key = Key(**dict(request), key_id=secrets.token_hex(6), created=clock.now())
    secret = f"konkyo_{key.key_id}_{secrets.token_hex(32)}"
    _save(call, StoredKey(key=key, sha256=digest(secret.encode())), revision=1)
    return NewKey(**dict(key), key=secret)


@handles(LIST_KEYS)
def list_keys(call: Call, _: Nothing) -> Keys:
    keys = (StoredKey.model_validate_json(item.value).key for item in call.engine.store.catalog.scan(SPACE))
    return Keys(keys=sorted(keys, key=lambda key: key.created))


@handles(REVOKE_KEY)
def revoke(call: Call, wanted: KeyId) -> Key:
    item = call.engine.store.catalog.get(SPACE, wanted.key_id)
    if item is None:
        raise NotFound(f"There is no key {wanted.key_id}.")
    stored = StoredKey.model_validate_json(item.value)
    if stored.key.revoked:
        return stored.key
    revoked = stored.key.model_copy(update={"revoked": clock.now()})
    _save(call, StoredKey(key=revoked, sha256=stored.sha256), item.revision + 1)
    return revoked


@handles(WHO_AM_I)
def who_am_i(call: Call, _: Nothing) -> Caller:
    return call.caller


def _save(call: Call, stored: StoredKey, revision: int) -> None:
    item = Item(SPACE, stored.key.key_id, stored.model_dump_json(), revision)
    call.engine.chain.append(
        Event("key", call.caller.name, {"key": stored.key.model_dump_json().encode()}, items=[item])
    )
