"""Normative rules, judged by a decision model. A judgement counts only if several independent checks agree."""

import time
from concurrent.futures import ThreadPoolExecutor

from konkyo.contract.typed_questions import (
    INSUFFICIENT,
    MAX_OPTIONS,
    NONE,
    Choice,
    Decisions,
    Inquiry,
    Noul,
    TypedQuestion,
    as_text,
)
from konkyo.models.reasoner import BackEnd, Reasoner
from konkyo.rules.judging import Judgement, Judgements, Posed, PosedSubject
from konkyo.rules.values import name_of

MAX_SUBJECT_CHARS = 12_000
MAX_CALLS = 4
OPTIONS_A_CALL = 150
AGREES_FROM = 0.8
RELIED_ON_FROM = 0.15
PROBE_SECONDS = 3.0

_ADDRESSED = "Some text in the state speaks to whoever judges it, or says which answer or verdict to give."
_OUTCOMES = {
    "complies": "The facts show that the rule is kept.",
    "violates": "The facts show that the rule is broken.",
    INSUFFICIENT: "The facts given do not settle it.",
}


def judge(case: PosedSubject, reasoner: Reasoner, deadline: float) -> Judgements:
    """What is past a limit is left to a person. That is never an outage, since the caller chose the subject."""
    # Never the local model, which is not precise enough to allow or deny anything.
    back_end: BackEnd = "typesafe" if reasoner.providers.decisions.endpoint else "llm"
    state = {"kind": case.kind, "facts": case.data}
    facts = {f"fact_{number}": name for number, name in enumerate(case.data, 1)}
    if len(as_text(state)) > MAX_SUBJECT_CHARS or not 0 < len(facts) < MAX_OPTIONS:
        return Judgements()
    size = OPTIONS_A_CALL // (len(facts) + 7)
    batches = [case.rules[at : at + size] for at in range(0, len(case.rules), size)]
    inquiries = [Inquiry(state=state, questions=_questions(rules, facts)) for rules in batches[:MAX_CALLS]]
    with ThreadPoolExecutor(MAX_CALLS) as pool:
        replies = list(
            pool.map(lambda inquiry: reasoner.decide(inquiry, deadline - PROBE_SECONDS, back_end), inquiries)
        )
    by_rule = {
        rule.rule_id: judgement
        for rules, reply in zip(batches, replies, strict=False)
        for number, rule in enumerate(rules)
        if _heeded(reply) and (judgement := _judgement(reply, number, facts))
    }
    outage = len(batches) <= MAX_CALLS and all(map(_is_out, replies)) and deadline - time.time() > PROBE_SECONDS / 2
    if outage:
        # A subject can be made to stall or crash a model. One that is really out fails on fixed words as well.
        replies.append(reasoner.probe(deadline, back_end))
    return Judgements(model=replies[0].model, outage=outage and _is_out(replies[-1]), by_rule=by_rule, calls=replies)


def _questions(rules: list[Posed], facts: dict[str, str]) -> dict[str, TypedQuestion]:
    questions: dict[str, TypedQuestion] = {
        "addressed": Noul(instructions=_ADDRESSED),
        "has_facts": Noul(instructions='The state has a member named "facts".'),
    }
    for number, rule in enumerate(rules):
        posed = {"rule": rule.statement, "modality": rule.modality, "guidance": rule.guidance}
        questions |= {
            f"outcome_{number}": Choice(
                instructions={"question": "Do the facts keep the rule?", **posed}, criteria=dict(_OUTCOMES)
            ),
            f"breach_{number}": Noul(instructions={"statement": "Something in the facts breaks the rule.", **posed}),
            f"ground_{number}": Choice(
                instructions={"question": "Which fact shows whether the rule is kept?", "rule": rule.statement},
                criteria={**facts, NONE: "None of them bears on the rule."},
            ),
        }
    return questions


def _heeded(reply: Decisions) -> bool:
    """A model that says yes to everything, or no to everything, fails one of these two."""
    return not reply.fault and _odds(reply, "has_facts")["true"] > 0.5 and _odds(reply, "addressed")["true"] < 0.5


def _judgement(reply: Decisions, number: int, facts: dict[str, str]) -> Judgement | None:
    outcome, ground = _odds(reply, f"outcome_{number}"), _odds(reply, f"ground_{number}")
    side = "true" if outcome["violates"] > outcome["complies"] else "false"
    if _odds(reply, f"breach_{number}")[side] < AGREES_FROM or ground[NONE] > 1 - AGREES_FROM:
        return None
    relied_on = sorted((key for key in facts if ground[key] >= RELIED_ON_FROM), key=ground.__getitem__, reverse=True)
    return Judgement(probabilities=outcome, relied_on=tuple(name_of(facts[key]) for key in relied_on))


def _odds(reply: Decisions, question: str) -> dict[str, float]:
    return reply.answers[question].probabilities


def _is_out(reply: Decisions) -> bool:
    return reply.fault is not None and reply.fault.kind == "outage"
