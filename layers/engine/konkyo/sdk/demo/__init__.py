"""A few documents and rules, about a company that does not exist, to try the engine on."""

from pathlib import Path

from konkyo.contract.operation import quietly
from konkyo.contract.rules import RuleLoad
from konkyo.ingest.uploads import collect
from konkyo.pipeline.engine import Engine
from konkyo.rules.files import collect as collect_rules


def load_demo(engine: Engine) -> bool:
    """Only into a store that has never held knowledge or rules."""
    if engine.register("knowledge").current() or engine.register("rules").current():
        return False
    upload, _ = collect([Path(__file__).parent / "knowledge"])
    engine.library.add(upload, "demo", quietly, demo=True)
    engine.rulebook.load(RuleLoad(files=collect_rules([Path(__file__).parent / "rules"])), "demo", demo=True)
    return True
