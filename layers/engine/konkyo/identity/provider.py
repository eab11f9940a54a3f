"""An OpenID provider: the code flow with PKCE, refreshing, and verifying its tokens. In doubt, it refuses."""

import hmac
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import httpx2
from authlib.integrations.base_client import OAuthError
from authlib.integrations.httpx_client import OAuth2Client
from joserfc import errors, jws, jwt
from joserfc.jwk import KeySet

from konkyo.base import clock
from konkyo.base.errors import Unauthenticated, Unavailable
from konkyo.base.model import Model
from konkyo.identity.claims import Claims, Identity, identity_of
from konkyo.identity.settings import SignIn, Url
from konkyo.models.llm.secrets import ReadSecret

TIMEOUT_SECONDS = 5
LEEWAY_SECONDS = 60
ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
KEYS_KEPT = timedelta(minutes=10)
RETRY_AFTER = timedelta(seconds=10)
"""Neither an outage nor tokens that name unknown keys make us call the provider more often."""
DOWN = "The identity provider cannot be reached, or did not answer as one, so nobody is let in on its word."
ENDED = ("invalid_grant", "interaction_required", "login_required", "consent_required")


class _Metadata(Model):
    issuer: str
    authorization_endpoint: Url
    token_endpoint: Url
    jwks_uri: Url
    userinfo_endpoint: Url | None = None
    scopes_supported: list[str] = []


class _Published(NamedTuple):
    metadata: _Metadata
    keys: KeySet
    time: datetime


class Tokens(Model):
    access_token: str
    id_token: str | None = None
    refresh_token: str | None = None


