"""S12: word the response, verified against its evidence; or give the reasons and the missing facts."""

from konkyo.contract.asking import Answer, Evidence
from konkyo.contract.decisions import Decided
from konkyo.contract.evaluating import Subject
from konkyo.pipeline import checks, documents, outside
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.pipeline.table import STAGES

REFUSALS = {
    "en": "This question cannot be answered here. It falls under the rule {}.",
    "ja": "この質問にはお答えできません。禁止ルール {} に該当します。",
}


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
        text, evidence = _wording(state, context)
        state.reply = Answer(
            **dict(decided),
            decision=need(state.decision),
            generated_response=text,
            evidence=evidence,
            tool_calls=outside.tool_calls(state, context),
            verbatim=bool(state.taken and state.taken.verbatim),
        )
        if state.review and not state.taken:
            state.reply = state.review.worded(state.reply)


def _wording(state: State, context: Context) -> tuple[str, list[Evidence]]:
    intent = need(state.intent)
    if rule := state.refusal:
        name = f"{rule.rule_id} ({rule.description})" if rule.description else rule.rule_id
        return REFUSALS[intent.language].format(name), []
    if state.objection:
        return state.objection, []
    offer = state.taken or documents.quoted(state, context)
    return offer.text, list(offer.evidence)
