"""Translating a question into an envelope, and answering an envelope."""

import re

from pydantic_core import from_json, to_json

from konkyo.audit.chain import Event
from konkyo.audit.checks import open_parts
from konkyo.base import clock
from konkyo.base.errors import BadInput
from konkyo.base.text import fold, language_of, tidy
from konkyo.contract.asking import MAX_QUESTION_CHARS, Answer, Question, check_length
from konkyo.contract.intents import RUN, TRANSLATE, TRANSLATION, Envelope, Errand, Utterance
from konkyo.language.concepts import MOST_CONCEPTS
from konkyo.language.question import Understood, goal_of, understand
from konkyo.service.core import Call, handles
from konkyo.service.submission import submit


@handles(TRANSLATE)
def translate(call: Call, given: Utterance) -> Envelope:
    version, record_id = call.engine.register("policy").version(), clock.new_id()
    policy = call.engine.policies.get(version)
    check_length(given.text)
    meant = understand(given.text, policy.glossary, policy.shipped.words)
    if not meant.questions[0].text:
        raise BadInput("text: it has no visible character")
    if rule := policy.forbidding(given.text):
        # Word for word: a rewording might no longer match the rule when it is run.
        envelope = Envelope(goal=given.text, refused_by=rule.id, record_id=record_id)
    else:
        keywords = dict.fromkeys(concept.word for asked in meant.questions for concept in asked.concepts)
        envelope = Envelope(goal=_goal(given.text, meant), keywords=list(keywords)[:MOST_CONCEPTS], record_id=record_id)
    written = to_json({"format": 1, "text": given.text, "policy": version, "envelope": envelope})
    call.engine.chain.append(Event(TRANSLATION, call.caller.name, {TRANSLATION: written}, id=record_id))
    return envelope


@handles(RUN)
def run(call: Call, errand: Errand) -> Answer:
    fields = {"text": _question_in(errand.envelope), "as_of": errand.as_of, "on_behalf_of": errand.on_behalf_of}
    question = Question.checked(fields, "The goal with its keywords")
    _record_adjustment(call, errand.envelope)
    return submit(call, question)


def _record_adjustment(call: Call, envelope: Envelope) -> None:
    """Erasing a run finds its translation by the goal, so a goal that the caller reworded needs a record too."""
    stored = call.engine.store.log.find(envelope.record_id) if envelope.record_id else None
    own = stored and stored.record.type == TRANSLATION and stored.payload and stored.payload.caller == call.caller.name
    if stored and own and from_json(open_parts(stored)[TRANSLATION])["envelope"]["goal"] != envelope.goal:
        written = to_json({"format": 1, "envelope": envelope})
        call.engine.chain.append(Event(TRANSLATION, call.caller.name, {TRANSLATION: written}))


def _goal(message: str, meant: Understood) -> str:
    """The message itself where the wish would not be read back as it, so that running gives what asking would."""
    goal = goal_of(meant.questions[0].text)
    faithful = len(goal) <= MAX_QUESTION_CHARS and understand(goal) == understand(message)
    return goal if faithful else " ".join(tidy(message).split())


def _question_in(envelope: Envelope) -> str:
    """As one text, so that the taboo rules, the search, the models and the record all see every keyword."""
    goal = fold(envelope.goal)
    more = [word for word in dict.fromkeys(envelope.keywords) if not _says(goal, fold(word))]
    if not more:
        return envelope.goal
    if language_of(envelope.goal) == "ja":
        return "、".join((*more, envelope.goal))
    return f"{envelope.goal} ({', '.join(more)})"


def _says(text: str, keyword: str) -> bool:
    """Whole words where the script has them: "department" does not say "art"."""
    return all(re.search(rf"(?<![a-z]){re.escape(word)}(?![a-z])", text) for word in keyword.split())
