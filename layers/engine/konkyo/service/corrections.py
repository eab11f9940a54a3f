"""Correcting verdicts, and what is learnt from that."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from konkyo.base.errors import BadInput, Forbidden, Gone
from konkyo.contract import corrections as contract
from konkyo.contract.evaluating import Subject, Verdict
from konkyo.contract.impact import Proposal
from konkyo.contract.metrics import RULE_METRICS, Metrics, MetricsQuery
from konkyo.contract.rules import RuleChange
from konkyo.pipeline.recording import Recording
from konkyo.rules import corrections
from konkyo.rules.examples import failures
from konkyo.rules.metrics import measure
from konkyo.rules.proposing import Override, suggest
from konkyo.service.core import Call, handles

CORRECTIONS_READ = 2000
MAX_PROPOSALS = 10
CHANGES_LISTED = 20


@handles(contract.CORRECT_VERDICT)
def correct(call: Call, given: contract.NewCorrection) -> contract.Correction:
    store = call.engine.store
    reply = Recording.find(store.log, given.trace_id, _only(call)).exchange().reply
    if not isinstance(reply, Verdict):
        raise BadInput(f"Trace {given.trace_id} holds no verdict to correct.")
    at_fault = {given.rule_id} | {each.rule_id for each in reply.results if each.verdict == reply.verdict}
    if call.caller.may("edit") and not call.hidden_rules.isdisjoint(at_fault):
        raise Forbidden("This verdict rests on a rule that is for others. Only an editor in its audience overrides it.")
    return corrections.correct(store, call.engine.chain, given, reply, call.caller)


@handles(contract.LIST_CORRECTIONS)
def list_corrections(call: Call, query: contract.CorrectionQuery) -> contract.CorrectionPage:
    store = call.engine.store
    if query.trace_id:
        Recording.find(store.log, query.trace_id, _only(call))
        every = corrections.of_trace(store, query.trace_id)
        found: Iterable[contract.Correction] = filter(
            lambda each: not query.before or each.correction_id < query.before, every
        )
    else:
        found = corrections.recent(store, _only(call), query.before)
    page = list(islice(as_told(call, found), query.limit + 1))
    more = len(page) > query.limit
    return contract.CorrectionPage(corrections=page[: query.limit], next=page[-2].correction_id if more else None)


@handles(contract.PROPOSE_RULES)
def propose(call: Call, query: contract.ProposalQuery) -> contract.Proposals:
    from konkyo.replay.impact import assess

    engine, today = call.engine, call.engine.today()
    revisions = (each for history in call.ledger().rules.values() for each in history)
    in_force = {each.rule.id: each.rule for each in revisions if each.in_force(today)}
    index = call.rule_index()
    found = suggest(_overrides(call), index, in_force, today, query.at_least)
    proposals = []
    for each in sorted(found, key=lambda each: -len(each.trace_ids))[:MAX_PROPOSALS]:
        rule = each.compiled.rule
        impact = assess(engine, Proposal(rules=RuleChange(rules=[rule])), call.caller, call.progress)
        proposals.append(
            contract.ProposedRule(
                rule=rule,
                is_new=each.is_new,
                condition=each.condition,
                trace_ids=each.trace_ids,
                failing_examples=list(failures(each.compiled, today)),
                impact=impact.model_copy(update={"changes": impact.changes[:CHANGES_LISTED]}),
            )
        )
    return contract.Proposals(proposals=proposals)


@handles(RULE_METRICS)
def metrics(call: Call, query: MetricsQuery) -> Metrics:
    return measure(call.engine.store, query, call.engine.today(), call.progress)


def _overrides(call: Call) -> list[Override]:
    newest: dict[str, contract.Correction] = {}
    for each in islice(corrections.recent(call.engine.store), CORRECTIONS_READ):
        if each.overrides and call.hidden_rules.isdisjoint(each.rule_ids):
            newest.setdefault(each.trace_id, each)
    overrides = []
    for trace_id, each in newest.items():
        with suppress(Gone):
            given = Recording.find(call.engine.store.log, trace_id).exchange().input
            if isinstance(given, Subject) and each.verdict != each.original:
                overrides.append(Override(trace_id, given, each.verdict, each.rule_ids))
    return overrides


def as_told(call: Call, found: Iterable[contract.Correction]) -> Iterator[contract.Correction]:
    """A reason may quote its rule. So of corrections to a rule for others, only an override's verdict is told."""
    for each in found:
        if each.by == call.caller.name or call.hidden_rules.isdisjoint(each.rule_ids):
            yield each
        elif each.overrides:
            yield each.model_copy(update={"reason": ""})


def _only(call: Call) -> str | None:
    """Rule owners work on everyone's verdicts. Other callers reach only their own."""
    return None if call.caller.may("edit") else call.sees_only
