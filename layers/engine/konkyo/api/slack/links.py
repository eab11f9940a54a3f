"""Linking a Slack account to a person: the app gives a ticket to its owner, who brings it through a sign-in."""

import hmac

from cryptography.fernet import InvalidToken

from konkyo.base import clock
from konkyo.base.errors import Forbidden, Unauthenticated
from konkyo.identity.claims import Identity
from konkyo.identity.sessions import cipher

TICKET_SECONDS = 3600


class Links:
    def __init__(self, signing_secret: str) -> None:
        self._key = signing_secret.encode()

    def session_secret(self, account: str) -> str:
        return self._derived(f"session {account}")

    def ticket(self, account: str, email: str) -> str:
        now = int(clock.now().timestamp())
        return cipher(self._derived("ticket")).encrypt_at_time(f"{account} {email}".encode(), now).decode()

    def redeem(self, ticket: str, identity: Identity) -> str:
        """The secret of the account's session."""
        try:
            now = int(clock.now().timestamp())
            held = cipher(self._derived("ticket")).decrypt_at_time(ticket.encode(), TICKET_SECONDS, now)
        except InvalidToken:
            raise Unauthenticated("This link has expired. Write to the app in Slack for a new one.") from None
        account, _, email = held.decode().partition(" ")
        # Otherwise anyone could pass their own ticket to a colleague, and get that colleague's groups.
        if not email or email.lower() != identity.email.lower():
            raise Forbidden("The Slack account has another e-mail address than yours.", caller=identity.name)
        return self.session_secret(account)

    def _derived(self, purpose: str) -> str:
        return hmac.new(self._key, f"konkyo {purpose}".encode(), "sha256").hexdigest()
