"""What scenarios run on: a small base full of ties, and sources that need no download and no network."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from konkyo.base import clock
from konkyo.base.model import Model
from konkyo.contract.asking import Question
from konkyo.contract.evaluating import Subject
from konkyo.contract.knowledge import File, Upload
from konkyo.contract.operation import quietly
from konkyo.contract.rules import RuleLoad
from konkyo.contract.traces import Input
from konkyo.language.terms import terms
from konkyo.models.pairs import Pairs, Scorers, Scores
from konkyo.pipeline.context import Context
from konkyo.pipeline.engine import Engine
from konkyo.pipeline.state import Request, State
from konkyo.pipeline.table import Stage
from konkyo.replay.runs import Conditions, Run, run, versions_now
from konkyo.sources.tools.calls import Page, Pages, WebQuery
from konkyo.sources.tools.outside import Outside
from konkyo.sources.tools.settings import OutsideSettings

# Entries of one series differ only in a number, so every scorer ties them.
ENTRIES = {
    "capital": "日本の首都は東京である",
    "crew": "A lift has a crew of two.",
    **{f"gate-{n}": f"The gate opens at {n}:00." for n in (5, 6, 7)},
    **{f"locker-{n}": f"A spare key hangs on hook {n}." for n in range(10, 32)},
}
PLAIN = Question(text="日本の首都は？")
FEW_TIES = Question(text="When does the gate open?")
MANY_TIES = Question(text="Where does a spare key hang?")
"""More passages tie than are kept as candidates."""
HELD_TWICE = Question(text="What crew does a lift have?")
"""A document and a rule say the same."""
NOT_HELD = Question(text="When does the ferry leave?")
PAGES = Pages(
    pages=tuple(
        Page(title="Ferry", url=f"https://{site}.example/ferry", content=f"The ferry leaves at {hour}:00.")
        for hour, site in enumerate(("harbour", "island", "travel"), 7)
    )
)

RULES = [
    {"id": "load", "statement": "A load weighs at most 900 kg.", "expression": "kg <= 900"},
    {"id": "crew", "statement": "A lift has a crew of two.", "expression": "crew >= 2 and licensed"},
    {"id": "care", "statement": "A lift is made with due care."},
]
LIFT = Subject(kind="lift", data={"crew": 2, "kg": 950, "site": {"bay": 4, "yard": "north"}})


@dataclass(frozen=True)
class Fault:
    """At a source it alters each answer; at a stage, the state on its way there; at "*", on its way to every one."""

    at: str
    alter: Callable[[Any], Any]


class _SharedWords:
    """They stand in for the models."""

    def __init__(self, context: Context) -> None:
        self._observe = context.observer.observe

    def rerank(self, pairs: Pairs) -> Scores:
        shared = (len(set(terms(pairs.question)) & set(terms(text))) for text in pairs.texts)
        return self._observe("rerank", pairs, Scores, lambda: Scores(logits=tuple(3.0 * count for count in shared)))

    def assess(self, pairs: Pairs) -> Scores:
        return self.rerank(pairs)


class _Web(Outside):
    """Web search, with the same pages for every question in place of the service."""

    def __init__(self) -> None:
        super().__init__(OutsideSettings.checked({"web_search": {"api_key": {"env": "UNUSED"}}}), str)

    def web(self, query: WebQuery, deadline: float) -> Pages:
        return PAGES


@dataclass(frozen=True)
class Rig(Conditions):
    web: bool = False
    fault: Fault | None = None

    def scorers(self, context: Context) -> Scorers:
        return _SharedWords(context)

    def answer(self, source: str, answer: Model) -> Model:
        return self.fault.alter(answer) if self.fault and self.fault.at == source else answer

    def before(self, stage: Stage, state: State) -> None:
        if self.fault and self.fault.at in (stage.id, "*"):
            self.fault.alter(state)


def load(engine: Engine) -> None:
    """Into an empty store."""
    table = "id,content\n" + "".join(f"{id},{content}\n" for id, content in ENTRIES.items())
    engine.library.add(Upload(files=[File(name="site.csv", data=table.encode())]), "scenario", quietly)
    engine.rulebook.load(RuleLoad.checked({"rules": RULES}), "scenario")


def run_twice(engine: Engine, given: Input, first: Rig, second: Rig) -> tuple[Run, Run]:
    engine.outside = _Web() if first.web else None
    request = Request(trace_id=clock.new_id(), caller="scenario", deadline=math.inf, input=given)
    versions = versions_now(engine).model_copy(update={"models": {"reranker": "shared words"}})
    left = run(engine, request, {"versions": versions.model_dump(mode="json")}, live=True, conditions=first)
    return left, run(engine, request, left.pinned, live=True, conditions=second)
