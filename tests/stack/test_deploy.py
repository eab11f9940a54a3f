"""A deployment is slow, so these share two: one adds every outside service, and the next takes them away.

conftest.py runs this file last, which saves a third to put the models back.
"""

import json
import subprocess
from types import SimpleNamespace

import pytest

from konkyo.aws.stack import Stack
from konkyo.contract.asking import Answer
from tests.llm.provider import Status, serving
from tests.llm.readers import by_the_labels, citing, reading
from tests.sources.support import PLANT, Loopback, calls, kind, logged, page, plant_over_http
from tests.stack.deployed import DEMO, NAME, TIME_ZONE, deploy, konkyo_deploy
from tests.support import KONKYO

CAPITAL, OVERDUE = "What is the capital of Canada?", "Is conveyor 3 overdue for service?"
LLM_KEY, WEB_KEY = "the-key-in-secrets-manager", "tvly-stored"
DRILL = (
    "# Closing down\n\n1. Switch off the lamps.\n2. Shut the windows.\n\n## Then\n\nThe vault key goes to the porter."
)


def written(folder, config):
    (path := folder / "konkyo.yaml").write_text(json.dumps(config))
    return str(path)


def ask(stack, text):
    reply = stack.http.post("/api/v1/ask", json={"text": text})
    assert reply.is_success, reply.text
    return Answer.model_validate(reply.json())


def replayed(stack, answer):
    return stack.http.post(f"/api/v1/traces/{answer.trace_id}/replay").json()["result"]


def rights(stack):
    parameters = Stack.find(stack.emulator.clients, NAME).parameters
    return parameters["SecretArns"], parameters["BedrockArns"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--stack", "new"], "needs --time-zone"),
        (["--time-zone", "Tokyo"], "Tokyo is not a time zone"),
        (["--parameter", "Colour=red"], "no parameter Colour"),
        (["--parameter", "ProvisionedConcurrency=1"], "needs 103, and there are 10"),
        (["--region", "us-east-99"], "Check the region's name"),
        (["--stack", "my_stack", "--time-zone", "UTC"], "letters, digits and hyphens"),
        (["--stack", "absent", "--finish"], "There is no stack absent"),
        (["--config", str(PLANT / "konkyo.yaml")], "Serve it over HTTP"),
    ],
)
def test_bad_input_is_refused_before_anything_changes(stack, arguments, said):
    done = konkyo_deploy(stack.emulator, *arguments)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(("key", "said"), [({"env": "KEY"}, "cannot read KEY"), ({"secrets_manager": "x"}, "secret x")])
def test_a_key_that_the_functions_could_not_read_stops_the_deployment(stack, tmp_path, key, said):
    config = written(tmp_path, {"llm": {"provider": "openai", "model": "m", "api_key": key}})
    done = konkyo_deploy(stack.emulator, "--config", config)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


def doctor(stack, *arguments, **environment):
    command, environment = [KONKYO, "doctor", "--json", *arguments], stack.emulator.environment() | environment
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    return done.returncode, {each["check"]: each for each in json.loads(done.stdout)["findings"]}


def test_the_doctor_checks_the_account_before_a_deploy_and_uses_the_stack_after_it(stack):
    code, found = doctor(stack, "--stack", "absent")
    assert (code, found["concurrency"]["result"], "question" in found) == (0, "warning", False)
    code, found = doctor(stack, AWS_ACCESS_KEY_ID="", AWS_SECRET_ACCESS_KEY="")
    assert (code, "aws login" in found["credentials"]["detail"]) == (1, True)
    code, found = doctor(stack)
    assert (code, {found[each]["result"] for each in ("stages", "question", "rule check", "receipt")}) == (0, {"ok"})


def test_the_tables_are_protected_once_the_stack_is_there(stack):
    for output in ("ChainTable", "PayloadTable", "CatalogTable"):
        table = stack.emulator.client("dynamodb").describe_table(TableName=stack.described.outputs[output])
        assert table["Table"]["DeletionProtectionEnabled"]