class Provider:
    def __init__(self, settings: SignIn, read_secret: ReadSecret) -> None:
        self.settings = settings
        self._read_secret = read_secret
        self._lock = threading.Lock()
        self._published: _Published | None = None
        self._failed: datetime | None = None

    def login_url(self, attempt: str) -> str:
        """`attempt` is a secret that the browser keeps. State, nonce and verifier are all made from it."""
        metadata = self._known().metadata
        offline = {"offline_access"}.intersection(metadata.scopes_supported)
        with self._client() as client:
            url, _ = client.create_authorization_url(
                metadata.authorization_endpoint,
                state=_derived(attempt, "state"),
                code_verifier=_derived(attempt, "verifier"),
                nonce=_derived(attempt, "nonce"),
                scope=" ".join(sorted({"openid", *self.settings.scopes, *offline})),
                **{str(name): value for name, value in self.settings.parameters.items()},
            )
        return str(url)

    def redeem(self, attempt: str, state: str, code: str) -> tuple[Identity, str | None]:
        """Gives the refresh token too, if there is one."""
        if not attempt or not hmac.compare_digest(state.encode(), _derived(attempt, "state").encode()):
            raise Unauthenticated("This sign-in was not begun in this browser, or took too long. Begin it again.")
        endpoint = self._known().metadata.token_endpoint
        with self._client() as client:
            given = client.fetch_token(endpoint, code=code, code_verifier=_derived(attempt, "verifier"))
            tokens = Tokens.model_validate(dict(given), extra="ignore")
        if not tokens.id_token:
            raise Unauthenticated("The identity provider sent no ID token.")
        return self.identity(tokens, nonce=_derived(attempt, "nonce")), tokens.refresh_token

    def refresh(self, refresh_token: str) -> Tokens:
        endpoint = self._known().metadata.token_endpoint
        with self._client() as client:
            return Tokens.model_validate(dict(client.refresh_token(endpoint, refresh_token)), extra="ignore")

    def identity(self, tokens: Tokens, nonce: str | None = None) -> Identity:
        """Some providers put groups and addresses in the ID token, and some only at the userinfo endpoint."""
        client_id, signed, told = self.settings.client_id, {}, {}
        if tokens.id_token:
            signed = dict(self._verified(tokens.id_token, [client_id]))
            if signed.get("azp", client_id) != client_id or (nonce and signed.get("nonce") != nonce):
                raise Unauthenticated("The ID token was issued for another sign-in.")
        if endpoint := self._known().metadata.userinfo_endpoint:
            told = self._get(endpoint, {"Authorization": f"Bearer {tokens.access_token}"})
        claims = told | signed
        if not isinstance(claims.get("sub"), str) or told.get("sub", claims["sub"]) != claims["sub"]:
            raise Unauthenticated("The identity provider did not name one subject.")
        return identity_of(claims, self.settings)

    def bearer(self, token: str) -> Identity:
        """A token's groups are those of when it was issued, so it counts no longer than a session goes unchecked."""
        url, minutes = self.settings.url, self.settings.recheck_minutes
        claims = self._verified(token, self.settings.token_audiences or [url, f"{url}/", f"{url}/mcp"])
        if clock.now().timestamp() - claims["iat"] > minutes * 60:
            raise Unauthenticated(f"The token was issued over {minutes} minutes ago. Get a new one.")
        return identity_of(claims, self.settings)

    def _verified(self, token: str, audiences: Sequence[str]) -> Claims:
        registry = jws.JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
        required = jwt.JWTClaimsRegistry(
            now=int(clock.now().timestamp()),
            leeway=LEEWAY_SECONDS,
            iss={"essential": True, "value": self.settings.issuer},
            aud={"essential": True, "values": list(audiences)},
            sub={"essential": True},
            exp={"essential": True},
            iat={"essential": True},
        )
        try:
            try:
                claims = jwt.decode(token, self._known().keys, registry=registry).claims
            except errors.InvalidKeyIdError:
                claims = jwt.decode(token, self._known(RETRY_AFTER).keys, registry=registry).claims
            required.validate(claims)
        except errors.ExpiredTokenError:
            raise Unauthenticated("The token has expired. Get a new one.") from None
        except errors.ClaimError as error:
            raise Unauthenticated(f"The token's {error.claim} is missing, or not what this Konkyo accepts.") from None
        except errors.UnsupportedAlgorithmError:
            raise Unauthenticated("The token's algorithm is not accepted: it must be RSA or ECDSA.") from None
        except (errors.JoseError, ValueError, TypeError):
            raise Unauthenticated("The token is malformed, or was not signed by the identity provider.") from None
        return claims

    def _known(self, kept: timedelta = KEYS_KEPT) -> _Published:
        """Never past its time: a key that the provider has withdrawn must stop counting."""
        if (published := self._published) and clock.now() - published.time < kept:
            return published
        with self._lock:
            if self._published and self._published is not published:
                return self._published
            if self._failed and clock.now() - self._failed < RETRY_AFTER:
                raise Unavailable(DOWN)
            try:
                self._published = self._discover()
            except Unavailable:
                self._failed = clock.now()
                raise
            return self._published

    def _discover(self) -> _Published:
        issuer = self.settings.issuer
        with _translated():
            found = self._get(f"{issuer.rstrip('/')}/.well-known/openid-configuration")
            metadata = _Metadata.model_validate(found, extra="ignore")
            if metadata.issuer != issuer:
                raise Unavailable(f"sign_in.issuer is {issuer}, but the provider calls itself {metadata.issuer}.")
            keys = KeySet.import_key_set({"keys": self._get(metadata.jwks_uri).get("keys", [])})
        return _Published(metadata, keys, clock.now())

    def _get(self, url: str, headers: dict[str, str] | None = None) -> dict[str, Any]:
        with _translated():
            response = httpx2.get(url, headers=headers, timeout=TIMEOUT_SECONDS, trust_env=self._over_tls)
            return dict(response.raise_for_status().json())

    @contextmanager
    def _client(self) -> Iterator[OAuth2Client]:
        """One for each use, as it keeps the tokens that it fetches."""
        secret = self._read_secret(self.settings.client_secret) if self.settings.client_secret else None
        client = OAuth2Client(
            self.settings.client_id,
            secret,
            redirect_uri=f"{self.settings.url}/",
            code_challenge_method="S256",
            timeout=TIMEOUT_SECONDS,
            trust_env=self._over_tls,
        )
        with _translated(), client:
            yield client

    @property
    def _over_tls(self) -> bool:
        """A proxy is used only where it cannot read the tokens."""
        return self.settings.issuer.startswith("https:")


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except OAuthError as error:
        if error.error in ENDED:
            raise Unauthenticated("The identity provider has ended this sign-in. Sign in again.") from None
        code = error.error if re.fullmatch(r"[a-z_]{1,40}", str(error.error)) else "an unknown error"
        raise Unavailable(f"The identity provider refused with {code}. Check sign_in in the config.") from None
    except (httpx2.HTTPError, errors.JoseError, ValueError, TypeError):
        raise Unavailable(DOWN) from None


def _derived(attempt: str, purpose: str) -> str:
    return hmac.new(attempt.encode(), purpose.encode(), "sha256").hexdigest()
