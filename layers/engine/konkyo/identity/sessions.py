"""Someone who signed in stays so while the provider, asked again every few minutes, still vouches for them.

A session is known by a secret that the store never holds: a browser's cookie, or one made from a Slack account.
The person's row lists its digest, which is what makes it count. A working row keeps the provider's refresh token,
encrypted under the secret, so that neither the store nor a backup gives it away.
"""

import base64
import hmac
import time
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal

from cryptography.fernet import Fernet, InvalidToken

from konkyo.audit.chain import Chain
from konkyo.base import clock
from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput, Unauthenticated, Unavailable
from konkyo.base.model import Model
from konkyo.contract.operation import Caller
from konkyo.identity.claims import Identity
from konkyo.identity.people import Directory, Place, Session, StoredPerson, caller_of, newcomer
from konkyo.identity.provider import Provider
from konkyo.storage.protocols import Catalog, Item, Rejected

SPACE = "work/sessions"
MAX_BROWSERS = 20
SLACK_LINK = timedelta(days=90)
TURN = timedelta(seconds=30)
"""How long one request may take to ask the provider. The others wait, as a refresh token may work only once."""
POLLS, POLL_SECONDS = 100, 0.05
OVER = "Your sign-in has ended. Sign in again."


class _State(Model):
    name: str
    ends: datetime
    refresh_token: str | None
    confirmed: datetime
    settings: str
    """The digest of those that it was confirmed under."""
    asking_since: datetime | None = None


class _Row(Model):
    format: Literal[1] = 1
    encrypted: str


def cipher(secret: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hmac.digest(secret.encode(), b"konkyo cipher", "sha256")))


class Sessions:
    def __init__(self, provider: Provider, catalog: Catalog, chain: Chain) -> None:
        self.provider = provider
        self._catalog = catalog
        self._people = Directory(catalog, chain)
        self._settings = digest(provider.settings.model_dump_json().encode())

    def bearer(self, token: str) -> Caller:
        """A token brings its own roles and groups, and needs no session."""
        identity = self.provider.bearer(token)
        stored, blank = self._people.find(identity.name), newcomer(identity)
        caller = caller_of((stored or blank).having(roles=identity.roles, groups=identity.groups).person)
        if not stored:
            self._people.edit(identity.name, identity.name, "first token", lambda same: same, blank)
        return caller

    def begin(self, secret: str, place: Place, identity: Identity, refresh_token: str | None) -> Caller:
        if place == "slack" and not refresh_token:
            raise BadInput("Slack cannot be linked, as the identity provider gave no refresh token. See sign-in.md.")
        lasts = SLACK_LINK if place == "slack" else timedelta(hours=self.provider.settings.session_hours)
        session = Session(place=place, ends=clock.now() + lasts)

        def add(stored: StoredPerson) -> StoredPerson:
            stored = stored.having(**identity._asdict())
            caller_of(stored.person)
            browsers = [id for id, each in stored.sessions.items() if each.place == "console"]
            kept = {id: each for id, each in stored.sessions.items() if id not in browsers[: 1 - MAX_BROWSERS]}
            return stored.with_sessions(kept | {_id(secret): session})

        stored = self._people.edit(identity.name, identity.name, f"sign in to {place}", add, newcomer(identity))
        state = _State(
            name=identity.name,
            ends=session.ends,
            refresh_token=refresh_token,
            confirmed=clock.now(),
            settings=self._settings,
        )
        self._save(secret, state, self._read(secret)[1] + 1)
        return caller_of(stored.person)

    def caller(self, secret: str) -> Caller:
        for _ in range(POLLS):
            state, revision = self._read(secret)
            stored = self._people.find(state.name) if state else None
            session = stored.sessions.get(_id(secret)) if stored else None
            if not (state and stored and session) or session.ends <= clock.now():
                raise Unauthenticated(OVER, caller=state.name if state else None)
            due = state.confirmed + timedelta(minutes=self.provider.settings.recheck_minutes)
            if clock.now() < due and state.settings == self._settings:
                return caller_of(stored.person)
            if state.asking_since and clock.now() - state.asking_since < TURN:
                time.sleep(POLL_SECONDS)
                continue
            with suppress(Rejected):
                self._save(secret, state.model_copy(update={"asking_since": clock.now()}), revision + 1)
                return self._recheck(secret, state, revision + 2)
        raise Unavailable("The identity provider is slow to confirm your sign-in. Try again.")

    def end(self, secret: str, act: str = "sign out") -> None:
        def drop(stored: StoredPerson) -> StoredPerson:
            return stored.with_sessions({id: each for id, each in stored.sessions.items() if id != _id(secret)})

        if (state := self._read(secret)[0]) and self._people.find(state.name):
            self._people.edit(state.name, state.name, act, drop)

    def _recheck(self, secret: str, state: _State, revision: int) -> Caller:
        began, state = clock.now(), state.model_copy(update={"asking_since": None})
        try:
            if not state.refresh_token:
                raise Unauthenticated(OVER)
            tokens = self.provider.refresh(state.refresh_token)
            state = state.model_copy(update={"refresh_token": tokens.refresh_token or state.refresh_token})
            identity = self.provider.identity(tokens)
            if identity.name != state.name:
                raise Unauthenticated(OVER)
            stored = self._people.edit(state.name, state.name, "recheck", lambda old: old.having(**identity._asdict()))
            state = state.model_copy(update={"confirmed": began, "settings": self._settings})
        except Unauthenticated as error:
            self.end(secret, "lapse")
            raise Unauthenticated(error.message, caller=state.name) from None
        finally:
            self._save(secret, state, revision)
        return caller_of(stored.person)

    def _read(self, secret: str) -> tuple[_State | None, int]:
        """With the row's revision."""
        if not (item := self._catalog.get(SPACE, _id(secret))):
            return None, 0
        try:
            plain = cipher(secret).decrypt(_Row.model_validate_json(item.value).encrypted)
        except InvalidToken:
            return None, item.revision
        return _State.model_validate_json(plain), item.revision

    def _save(self, secret: str, state: _State, revision: int) -> None:
        row = _Row(encrypted=cipher(secret).encrypt(state.model_dump_json().encode()).decode())
        self._catalog.put(Item(SPACE, _id(secret), row.model_dump_json(), revision), state.ends)


def _id(secret: str) -> str:
    return digest(secret.encode())
