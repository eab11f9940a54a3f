import json
import subprocess
import threading

import pytest
from mcp import MCPError

from tests.support import KONKYO, environment, konkyo, server
from tests.ways import CAPITAL, JUST_OVER, MCP_ACCEPT, message, over_http, over_stdio, use_every_tool

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
EXACT_CALL = json.dumps(message("tools/call", {"name": "evaluate_subject", "arguments": "?"})).replace('"?"', JUST_OVER)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("mcp")


@pytest.fixture(scope="module")
def http(data):
    with server(data) as (_, client):
        yield client


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_uses_every_tool_over_http(http, mode):
    over_http(http.base_url, None, use_every_tool, mode)


def test_the_official_client_uses_every_tool_over_stdio_on_a_store(http, data):
    over_stdio(["--data", data], use_every_tool)


def test_the_official_client_uses_every_tool_over_stdio_on_a_server(http):
    over_stdio(["--url", http.base_url], use_every_tool, "legacy")


def test_a_bad_call_is_told_what_to_put_right(http):
    async def use(client):
        with pytest.raises(MCPError, match="no such tool"):
            await client.call_tool("erase", {})
        return await client.call_tool("ask", {"question": "?"}), await client.call_tool("replay", {"trace_id": "x"})

    misnamed, absent = over_http(http.base_url, None, use)
    assert (misnamed.is_error, misnamed.structured_content, absent.is_error) == (True, None, True)
    assert "text: Field required" in misnamed.content[0].text
    assert json.loads(absent.content[0].text)["status"] == 404


def test_a_number_keeps_every_digit_over_http(http):
    reply = http.post("/mcp", content=EXACT_CALL, headers=MCP_ACCEPT).json()
    assert reply["result"]["structuredContent"]["verdict"] == "DENY"


def test_stdio_carries_only_the_protocol_keeps_digits_and_outlives_a_bad_line(http, data):
    lines = [
        json.dumps(message("initialize", HELLO)),
        "not json\n" + EXACT_CALL.replace('"hours"', '"hours": 1, "hours"'),
        EXACT_CALL,
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([KONKYO, "mcp", "--data", data], text=True, env=environment(), **pipes) as process:
        replies, watchdog = [], threading.Timer(60, process.kill)
        watchdog.daemon = True
        watchdog.start()
        for line in lines:
            print(line, file=process.stdin, flush=True)
            replies.append(json.loads(process.stdout.readline()))
        assert (process.communicate(timeout=30)[0], process.returncode) == ("", 0)
    assert (replies[1]["id"], replies[1]["error"]["code"]) == (1, -32600)
    assert replies[2]["result"]["structuredContent"]["verdict"] == "DENY"


def test_over_stdio_a_key_gives_its_name_and_roles_until_it_is_revoked(service, tmp_path):
    store = ("--data", tmp_path / "data")
    made = json.loads(konkyo("keys", "create", "reader", "--role", "audit", "--json", *store).stdout)

    async def use(client):
        results = [await client.call_tool("search_rules", {}), await client.call_tool("ask", CAPITAL)]
        konkyo("keys", "revoke", made["key_id"], *store)
        return [*results, await client.call_tool("search_rules", {})]

    results = over_stdio([*store, "--key", made["key"]], use)
    assert [json.loads(result.content[0].text).get("status") for result in results] == [None, 403, 401]
    refused = konkyo("mcp", *store, "--key", made["key"])
    assert (refused.returncode, refused.stdout) == (2, "")


def test_there_is_no_session_to_listen_to_or_end(http):
    assert [http.request(method, "/mcp", headers=MCP_ACCEPT).status_code for method in ("GET", "DELETE")] == [405, 405]


def test_the_answers_view_is_offered_to_hosts_that_show_apps(http):
    async def use(client):
        views = {tool.name: tool.meta["ui"]["resourceUri"] for tool in (await client.list_tools()).tools if tool.meta}
        assert [each.uri for each in (await client.list_resources()).resources] == [views.pop("ask"), *views]
        with pytest.raises(MCPError, match="no such resource"):
            await client.read_resource("ui://konkyo/other.html")
        return (await client.read_resource("ui://konkyo/answer.html")).contents

    [view] = over_http(http.base_url, None, use)
    assert (view.mime_type, view.text.startswith("<!doctype html>")) == ("text/html;profile=mcp-app", True)
