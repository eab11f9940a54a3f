"""S4: stop at a forbidden topic."""

from konkyo.base.text import language_of
from konkyo.contract.evaluating import Subject
from konkyo.contract.fields import in_language
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import Refusal, State, need
from konkyo.rules.values import texts_in


def run(state: State, context: Context) -> None:
    if isinstance(given := state.request.input, Subject):
        texts = ["\n".join(texts_in([given.kind, given.data]))]
    else:
        # A follow-up can complete a forbidden question that neither turn spells out.
        texts = [given.text, *(asked.standing_alone for asked in need(state.questions) if asked.before)]
    for text in dict.fromkeys(texts):
        if rule := context.policy.forbidding(text):
            language = state.questions[0].language if state.questions else language_of(text)
            description, advice = in_language(rule.description, language), in_language(rule.advice, language)
            state.refusal = Refusal(rule_id=rule.id, description=description, advice=advice)
            return
