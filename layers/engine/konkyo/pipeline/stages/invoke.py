"""S7: search for candidates, and call a tool if one fits; or evaluate each rule by its kind."""

from konkyo.answers.gather import gather
from konkyo.answers.llm.widening import widened
from konkyo.contract.evaluating import Subject
from konkyo.pipeline import outside
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.rules.judging import Case, Judgements, Posed, find


def run(state: State, context: Context) -> None:
    if isinstance(given := state.request.input, Subject):
        state.findings = find(context.in_scope, context.facts(), lambda rules: _judge(given, rules, context))
    else:
        state.gathered = gather(need(state.intent), need(state.plan), context.sources)
        if "intent" in context.providers and not state.borrowed:
            from konkyo.pipeline.counsel import suggest_keywords

            state.suggested = suggest_keywords(state, context)
        if state.suggested:
            state.gathered = widened(
                state.gathered, state.suggested, need(state.intent), need(state.plan), context.sources
            )
        outside.consult(state, context)


def _judge(subject: Subject, rules: list[Posed], context: Context) -> Judgements:
    case = Case(kind=subject.kind, data=subject.data, rules=rules)
    return context.observer.observe("judge", case, Judgements, lambda: _consult(case, context))


def _consult(case: Case, context: Context) -> Judgements:
    if not context.providers:
        return Judgements()
    from konkyo.pipeline.counsel import judge_norms

    return judge_norms(case, context)
