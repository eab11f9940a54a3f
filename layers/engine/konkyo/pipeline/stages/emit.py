"""S12: word the response, verified against its evidence; or give the reasons and the missing facts."""

from typing import cast

from konkyo.answers.citations import citations
from konkyo.answers.decide import kind_of
from konkyo.answers.sentences import say
from konkyo.answers.wording import Wording, warnings
from konkyo.contract.asking import Answer, Question
from konkyo.contract.decisions import Decided
from konkyo.contract.evaluating import Subject
from konkyo.contract.fields import in_language
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.errands import Trip
from konkyo.pipeline.state import State, need
from konkyo.pipeline.table import STAGES


def run(state: State, context: Context) -> None:
    frozen = need(state.frozen)
    decided = Decided(
        trace_id=state.request.trace_id,
        time=need(state.received).time,
        input_hash=frozen.input_hash,
        versions=frozen.versions,
        # The reply is released only if it passes the last two stages too.
        stage_path=[step.stage for step in state.steps] + [stage.id for stage in STAGES[-2:]],
        genealogy=need(state.genealogy),
    )
    if isinstance(state.request.input, Subject):
        state.reply = checks.verdict(decided, state, context)
    else:
        state.reply = _answer(decided, state, context)


def _answer(decided: Decided, state: State, context: Context) -> Answer:
    questions, merged, candidates = need(state.questions), state.merged or (), state.candidates
    cited = citations(merged, context.confidence)
    wording = Wording(candidates, [each.id for each in cited], context.confidence)
    if rule := state.refusal:
        name = f"{rule.rule_id} ({rule.description})" if rule.description else rule.rule_id
        text = "\n".join(filter(None, (say("refuse", questions[0].language, rule=name), rule.advice)))
    else:
        text = state.objection or wording.response(questions, merged)
    follows = questions[0].before and questions[0].standing_alone != questions[0].text
    return Answer(
        **dict(decided),
        decision=need(state.decision),
        generated_response=text + _contact(state, context),
        quotation=wording.quotation(merged),
        warnings=warnings((each.judgement for each in state.judged or ()), questions[0].language),
        understood=tuple(asked.text for asked in questions),
        follows=cast(Question, state.request.input).previous_trace_id if follows else None,
        evidence=[candidates[each.id].as_evidence(each.score) for each in cited],
        tool_calls=[call for pool in state.pools or () for call in Trip(pool, state, context).calls()],
        verbatim=any(each.verbatim and kind_of(each, context.confidence) in ("assert", "hedge") for each in merged),
    )


def _contact(state: State, context: Context) -> str:
    """A last line, where there is no answer and the config names someone to turn to."""
    contacts, language = context.policy.contacts, need(state.questions)[0].language
    named = {"defer": contacts.defer, "refuse": contacts.refuse}.get(need(state.decision).decision_type, "")
    contact = in_language(named, language)
    return f"\n{say('contact', language, contact=contact)}" if contact else ""
