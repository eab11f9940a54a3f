"""The API function's own part in sign-in and Slack, given the gateway's events. Its store is an embedded one."""

import json
import logging
from types import SimpleNamespace

import pytest

from konkyo.api.slack import events
from konkyo.aws import api
from tests.identity.slack import signed
from tests.identity.support import CONSOLE, PUBLIC
from tests.support import ROOT

CONTEXT = SimpleNamespace(function_name="api", memory_limit_in_mb=1, invoked_function_arn="arn", aws_request_id="1")
SAMPLE = json.loads((ROOT / "events" / "api.json").read_bytes())


@pytest.fixture
def invoked(site, monkeypatch):
    calls = []
    here = SimpleNamespace(
        store=site.service.engine.store,
        settings=SimpleNamespace(owner_secret="owner"),
        clients=lambda _: SimpleNamespace(invoke=lambda **given: calls.append(given)),
    )
    monkeypatch.setattr(api, "root", lambda: here)
    monkeypatch.setattr(api, "_service", lambda: site.service)
    monkeypatch.setattr(api, "_secrets", lambda: SimpleNamespace(get=lambda *_, **__: "the-owner-key"))
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "api")
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_VERSION", "7")
    yield calls
    api._access_settings.cache_clear()
    api._application.cache_clear()


def through_gateway(method, path, body=None, **headers):
    multiple = {name: [value] for name, value in headers.items()}
    request = {"httpMethod": method, "path": path, "body": body, "headers": headers, "multiValueHeaders": multiple}
    return api.handler(SAMPLE | request, CONTEXT)


def test_cookies_pass_and_slack_is_answered_by_a_second_invocation(site, invoked):
    def with_cookie_of(response):
        return CONSOLE | {"Cookie": response["headers"]["set-cookie"].partition(";")[0]}

    started = through_gateway("POST", "/auth/start", **CONSOLE)
    back = site.provider.log_in(json.loads(started["body"])["url"], "ann")
    given = json.dumps({"code": back["code"], "state": back["state"]})
    finished = through_gateway("POST", "/auth/finish", given, **with_cookie_of(started))
    assert json.loads(through_gateway("GET", "/api/v1/me", **with_cookie_of(finished))["body"])["groups"] == ["hr"]

    body = site.workspace.message(PUBLIC)
    assert through_gateway("POST", "/slack/events", body, **signed(body))["statusCode"] == 200
    [call] = invoked
    assert (call["FunctionName"], call["InvocationType"], site.workspace.posted.empty()) == ("api:7", "Event", True)
    for _ in range(2):
        api.handler(json.loads(call["Payload"]), CONTEXT)
    assert ("18 months" in json.dumps(site.workspace.reply()), site.workspace.posted.empty()) == (True, True)


def test_slack_does_not_silence_the_engines_log():
    events._app()
    assert logging.getLogger("konkyo.base.logs").isEnabledFor(logging.ERROR)
