"""API keys. A key is 256 random bits, so a plain hash of it is safe to store."""

import hmac
import re
import secrets
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, Literal

from pydantic_core import to_json

from konkyo.audit.chain import Event
from konkyo.audit.checks import open_parts
from konkyo.audit.register import today
from konkyo.base import clock
from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput, Conflict, NotFound, Unauthenticated
from konkyo.base.model import Model
from konkyo.base.text import fold
from konkyo.contract import keys as contract
from konkyo.contract.keys import Key, KeyChange, KeyId, KeyRequest, Keys, NewKey, Rotation
from konkyo.contract.operation import LOCAL, Caller, Nothing
from konkyo.service.core import Call, handles
from konkyo.storage.protocols import AuditLog, Catalog, Item, Store

SPACE = "keys"
NAMES = "key-names"
"""A row for each name. Every change to the name's keys writes it, so that of two at once only one succeeds."""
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
    return sorted((stored.key for stored, _ in _rows(catalog)), key=lambda key: key.created)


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


@handles(contract.CREATE_KEY)
def create(call: Call, request: KeyRequest) -> NewKey:
    if fold(request.name) in (LOCAL.name, OWNER.name):
        raise BadInput(f"The name {request.name} is reserved.")
    change = _Change(call, request.name)
    if any(fold(key.name) == fold(request.name) for key in all_keys(call.engine.store.catalog)):
        raise Conflict(
            f"The name {request.name} has been used, and its traces belong to that holder. "
            f"Choose another, or give the same holder a new key with `konkyo keys rotate {request.name}`."
        )
    return change.issue(dict(request), _shown_to(call))


@handles(contract.ROTATE_KEY)
def rotate(call: Call, request: Rotation) -> NewKey:
    change = _Change(call, request.name)
    working = change.unrevoked()
    terms = {field: getattr(working[-1][0].key, field) for field in KeyRequest.model_fields}
    terms["expires"] = expires = request.expires or terms["expires"]
    if expires and expires < call.engine.today():
        raise BadInput(f"The new key would have expired after {expires}. Give a later day in `expires`.")
    end = clock.now() + timedelta(hours=request.overlap_hours)
    for stored, revision in working:
        change.amend(stored, revision, revoked=min(end, stored.key.revoked or end))
    return change.issue(terms, people_behind(call.engine.store, request.name) | _shown_to(call))


@handles(contract.CHANGE_KEY)
def change_terms(call: Call, request: KeyChange) -> Key:
    change = _Change(call, request.name)
    terms = {field: value for field, value in request if value is not None}
    changed = [change.amend(stored, revision, **terms) for stored, revision in change.unrevoked()]
    change.record()
    return changed[-1]


@handles(contract.LIST_KEYS)
def list_keys(call: Call, _: Nothing) -> Keys:
    return Keys(keys=all_keys(call.engine.store.catalog))


@handles(contract.REVOKE_KEY)
def revoke(call: Call, wanted: KeyId) -> Key:
    item = call.engine.store.catalog.get(SPACE, wanted.key_id)
    if item is None:
        raise NotFound(f"There is no key {wanted.key_id}.")
    stored = StoredKey.model_validate_json(item.value)
    if stored.key.is_revoked(clock.now()):
        return stored.key
    change = _Change(call, stored.key.name)
    revoked = change.amend(stored, item.revision, revoked=clock.now())
    change.record()
    return revoked


@handles(contract.WHO_AM_I)
def who_am_i(call: Call, _: Nothing) -> Caller:
    return call.caller


def _shown_to(call: Call) -> frozenset[str]:
    """Whoever holds the data folder hands keys out to others, and is beyond any check in any case."""
    name = call.caller.name
    return frozenset() if name == LOCAL.name else people_behind(call.engine.store, name)


def _rows(catalog: Catalog) -> Iterator[tuple[StoredKey, int]]:
    return ((StoredKey.model_validate_json(item.value), item.revision) for item in catalog.scan(SPACE))


class _Change:
    """Changes to the keys of one name, which are recorded together or not at all."""

    def __init__(self, call: Call, name: str) -> None:
        self._call, self._name = call, name
        self._catalog = call.engine.store.catalog
        row = self._catalog.get(NAMES, fold(name))
        self._items = [Item(NAMES, fold(name), "{}", row.revision + 1 if row else 1)]
        self._keys: list[Key] = []

    def unrevoked(self) -> list[tuple[StoredKey, int]]:
        """Oldest first, each with its row's revision."""
        named = [row for row in _rows(self._catalog) if row[0].key.name == self._name]
        if not named:
            raise NotFound(f"There is no key named {self._name}.")
        if not (working := [row for row in named if not row[0].key.is_revoked(clock.now())]):
            raise Conflict(f"Every key of {self._name} was revoked, and a name is never used again. Choose another.")
        return sorted(working, key=lambda row: row[0].key.created)

    def amend(self, stored: StoredKey, revision: int, **fields: Any) -> Key:
        return self._put(stored.key.model_copy(update=fields), stored.sha256, revision + 1)

    def issue(self, terms: dict[str, Any], people: frozenset[str]) -> NewKey:
        counts_as = () if people == {self._name} else tuple(sorted(people))
        key = Key(**terms, key_id=secrets.token_hex(6), created=clock.now(), counts_as=counts_as)
        secret = f"konkyo_{key.key_id}_{secrets.token_hex(32)}"
        self._put(key, digest(secret.encode()), revision=1)
        self.record()
        return NewKey(**dict(key), key=secret)

    def record(self) -> None:
        *earlier, key = self._keys
        parts = {"key": to_json(key)} | ({"earlier": to_json(earlier)} if earlier else {})
        self._call.engine.chain.append(Event("key", self._call.caller.name, parts, items=self._items))

    def _put(self, key: Key, sha256: str, revision: int) -> Key:
        self._items.append(Item(SPACE, key.key_id, StoredKey(key=key, sha256=sha256).model_dump_json(), revision))
        self._keys.append(key)
        return key
