"""Creating, rotating, changing and revoking API keys."""

import secrets
from datetime import timedelta
from typing import Any

from pydantic_core import to_json

from konkyo.audit.chain import Event
from konkyo.base import clock
from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput, Conflict, NotFound
from konkyo.base.text import fold
from konkyo.contract import keys as contract
from konkyo.contract.keys import Key, KeyChange, KeyId, KeyRequest, Keys, NewKey, Rotation
from konkyo.contract.operation import LOCAL, Caller, Nothing
from konkyo.identity.keys import (
    OWNER,
    SPACE,
    StoredKey,
    all_keys,
    key_rows,
    people_behind,
)
from konkyo.service.core import Call, handles
from konkyo.storage.protocols import Item, revision_after

NAMES = "key-names"
"""A row for each name. Every change to the name's keys writes it, so that of two at once only one succeeds."""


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


class _Change:
    """Changes to the keys of one name, which are recorded together or not at all."""

    def __init__(self, call: Call, name: str) -> None:
        self._call, self._name = call, name
        self._catalog = call.engine.store.catalog
        row = self._catalog.get(NAMES, fold(name))
        self._items = [Item(NAMES, fold(name), "{}", revision_after(row))]
        self._keys: list[Key] = []

    def unrevoked(self) -> list[tuple[StoredKey, int]]:
        """Oldest first, each with its row's revision."""
        named = [row for row in key_rows(self._catalog) if row[0].key.name == self._name]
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
