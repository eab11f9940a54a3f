"""From what a provider says of someone to who they are here, and what the config's grants give them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from konkyo.base.canonical import fingerprint
from konkyo.base.errors import Forbidden
from konkyo.contract.operation import Role
from konkyo.identity.settings import Grant, SignIn

GOOGLE = "https://accounts.google.com"
MAX_NAME_CHARS = 254
OVERFLOW = (
    "You are in so many groups that the identity provider left them out of the token. An administrator must have it "
    "send only the groups that are assigned to this application, or use app roles."
)

Claims = Mapping[str, Any]


class Identity(NamedTuple):
    name: str
    display_name: str
    email: str
    """To show. It may be unverified."""
    roles: tuple[Role, ...]
    groups: tuple[str, ...]


def identity_of(claims: Claims, settings: SignIn) -> Identity:
    """The claims must have been verified."""
    name = f"person:{fingerprint([settings.issuer, claims['sub']])[:32]}"
    if _overflows(claims, settings.groups_claim) and any(grant.group for grant in settings.grants):
        raise Forbidden(OVERFLOW, caller=name)
    listed = claims.get(settings.groups_claim)
    groups, address = listed if isinstance(listed, list) else [listed], _verified_address(claims)
    # Anyone can open a private Google account under an address that they once had. Only `hd` names their employer.
    domain = _text(claims, "hd").lower() if settings.issuer == GOOGLE else address.rpartition("@")[2]

    def matches(grant: Grant) -> bool:
        if grant.group:
            return grant.group in groups
        return grant.email.lower() == address if grant.email else str(grant.domain).lower() == domain

    grants = list(filter(matches, settings.grants))
    email = _text(claims, "email") or _text(claims, "preferred_username")
    return Identity(
        name=name,
        display_name=(_text(claims, "name") or email)[:MAX_NAME_CHARS],
        email=email[:MAX_NAME_CHARS],
        roles=tuple(sorted({role for grant in grants for role in grant.roles})),
        groups=tuple(sorted({group for grant in grants for group in grant.groups})),
    )


def _overflows(claims: Claims, groups_claim: str) -> bool:
    elsewhere = claims.get("_claim_names")
    named = isinstance(elsewhere, dict) and groups_claim in elsewhere
    return named or (groups_claim == "groups" and "hasgroups" in claims)


def _verified_address(claims: Claims) -> str:
    """Entra ID has its own claim for it, and Cognito writes true as text."""
    verified = claims.get("email_verified", claims.get("xms_edov"))
    address = _text(claims, "email")
    # Lowering would turn some other letters, such as the Kelvin sign, into ASCII.
    return address.lower() if (verified is True or verified == "true") and "@" in address and address.isascii() else ""


def _text(claims: Claims, name: str) -> str:
    return value if isinstance(value := claims.get(name), str) else ""
