import pytest

from tests.stack import built

DOOR = {"state": "The door is shut.", "questions": {"open": {"type": "noul", "instructions": "The door is open."}}}


def test_the_local_decision_model_answers_at_once_though_the_api_cannot_load_it(stack):
    reply = stack.http.post("/v1/systemone", json=DOOR).json()
    assert (reply["model"], reply["answers"]["open"]["noul"] < 0.2) == ("local", True)
    assert stack.http.get(f"/api/v1/calls/{reply['record_id']}").json()["request"]["state"] == DOOR["state"]


@pytest.mark.parametrize("function", ["invoke", "check", "worker"])
def test_a_function_that_calls_outside_has_the_sdks_in_its_own_layers(stack, function):
    code = """
from konkyo.models.llm.settings import Providers
from konkyo.models.reasoner import Reasoner
import konkyo.models.typed.remote, konkyo.rules.norms
llm = {"small": {"provider": "vllm", "model": "m"}, "large": {"provider": "anthropic", "model": "m"}}
reasoner = Reasoner(Providers.checked({"llm": llm}), None, None)
small, large = (reasoner.llm(tier).adapter._client("key") for tier in llm)
print(small.chat.completions, large.messages)
"""
    assert "Messages" in built.run(function, code, stack.emulator.environment())


def test_the_result_of_a_tool_with_an_output_schema_can_be_checked_in_s7(stack):
    """The MCP client imports its validator only when it meets such a tool."""
    code = """
import anyio
from mcp import Client, types
from mcp.server import Server

async def listed(*_):
    shape = {"type": "object", "properties": {"level": {"type": "number"}}}
    return types.ListToolsResult(tools=[types.Tool(name="read", input_schema={"type": "object"}, output_schema=shape)])

async def called(*_):
    return types.CallToolResult(content=[], structured_content={"level": 7})

async def main():
    async with Client(Server("plant", on_list_tools=listed, on_call_tool=called)) as client:
        print((await client.call_tool("read", {})).structured_content)

anyio.run(main)
"""
    assert built.run("invoke", code, stack.emulator.environment()) == "{'level': 7}\n"
