"""The config's `sign_in` and `slack`. They decide who gets which role, so every change to them is recorded."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from konkyo.audit.chain import Chain, Event
from konkyo.base.model import Model
from konkyo.contract.audiences import Groups
from konkyo.contract.operation import Role
from konkyo.models.llm.secrets import Secret
from konkyo.storage.protocols import Catalog, Item, revision_after

SPACE, KEY = "access", "settings"
LOOPBACK = ("localhost", "127.0.0.1", "::1")


def private_in_transit(url: str) -> str:
    parts = urlsplit(url)
    if not parts.hostname or not (parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)):
        raise ValueError("give an https URL; http will do only on loopback")
    return url


def _site(url: str) -> str:
    if urlsplit(url).query or urlsplit(url).fragment or not url.isascii() or '"' in url:
        raise ValueError("give the console's plain address, such as https://konkyo.example.com")
    return url.rstrip("/")


Url = Annotated[str, AfterValidator(private_in_transit)]
Name = Annotated[str, Field(min_length=1)]


class Grant(Model):
    """What those who match are given. A person gets the sum of all that they match."""

    group: Name | None = None
    """As the provider spells it, case included."""
    email: Annotated[str, Field(pattern=r"^[^@\s]+@[^@\s]+$")] | None = None
    domain: Annotated[str, Field(pattern=r"^[^@\s*]+$")] | None = None
    roles: tuple[Role, ...] = ()
    groups: Groups = ()

    @model_validator(mode="after")
    def _gives_something_to_someone(self) -> Self:
        if sum(each is not None for each in (self.group, self.email, self.domain)) != 1:
            raise ValueError("name one of group, email and domain")
        if not (self.roles or self.groups):
            raise ValueError("give roles, groups or both")
        return self


class SignIn(Model):
    issuer: Url
    client_id: Name
    client_secret: Secret | None = None
    url: Annotated[Url, AfterValidator(_site)]
    grants: tuple[Grant, ...] = Field(min_length=1)
    groups_claim: Name = "groups"
    scopes: tuple[Name, ...] = ("email", "profile")
    parameters: dict[Literal["access_type", "acr_values", "domain_hint", "hd", "prompt"], str] = {}
    token_audiences: tuple[Name, ...] = ()
    token_scopes: tuple[Name, ...] = ()
    recheck_minutes: int = Field(15, ge=1, le=24 * 60)
    session_hours: int = Field(12, ge=1, le=30 * 24)


class Slack(Model):
    bot_token: Secret
    signing_secret: Secret
    api_url: Url = "https://slack.com/api/"


class AccessSettings(Model):
    sign_in: SignIn | None = None
    slack: Slack | None = None

    def secrets(self) -> list[Secret]:
        of_slack = (self.slack.bot_token, self.slack.signing_secret) if self.slack else ()
        return list(filter(None, (self.sign_in.client_secret if self.sign_in else None, *of_slack)))


class _Stored(Model):
    format: Literal[1] = 1
    settings: AccessSettings


def in_force(catalog: Catalog) -> AccessSettings:
    item = catalog.get(SPACE, KEY)
    return _Stored.model_validate_json(item.value).settings if item else AccessSettings()


def put_in_force(catalog: Catalog, chain: Chain, settings: AccessSettings, author: str) -> None:
    if settings != in_force(catalog):
        item, value = catalog.get(SPACE, KEY), _Stored(settings=settings).model_dump_json()
        row = Item(SPACE, KEY, value, revision_after(item))
        chain.append(Event("access", author, {"access": value.encode()}, items=[row]))
