"""S2: hash the input, and pin the versions that the rest of the run reads."""

from konkyo.audit.register import current_versions
from konkyo.base.version import build
from konkyo.contract.decisions import Versions
from konkyo.pipeline.context import Context
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.state import Frozen, State, input_hash
from konkyo.rules.values import EVALUATOR


def run(state: State, context: Context) -> None:
    versions = context.observer.observe("versions", None, Versions, lambda: _current(context.engine))
    state.frozen = Frozen(input_hash=input_hash(state.request.input), versions=versions)


def _current(engine: Engine) -> Versions:
    current = current_versions(engine.store.catalog)
    return Versions(
        engine=build(),
        knowledge=current.get("knowledge", ""),
        rules=current.get("rules", ""),
        policy=current.get("policy", ""),
        models=engine.model_settings.ids(),
        providers=engine.providers.provider_ids(),
        tools=engine.outside.version if engine.outside else "",
        evaluator=EVALUATOR,
    )