@pytest.fixture(scope="module")
def outside(stack, tmp_path_factory):
    folder, secrets = tmp_path_factory.mktemp("outside"), stack.emulator.client("secretsmanager")
    llm_key, web_key = (
        secrets.create_secret(Name=f"{stack.emulator.scratch.name}-{name}", SecretString=key)["ARN"]
        for name, key in (("llm", LLM_KEY), ("web", WEB_KEY))
    )
    assert rights(stack) == ("none", "none")
    with serving() as provider, plant_over_http(folder / "log") as plant, Loopback() as web:
        llm = {
            "small": provider.endpoint("anthropic", api_key={"secrets_manager": f"{stack.emulator.scratch.name}-llm"}),
            "large": provider.endpoint("bedrock", model="us.anthropic.large", region="us-east-1"),
            "local_from": 1.01,
        }
        config = {
            "llm": llm,
            "mcp_servers": {"plant": {"url": plant, "allow": ["equipment.list", "equipment.read"]}},
            "web_search": {"api_key": {"secrets_manager": web_key}, "base_url": web.url},
            "verbatim": ["closing.md"],
        }
        provider.model = reading(by_the_labels)
        deploy(stack.emulator, "--config", written(folder, config))
        # So that no cold start takes the time which a test's question has for its calls.
        stack.http.post("/api/v1/ask", json={"text": CAPITAL})
        yield SimpleNamespace(provider=provider, web=web, log=folder / "log", secrets=sorted([llm_key, web_key]))


def test_the_llm_and_its_secret_reach_the_functions(stack, outside):
    provider = outside.provider
    provider.received.clear()
    provider.model = citing("Ottawa", "It is Ottawa.")
    answer = ask(stack, CAPITAL)
    assert "Ottawa" in answer.generated_response
    assert [LLM_KEY in str(each.headers) for each in provider.received] == [True]
    assert replayed(stack, answer) == "deterministic"
    provider.model = lambda _: {"reply": "Hi."}
    chat = stack.http.post("/api/v1/chat", json={"messages": [{"role": "user", "content": "Hello"}]})
    assert (chat.json()["content"], len(provider.received)) == ("Hi.", 2)
    secrets, models = rights(stack)
    assert (secrets.split(","), "foundation-model/anthropic.large" in models) == (outside.secrets, True)
    assert LLM_KEY not in stack.logs()


def test_tools_the_web_and_verbatim_documents_work_in_the_functions(stack, outside, tmp_path):
    outside.provider.model = lambda _: Status(500)
    outside.web.finds(page("harbour", "The ferry leaves at 7:00."))
    (tmp_path / "closing.md").write_text(DRILL)
    stack.load(tmp_path / "closing.md")
    try:
        overdue = ask(stack, OVERDUE)
        assert (kind(overdue), "days past due" in overdue.generated_response) == ("assert", True)
        assert replayed(stack, overdue) == "deterministic"
        assert calls(overdue) == logged(outside.log) != []
        # The check that ends each deployment asks a question too.
        outside.web.received.clear()
        ferry = ask(stack, "When does the ferry leave?")
        assert (kind(ferry), ferry.evidence[0].source) == ("hedge", "web"), ferry.tool_calls
        assert [key for _, key, _ in outside.web.received] == [f"Bearer {WEB_KEY}"]
        assert ask(stack, "Where does the vault key go?").generated_response == DRILL
        assert WEB_KEY not in stack.logs()
    finally:
        stack.load(DEMO)


def test_an_upgrade_changes_the_models_takes_outside_services_away_and_leaves_the_rest(stack, outside, tmp_path):
    before, overdue = ask(stack, CAPITAL).versions, ask(stack, OVERDUE)
    config = written(tmp_path, {"llm": None, "mcp_servers": {}})
    changes = ("--config", config, "--models", "none", "--parameter", "RequestsPerSecond=60")
    assert deploy(stack.emulator, *changes)["key"] == stack.key

    after = ask(stack, CAPITAL)
    assert (bool(before.models), after.versions.models, after.evidence[0].id) == (True, {}, "geo-004")
    assert after.versions.knowledge == before.knowledge
    assert Stack.find(stack.emulator.clients, NAME).parameters["TimeZone"] == TIME_ZONE
    assert rights(stack) == ("none", "none")
    assert (bool(overdue.tool_calls), ask(stack, OVERDUE).tool_calls) == (True, [])
    assert replayed(stack, overdue) == "deterministic"
