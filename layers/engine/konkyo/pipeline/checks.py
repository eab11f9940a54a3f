"""What each stage does for a rule check."""

from collections.abc import Iterator
from itertools import islice
from typing import cast

from konkyo.contract.decisions import Decided, Node, Relation
from konkyo.contract.evaluating import Subject, Verdict
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import Selection, State, need
from konkyo.rules.judging import Judgements, Posed, PosedSubject, find, validate
from konkyo.rules.reasons import forbidden, results_of, summary, warns
from konkyo.rules.values import EXPLAINING_STEPS, clash
from konkyo.rules.verdicts import Ruling, rule_on, tally

RULES_DRAWN = 20
"""The gravest of those that the verdict rests on. The reply lists every one."""


def objection(subject: Subject) -> str | None:
    """S5."""
    name = clash(subject.data)
    return name and f"The data gives {name} twice, in full-width and half-width characters. Give it once."


def plan(state: State, context: Context) -> None:
    """S6."""
    state.selection = Selection(rules=len(context.in_scope.rules), unused_scope=context.in_scope.unused)


def invoke(state: State, context: Context) -> None:
    """S7."""
    subject = cast(Subject, state.request.input)

    def judge(rules: list[Posed]) -> Judgements:
        posed = PosedSubject(kind=subject.kind, data=subject.data, rules=rules)
        return context.observer.observe("judge", posed, Judgements, lambda: _consult(posed, context))

    state.findings = find(context.in_scope, context.facts(), judge)


def check(state: State, context: Context) -> None:
    """S8."""
    state.validated = validate(context.in_scope, context.facts(), need(state.findings))


def merge(state: State, context: Context) -> None:
    """S9."""
    state.tally = tally(context.in_scope, context.facts(EXPLAINING_STEPS), need(state.validated).marks)


def decide(state: State) -> None:
    """S10."""
    if state.refusal:
        state.ruling = Ruling(verdict="DENY")
    elif state.objection:
        state.ruling = Ruling(verdict="NEEDS_CONFIRMATION")
    else:
        state.ruling = rule_on(need(state.tally), scope_is_known=not need(state.selection).unused_scope)


def links(state: State, context: Context) -> Iterator[tuple[Node, Relation, str]]:
    """S11: source → rule → fact → verdict."""
    if not state.tally or (need(state.selection).unused_scope and state.tally.verdict == "ALLOW"):
        return
    facts, decisive = context.facts(), state.tally.decisive
    found = zip(context.in_scope.rules, need(state.validated).marks, strict=True)
    drawn = set()
    for each in islice((rule for rule, mark in found if mark in decisive), RULES_DRAWN):
        rule = Node(id=f"rule:{each.rule.id}", kind="rule", label=each.rule.id)
        if source := each.rule.source:
            yield Node(id=f"source:{source}", kind="source", label=str(source)), "contains", rule.id
        if not each.facts:
            yield rule, "supports", "decision"
        for name, fact in each.readers.items():
            yield rule, "reads", f"fact:{name}"
            if name not in drawn:
                drawn.add(name)
                yield Node(id=f"fact:{name}", kind="fact", label=fact.show(facts)), "supports", "decision"


def verdict(decided: Decided, state: State, context: Context) -> Verdict:
    """S12."""
    ruling, results = need(state.ruling), []
    if refusal := state.refusal:
        results = [forbidden(refusal.rule_id, refusal.description)]
    elif state.validated:
        results = results_of(context.in_scope, context.facts(EXPLAINING_STEPS), state.validated)
    unused = state.selection.unused_scope if state.selection else ()
    return Verdict(
        **dict(decided),
        verdict=ruling.verdict,
        may_proceed=ruling.verdict == "ALLOW" or ruling.error_allowed,
        error_allowed=ruling.error_allowed,
        advisory=state.request.input.as_of is not None,
        reason=state.objection or summary(ruling.verdict, results, unused),
        missing=state.tally.missing if state.tally else (),
        warnings=tuple(result.rule_id for result in results if warns(result)),
        results=results,
    )


def _consult(posed: PosedSubject, context: Context) -> Judgements:
    if not context.providers:
        return Judgements()
    from konkyo.pipeline.counsel import judge_norms

    return judge_norms(posed, context)
