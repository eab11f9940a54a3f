"""S3: what a question asks."""

import re
from typing import Literal

from konkyo.answers.concepts import concepts_of
from konkyo.answers.follow_up import resolve
from konkyo.answers.quantities import Wants, wants_of
from konkyo.base.model import Model
from konkyo.base.text import Language, language_of, tidy
from konkyo.contract.policy import Glossary
from konkyo.knowledge.search import Concept

_WISH = re.compile(r"^I want to know:? |(?:を|について|が)知りたい(?:です)?[。.]?$")


class Turn(Model):
    """What a follow-up needs to know of the question before it."""

    question: str
    decision: str
    missing: str | None = None


class Intent(Model):
    goal: str
    keywords: tuple[str, ...]
    task_type: Literal["qa"] = "qa"
    language: Language
    question: str
    """The question as it is searched for: tidied, and complete even if it was a follow-up."""
    concepts: tuple[Concept, ...]
    wants: Wants
    stressed: tuple[str, ...] = ()
    """The words that a follow-up added. An answer that lacks them answers the previous question."""


def translate(text: str, previous: Turn | None = None, glossary: Glossary = ()) -> Intent:
    question = " ".join(tidy(text).split())
    # A goal is accepted in place of the question that it came from.
    question = _WISH.sub(lambda wish: "" if wish[0].isascii() else "は?", question)
    said = {
        concept.word for concept in concepts_of(question, glossary) if concept.weight == 1 or concept.word.isdigit()
    }
    resolved = resolve(question, previous.question, asked_back=previous.decision == "ask") if previous else None
    question = resolved or question
    language = language_of(question)
    concepts = concepts_of(question, glossary)
    return Intent(
        goal=_goal(question, language),
        keywords=tuple(concept.word for concept in concepts),
        language=language,
        question=question,
        concepts=concepts,
        wants=wants_of(question),
        stressed=tuple(concept.word for concept in concepts if resolved and concept.word in said),
    )


def _goal(question: str, language: Language) -> str:
    if language == "en":
        return f"I want to know: {question}"
    return re.sub(r"(?:は|って|を教えて(?:ください)?)?[?。\s]*$", "", question, count=1) + "を知りたい"
