import asyncio
import base64
import json
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from joserfc.jwk import OctKey, RSAKey
from mcp import Client as McpClient
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from konkyo.base import clock
from konkyo.base.errors import BadInput, Forbidden
from konkyo.contract.audit import VERIFY
from konkyo.contract.people import CHANGE_PERSON
from konkyo.identity.claims import GOOGLE, identity_of
from konkyo.identity.settings import SignIn
from tests.identity.support import GRANTS, RESTRICTED, SALARY, account, later

ME = "/api/v1/me"


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def reads_salaries(browser):
    return SALARY in browser.post("/api/v1/ask", json={"text": RESTRICTED}).raise_for_status().text


def test_a_session_follows_the_provider_and_an_outage_lets_nobody_in(site, monkeypatch):
    ann, signed_in = site.sign_in("ann")
    assert (signed_in.json()["groups"], signed_in.json()["display_name"]) == (["hr"], "Ann")
    assert reads_salaries(ann)
    site.provider.set(ann=account("ann"))
    later(monkeypatch, minutes=15)
    with ThreadPoolExecutor(6) as pool:
        # This provider ends the whole grant if a refresh token is used twice.
        assert list(pool.map(reads_salaries, [ann] * 6)) == [False] * 6

    site.provider.set(down=True)
    later(monkeypatch, minutes=15)
    assert [each.status_code for each in (ann.get(ME), site.http.get(ME, headers=bearing(site.token())))] == [503, 503]
    assert "cannot be reached" in site.refusals()[0].message
    site.provider.set()
    later(monkeypatch, seconds=11)
    assert reads_salaries(ann)

    site.provider.set(ann=None)
    later(monkeypatch, minutes=15)
    assert ann.get(ME).status_code == 401
    site.provider.set()
    assert ann.get(ME).status_code == 401
    assert site.service.call(VERIFY, VERIFY.parse({})).ok


def test_a_cookie_counts_only_from_the_console_and_until_signing_out(site, tmp_path):
    ann, signed_in = site.sign_in("ann")
    assert {"httponly", "samesite=strict"} <= set(signed_in.headers["set-cookie"].lower().split("; "))
    secret = ann.cookies["konkyo-session"]
    cookie = {"Cookie": f"konkyo-session={secret}"}
    assert [each.get(ME, headers=cookie).status_code for each in (site.http, site.browser())] == [401, 200]
    assert site.http.post("/auth/end", headers=cookie).status_code == 403
    assert not any(secret.encode() in each.read_bytes() for each in tmp_path.rglob("*") if each.is_file())
    ann.post("/auth/end")
    assert site.browser().get(ME, headers=cookie).status_code == 401


def test_a_code_counts_once_and_only_in_the_browser_that_began(site):
    ann, other = site.browser(), site.browser()
    back = site.provider.log_in(ann.post("/auth/start").json()["url"], "ann")
    given = {"code": back["code"], "state": back["state"]}
    assert other.post("/auth/finish", json=given).status_code == 401
    other.post("/auth/start")
    assert [each.post("/auth/finish", json=given).status_code for each in (other, ann, ann)] == [401, 200, 401]


def test_a_person_is_their_subject_and_an_administrator_can_add_to_them_or_block_them(site):
    site.provider.set(namesake=account("ann"), visitor=account("visitor") | {"email_verified": False})
    (ann, first), (_, second), (_, third) = map(site.sign_in, ("ann", "namesake", "visitor"))
    name = first.json()["name"]
    assert (second.json()["display_name"], third.status_code) == ("Ann", 403)
    assert second.json()["name"] != name == site.http.get(ME, headers=bearing(site.token())).json()["name"]

    def after(**change):
        site.service.call(CHANGE_PERSON, CHANGE_PERSON.parse({"name": name, **change}))
        return [ann.get(ME), site.http.get(ME, headers=bearing(site.token()))]

    assert [each.json()["groups"] for each in after(added_groups=["Board"])] == [["board", "hr"]] * 2
    assert [each.status_code for each in after(blocked=True)] == [403, 403]
    assert (site.sign_in("ann")[1].status_code, site.refusals()[0].caller) == (403, name)
    assert [each.status_code for each in after(blocked=False, forget=True)] == [401, 200]
    people = site.sign_in("root")[0].get("/api/v1/people").json()["people"]
    assert [(each["display_name"], each["email"]) for each in people if each["name"] == name] == [("", "")]


