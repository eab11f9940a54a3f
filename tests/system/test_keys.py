import json
import re

import pytest

from konkyo.api import mcp, rpc
from konkyo.api.access import Access
from konkyo.api.app import create_app
from konkyo.api.mcp.tools import TOOLS
from konkyo.contract.asking import ASK
from konkyo.contract.streaming import STREAM_PATH
from konkyo.service.core import operations
from tests.support import konkyo, server
from tests.ways import MCP_ACCEPT, message

ROLES = ("ask", "edit", "audit", "admin")
OWNER = "the-owner-key-of-this-test"
NO_SUCH = {"_": 1}
"""A field that no request has, so that nothing is done for those who are admitted."""

# Written out, and not read from the operations, so that widening one takes a change here too. Admin may do everything.
ADMITTED = {
    "": """add_hold amend_policy calibrate change_key change_person check_llm create_key erase list_keys purge
        release_hold require_approval reset_calibration restored revoke_key rotate_key set_retention""",
    "ask": "answered ask chat check_sheet evaluate list_models run system_one translate write_sheet",
    "edit": """add_knowledge answer_question approve_change approve_rule close_review compose_rule compose_rules
        confirm_answers confirm_pages confirm_rules draft_rule get_approval lint_rules load_rules name_value
        preview_knowledge propose_rules read_case recheck_review reject_change reject_rule reopen_review
        retire_knowledge retire_rules roll_back_knowledge test_rules try_rule""",
    "audit": """audit_status checkpoint copy_in_force export_log export_person get_retention list_holds list_people
        list_refusals seal sweep verify""",
    "ask edit": "correct_verdict mark_answer propose_correction",
    "ask audit": "get_trace list_traces public_key receipt replay replay_live",
    "edit audit": """check_calibration diff_knowledge export_knowledge get_calibration get_llm impact knowledge_history
        knowledge_timeline list_answers list_approvals list_knowledge list_names overview review_queue rule_metrics""",
    "ask edit audit": """explain_rule finish_upload get_call get_job list_corrections list_facts list_marks
        open_original open_upload rule_clause rule_history search_rules send_part show_source who_am_i""",
}


def bearing(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    with server(tmp_path_factory.mktemp("keyed"), KONKYO_API_KEY=OWNER) as (_, http):

        def create(name, role):
            return http.post("/api/v1/keys", json={"name": name, "roles": [role]}, headers=bearing(OWNER)).json()["key"]

        yield http, {role: create(role, role) for role in ROLES} | {"other": create("other", "ask")}


def by_route(http, method, path, headers):
    return http.request(method, re.sub(r"{\w+}", "x", path), params=NO_SUCH, json=NO_SUCH, headers=headers).status_code


def by_method(http, _, name, headers):
    response = http.post(rpc.PATH, json=message(name, NO_SUCH), headers=headers)
    return response.json()["error"]["data"]["status"] if response.is_success else response.status_code


def by_tool(http, _, name, headers):
    call = message("tools/call", {"name": name, "arguments": NO_SUCH})
    response = http.post(mcp.PATH, json=call, headers=MCP_ACCEPT | headers)
    if not response.is_success:
        return response.status_code
    return json.loads(response.json()["result"]["content"][0]["text"])["status"]


WAYS = [
    *((by_route, each.method, each.path, each) for each in operations().values()),
    (by_route, "POST", STREAM_PATH, ASK),
    *((by_method, "rpc", name, operation) for name, operation in rpc.METHODS.items()),
    *((by_tool, "mcp", name, tool.operation) for name, tool in TOOLS.items()),
]


@pytest.mark.parametrize(("send", "kind", "name", "operation"), WAYS, ids=[f"{way[1]} {way[2]}" for way in WAYS])
def test_each_route_method_and_tool_admits_just_its_roles(keyed, send, kind, name, operation):
    http, keys = keyed
    admitted = next((roles.split() for roles, names in ADMITTED.items() if operation.name in names.split()), None)
    assert admitted is not None, f"Add {operation.name} to ADMITTED."
    assert [send(http, kind, name, headers) for headers in ({}, {"X-API-Key": "wrong"})] == [401, 401]
    for role in ROLES:
        assert send(http, kind, name, {"X-API-Key": keys[role]}) == (422 if role in (*admitted, "admin") else 403), role
    for foreign in ({"Host": "other.example"}, {"Origin": "https://other.example"}):
        assert send(http, kind, name, bearing(OWNER) | foreign) == 403


def test_no_route_is_missing_from_that_table(keyed, service):
    paths = {route.path for route in create_app(service, Access()).routes}
    keyless = {"/", "/assets", "/healthz", "/auth/options"}
    assert paths - {way[2] for way in WAYS} == {*keyless, "/openapi.json", rpc.PATH, mcp.PATH}
    assert keyed[0].get("/openapi.json").status_code == 401


def test_an_asker_reaches_only_their_own_traces(keyed):
    http, keys = keyed
    mine, other = bearing(keys["ask"]), bearing(keys["other"])
    trace_id = http.post("/api/v1/ask", json={"text": "日本の首都は？"}, headers=mine).json()["trace_id"]
    seen = [http.get(f"/api/v1/traces/{trace_id}", headers=bearing(keys[name])) for name in ("ask", "other", "audit")]
    assert [response.status_code for response in seen] == [200, 404, 200]
    assert http.get("/api/v1/traces", headers=other).json()["traces"] == []
    assert http.get("/api/v1/traces?caller=ask", headers=other).status_code == 403
    follow_up = {"text": "カナダは？", "previous_trace_id": trace_id}
    assert http.post("/api/v1/ask", json=follow_up, headers=other).status_code == 404


def test_one_callers_idempotency_key_does_not_reach_anothers_answer(keyed):
    http, keys = keyed
    answers = [
        http.post(
            "/api/v1/ask", json={"text": "日本の首都は？"}, headers=bearing(keys[name]) | {"Idempotency-Key": "k"}
        )
        for name in ("ask", "other")
    ]
    assert answers[0].json()["trace_id"] != answers[1].json()["trace_id"]


def test_the_first_key_locks_a_running_server_and_revoking_it_does_not_unlock(tmp_path):
    with server(tmp_path) as (_, http):
        assert http.get("/api/v1/traces").status_code == 200
        made = json.loads(konkyo("keys", "create", "ann", "--json", "--data", tmp_path).stdout)
        assert [http.get("/api/v1/traces", headers=h).status_code for h in ({}, bearing(made["key"]))] == [401, 200]
        assert konkyo("keys", "revoke", made["key_id"], "--data", tmp_path).returncode == 0
        assert [http.get("/api/v1/traces", headers=h).status_code for h in ({}, bearing(made["key"]))] == [401, 401]
        assert http.get("/healthz").status_code == 200
    assert not any(made["key"].encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
