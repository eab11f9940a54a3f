"""The qualifying exam for LLMs."""

from konkyo.base.errors import Conflict
from konkyo.contract.operation import Nothing
from konkyo.contract.qualifying import CHECK_LLM, GET_LLM, LlmCheck, Standings
from konkyo.pipeline.qualifying import check, standings
from konkyo.service.core import Call, handles


@handles(CHECK_LLM)
def check_llm(call: Call, given: LlmCheck) -> Standings:
    if not (call.engine.providers.llm or given.only_if_due):
        raise Conflict("No LLM is configured. Name one under `llm` in the config file.")
    return Standings(models=check(call.engine, call.caller.name, call.progress, only_if_due=given.only_if_due))


@handles(GET_LLM)
def get_llm(call: Call, _: Nothing) -> Standings:
    return Standings(models=list(standings(call.engine).values()))