def test_a_token_in_any_doubt_is_refused_and_recorded_once(site):
    now, (_, claims, _) = int(clock.now().timestamp()), site.token().split(".")
    unsigned = base64.urlsafe_b64encode(b'{"alg":"none"}').decode().rstrip("=")
    refused = {
        site.token(exp=now - 120): "expired",
        site.token(exp=None): "exp",
        site.token(iat=now - 16 * 60): "over 15 minutes",
        site.token(nbf=now + 600): "nbf",
        site.token(iss="https://other.example"): "iss",
        site.token(aud="konkyo"): "aud",
        site.token(aud=None): "aud",
        site.token(sub=""): "sub",
        site.token(key=RSAKey.generate_key(2048)): "not signed",
        site.token(key=OctKey.generate_key(256), alg="HS256"): "algorithm",
        f"{unsigned}.{claims}.": "algorithm",
        "a.b.c": "malformed",
        "W10.W10.W10": "malformed",
    }
    for token, reason in [*refused.items()] * 3:
        response = site.http.get(ME, headers=bearing(token))
        assert (response.status_code, reason in response.json()["detail"]) == (401, True), (reason, response.text)
    messages = [each.message for each in site.refusals()]
    assert all(any(reason in message for message in messages) for reason in refused.values())
    assert max(map(messages.count, messages)) <= 2, "one a minute"

    assert site.http.get("/api/v1/keys", headers=bearing(site.token())).status_code == 403
    assert (site.refusals()[0].operation, site.refusals()[0].caller[:7]) == ("list_keys", "person:")


def test_the_official_mcp_client_finds_the_provider_and_signs_in(site):
    class Storage:
        async def get_tokens(self):
            return None

        async def set_tokens(self, _):
            pass

        get_client_info, set_client_info = get_tokens, set_tokens

    back = {}

    async def open_browser(url):
        back.update(site.provider.log_in(url, "ann"))

    async def returned():
        return AuthorizationCodeResult(**back)

    async def run():
        metadata = OAuthClientMetadata(redirect_uris=[f"{site.url}/agent"], token_endpoint_auth_method="none")
        auth = OAuthClientProvider(f"{site.url}/mcp", metadata, Storage(), open_browser, returned)
        async with (
            httpx2.AsyncClient(auth=auth, timeout=60) as http,
            McpClient(streamable_http_client(f"{site.url}/mcp", http_client=http)) as client,
        ):
            return (await client.call_tool("ask", {"text": RESTRICTED})).structured_content

    assert SALARY in json.dumps(asyncio.run(run()))


def settings(**fields):
    usual = {"issuer": "https://id.example", "client_id": "c", "url": "https://k.example", "grants": GRANTS}
    return SignIn.checked(usual | fields)


@pytest.mark.parametrize(
    ("issuer", "claims", "roles"),
    [
        ("https://id.example", {"email": "ROOT@example.com", "email_verified": "true"}, ("admin", "ask")),
        ("https://id.example", {"email": "root@example.com", "xms_edov": True}, ("admin", "ask")),
        ("https://id.example", {"email": "root@example.com", "email_verified": "false"}, ()),
        ("https://id.example", {"email": "root@example.com", "name": "root@example.com"}, ()),
        ("https://id.example", {"email": "a@example.com@other.example", "email_verified": True}, ()),
        ("https://id.example", {"email": "example.com", "email_verified": True}, ()),
        (GOOGLE, {"email": "a@example.com", "email_verified": True}, ()),
        (GOOGLE, {"email": "a@example.com", "email_verified": True, "hd": "example.com"}, ("ask",)),
    ],
)
def test_an_address_counts_only_if_the_provider_vouches_for_it(issuer, claims, roles):
    assert identity_of({"sub": "s"} | claims, settings(issuer=issuer)).roles == roles


def test_only_granted_groups_count_and_an_overflow_is_not_taken_for_none():
    assert identity_of({"sub": "s", "groups": ["hr", "people team"]}, settings()).groups == ()
    assert identity_of({"sub": "s", "groups": "People Team"}, settings()).groups == ("hr",)
    for overflow in ({"_claim_names": {"groups": "src1"}}, {"hasgroups": True}):
        with pytest.raises(Forbidden, match="so many groups"):
            identity_of({"sub": "s"} | overflow, settings())


@pytest.mark.parametrize(
    "fields",
    [
        {"issuer": "http://id.example"},
        {"client_secret": "the-secret-itself"},
        {"grants": [{"roles": ["ask"]}]},
        {"grants": [{"domain": "@example.com", "roles": ["ask"]}]},
    ],
)
def test_settings_that_are_unsafe_or_could_never_match_are_refused(fields):
    with pytest.raises(BadInput, match=next(iter(fields))):
        settings(**fields)
