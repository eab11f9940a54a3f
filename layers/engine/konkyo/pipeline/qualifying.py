"""Which of the configured LLMs are trusted, and having them sit the exam that decides it."""

import logging
from datetime import datetime

from konkyo.answers.judges.llm.prompt import Reply, setup_of
from konkyo.base import clock
from konkyo.contract.model_calls import Usage
from konkyo.contract.operation import Progress, quietly
from konkyo.contract.qualifying import LAPSES_AFTER, RESIT_AFTER, Qualification, Standing
from konkyo.models.llm.settings import LlmEndpoint, Tier
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.state import need
from konkyo.policy.document import PolicyDocument

WARMING_SECONDS = 180
"""A provider may take minutes to compile a schema that is new to it."""

log = logging.getLogger(__name__)


def standing_of(endpoint: LlmEndpoint, policy: PolicyDocument, now: datetime) -> Standing:
    key = (endpoint.id, setup_of(endpoint))
    result = next((each for each in policy.qualifications if (each.model, each.setup) == key), None)
    qualified = result is not None and result.qualified and now - result.time < LAPSES_AFTER
    return Standing(model=endpoint.id, qualified=qualified, result=result)


def standings(engine: Engine) -> dict[Tier, Standing]:
    tiers, policy = engine.providers.llm.tiers if engine.providers.llm else {}, engine.policies.current()
    return {tier: standing_of(endpoint, policy, clock.now()) for tier, endpoint in tiers.items()}


def check(engine: Engine, author: str, progress: Progress = quietly, *, only_if_due: bool) -> list[Standing]:
    return [
        now
        if only_if_due and now.result and clock.now() - now.result.time < RESIT_AFTER
        else _examine(engine, tier, author, progress)
        for tier, now in standings(engine).items()
    ]


def keep_current(engine: Engine) -> int:
    """For a schedule. Gives how many of the configured LLMs are not trusted, or could not sit the exam again."""
    troubled = [each for each in check(engine, "upkeep", only_if_due=True) if each.problem or not each.qualified]
    for each in troubled:
        log.warning(each.summary())
    return len(troubled)


def _examine(engine: Engine, tier: Tier, author: str, progress: Progress) -> Standing:
    """A provider that cannot be reached leaves the last result standing."""
    from konkyo.answers.judges.llm import exam

    llm = need(engine.reasoner.llm(tier))
    progress(f"Calling {llm.endpoint.id}", 0, 1)
    if problem := _problem_in_warming(engine, tier):
        return standings(engine)[tier].model_copy(update={"problem": problem})
    result, readings = exam.sit(llm, clock.now(), progress)
    if result:
        _record(engine, result, author)
    else:
        problem = need(next(each.fault for each in reversed(readings) if each.fault)).detail
    usage = Usage(**{name: sum(getattr(each.usage, name) for each in readings) for name in Usage.model_fields})
    return standings(engine)[tier].model_copy(
        update={"problem": problem, "usage": usage, "cost": llm.endpoint.cost(usage)}
    )


def _problem_in_warming(engine: Engine, tier: Tier) -> str | None:
    """These calls hold nobody's text, so what the provider says of them may be shown."""
    from konkyo.models.llm.chatting import Said
    from konkyo.models.typed.by_llm import Classified

    llm = need(engine.reasoner.llm(tier))
    for shape in (None, Reply, *((Classified, Said) if tier == "small" else ())):
        called, said = llm.probe(
            WARMING_SECONDS if shape else llm.endpoint.timeout, shape.model_json_schema() if shape else None
        )
        if called.fault:
            return f"{called.fault.detail}. {said}".strip()
    return None


def _record(engine: Engine, result: Qualification, author: str) -> None:
    def with_it(policy: PolicyDocument) -> dict[str, object]:
        others = (each for each in policy.qualifications if (each.model, each.setup) != (result.model, result.setup))
        return {"qualifications": (*(each for each in others if result.time - each.time < LAPSES_AFTER), result)}

    engine.policies.revise(with_it, result, author)
