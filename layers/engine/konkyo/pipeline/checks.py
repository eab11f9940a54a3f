"""What each stage does for a rule check."""

from itertools import compress, islice
from typing import cast

from konkyo.audit.totals import OBSERVATION, Claims, Earlier
from konkyo.contract.decisions import Decided, Genealogy
from konkyo.contract.evaluating import Booking, RuleResult, Subject, Verdict, WithheldResult
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import Selection, State, need
from konkyo.rules.judging import Judgements, Posed, PosedSubject, find, validate
from konkyo.rules.reasons import as_told, forbidden, results_of, summary, warns
from konkyo.rules.subjects import ReadSubject
from konkyo.rules.values import EXPLAINING_STEPS, clash, facts_of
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

    read = read_subject(state, context)
    state.findings = find(read.scope, read.facts(), judge)


def check(state: State, context: Context) -> None:
    """S8."""
    read = read_subject(state, context)
    state.validated = validate(read.scope, read.facts(), need(state.findings))


def merge(state: State, context: Context) -> None:
    """S9."""
    read, found = read_subject(state, context), need(state.validated).marks
    state.tally = tally(read.scope, read.facts(EXPLAINING_STEPS), found, read.unnamed, repeated=bool(read.repeats))


def decide(state: State) -> None:
    """S10."""
    if state.refusal:
        state.ruling = Ruling(verdict="DENY")
    elif state.objection:
        state.ruling = Ruling(verdict="NEEDS_CONFIRMATION")
    else:
        state.ruling = rule_on(need(state.tally), scope_is_known=not need(state.selection).unused_scope)


def genealogy(state: State, context: Context) -> Genealogy:
    """S11, once the subject has met the rules."""
    tally, read = need(state.tally), read_subject(state, context)
    decisive = () if need(state.selection).unused_scope and tally.verdict == "ALLOW" else tally.decisive
    rules = compress(read.scope.rules, map(decisive.__contains__, need(state.validated).marks))
    drawn = tuple(islice(rules, RULES_DRAWN))
    return read.scope.graphs.draw(need(state.ruling).verdict, drawn, read.facts(), state.request.reader)


def verdict(decided: Decided, state: State, context: Context) -> Verdict:
    """S12."""
    ruling, unnamed, earlier = need(state.ruling), {}, None
    results: list[RuleResult | WithheldResult] = []
    if refusal := state.refusal:
        results = [forbidden(refusal.rule_id, refusal.description)]
    elif state.validated:
        read = read_subject(state, context)
        found = results_of(read.scope, read.facts(EXPLAINING_STEPS), state.validated, context.worded)
        results = as_told(found, read.scope, state.request.reader)
        unnamed, earlier = read.unnamed, read.earlier
    told, missing = (
        [each for each in results if isinstance(each, RuleResult)],
        state.tally.missing if state.tally else (),
    )
    if len(told) < len(results):
        missing = tuple(fact for fact in missing if any(fact in each.missing for each in told))
    unused = state.selection.unused_scope if state.selection else ()
    may_proceed = ruling.verdict == "ALLOW" or ruling.error_allowed
    booking = earlier and Booking(
        counted=may_proceed and earlier.books and bool(earlier.totals),
        replaces=earlier.replaces if earlier.books else None,
        repeats=earlier.repeats,
    )
    return Verdict(
        **dict(decided),
        verdict=ruling.verdict,
        may_proceed=may_proceed,
        error_allowed=ruling.error_allowed,
        advisory=state.request.input.as_of is not None or bool(earlier and earlier.totals and not earlier.books),
        reason=state.objection
        or summary(ruling.verdict, results, unused, unnamed, earlier.repeats if earlier else None),
        missing=missing,
        warnings=tuple(result.rule_id for result in told if warns(result)),
        results=results,
        unnamed=unnamed,
        booking=booking,
    )


def read_subject(state: State, context: Context) -> ReadSubject:
    """From S7 on."""

    def look(claims: Claims) -> Earlier:
        return context.observer.observe(OBSERVATION, None, Earlier, lambda: context.earlier_claims(claims))

    if context.read_subject is None:
        facts = facts_of(cast(Subject, state.request.input).data, need(state.received).day)
        context.read_subject = ReadSubject(context.in_scope, facts, look, need(state.frozen).versions.evaluator)
    return context.read_subject


def _consult(posed: PosedSubject, context: Context) -> Judgements:
    if not context.providers:
        return Judgements()
    from konkyo.rules import norms

    return norms.judge(posed, context.engine.reasoner, context.deadline)
