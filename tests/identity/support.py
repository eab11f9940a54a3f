"""A Konkyo that trusts a real OpenID provider and a stand-in for Slack, all on loopback."""

import json
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import httpx
import pytest
from joserfc import jwt
from joserfc.jwk import RSAKey

from konkyo.api.app import create_app
from konkyo.api.server import access_for
from konkyo.base import clock
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.identity import slack
from tests.support import add
from tests.ways import serving

FOLDER = Path(__file__).with_name("provider")
HAS_PROVIDER = bool(shutil.which("node")) and (FOLDER / "node_modules").is_dir()
CONSOLE = {"X-Konkyo-Console": "1"}
SECRETS = {"OIDC_SECRET": "a-client-secret", "SLACK_TOKEN": slack.TOKEN, "SLACK_SIGNING": slack.SIGNING_SECRET}
GRANTS = [
    {"domain": "example.com", "roles": ["ask"]},
    {"group": "People Team", "groups": ["hr"]},
    {"email": "root@example.com", "roles": ["admin"]},
]
DOCUMENTS = {
    "ferries.md": "# Ferries\n\n## Passes\n\nFerry passes are renewed every 18 months.\n",
    "pay.md": "---\naudience: [hr]\n---\n# Pay\n\n## Pilots\n\nThe salary of a harbour pilot is $91,000.\n",
}
PUBLIC, RESTRICTED = "How often are ferry passes renewed?", "What is the salary of a harbour pilot?"
SALARY = "91,000"


def account(name, *groups):
    return {"name": name.title(), "email": f"{name}@example.com", "email_verified": True, "groups": groups}


ACCOUNTS = {"ann": account("ann", "People Team"), "bob": account("bob"), "root": account("root")}


class Provider:
    def __init__(self, folder, console):
        self._file, self.key = folder / "provider.json", RSAKey.generate_key(2048, {"kid": "one"})
        client = {"client_id": "konkyo", "client_secret": SECRETS["OIDC_SECRET"], "redirect_uris": [f"{console}/"]}
        client["grant_types"] = ["authorization_code", "refresh_token"]
        self._fixed = {"key": self.key.as_dict(private=True), "clients": [client]}
        self.set()

    def set(self, down=False, **accounts):
        self._file.write_text(json.dumps(self._fixed | {"down": down, "accounts": ACCOUNTS | accounts}))

    @contextmanager
    def running(self):
        if not HAS_PROVIDER:
            pytest.skip("needs Node.js, and `npm ci` in tests/identity/provider")
        command = ["node", FOLDER / "server.js", self._file]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            try:
                self.issuer = next(line for line in process.stdout if line.startswith("http")).strip()
                yield self
            finally:
                process.terminate()

    def log_in(self, url, name):
        """As a browser does. Gives the query with which it is sent back."""
        with httpx.Client() as browser:
            response = browser.get(browser.get(url, follow_redirects=True).url, params={"account": name})
            while str(response.next_request.url).startswith(self.issuer):
                response = browser.send(response.next_request)
        return dict(response.next_request.url.params)


@dataclass
class Site:
    url: str
    service: object
    provider: Provider
    workspace: slack.Workspace
    http: httpx.Client

    def browser(self):
        return httpx.Client(base_url=self.url, headers=CONSOLE, timeout=60)

    def sign_in(self, name, **more):
        """A browser, and the last response that it got."""
        browser = self.browser()
        back = self.provider.log_in(browser.post("/auth/start").json()["url"], name)
        return browser, browser.post("/auth/finish", json={"code": back["code"], "state": back["state"], **more})

    def token(self, name="ann", key=None, alg="RS256", **claims):
        now = int(clock.now().timestamp())
        usual = {"iss": self.provider.issuer, "aud": self.url, "sub": name, "iat": now, "exp": now + 3600}
        claims = {k: v for k, v in (usual | ACCOUNTS.get(name, {}) | claims).items() if v is not None}
        return jwt.encode({"alg": alg, "kid": "one"}, claims, key or self.provider.key, algorithms=[alg])

    def refusals(self):
        return list(self.service.refusals.recent())


@contextmanager
def open_site(folder):
    apps, workspace = [], slack.Workspace()

    async def app(scope, receive, send):
        await apps[0](scope, receive, send)

    with ExitStack() as stack:
        environment = stack.enter_context(pytest.MonkeyPatch.context())
        for name, value in SECRETS.items():
            environment.setenv(name, value)
        http, api = stack.enter_context(serving(app)), stack.enter_context(serving(workspace.app))
        url = str(http.base_url)
        provider = stack.enter_context(Provider(folder, url).running())
        sign_in = {"issuer": provider.issuer, "url": url, "grants": GRANTS, "parameters": {"prompt": "consent"}}
        secrets = {"bot_token": {"env": "SLACK_TOKEN"}, "signing_secret": {"env": "SLACK_SIGNING"}}
        config = Config.checked(
            {
                "models": "none",
                "sign_in": sign_in | {"client_id": "konkyo", "client_secret": {"env": "OIDC_SECRET"}},
                "slack": secrets | {"api_url": f"{api.base_url}/"},
            }
        )
        service = stack.enter_context(open_service(folder / "data", config))
        add(service, DOCUMENTS)
        apps.append(create_app(service, access_for(service, "127.0.0.1", None, config)))
        yield Site(url, service, provider, workspace, http)


def later(monkeypatch, **span):
    """Only Konkyo's clock moves, and it goes on ticking."""
    now = clock.now
    monkeypatch.setattr(clock, "now", lambda: now() + timedelta(**span))
