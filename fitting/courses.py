"""Lessons on whole sets of documents, whose near misses are what Konkyo's own search and reranker find."""

import random
from collections.abc import Iterable, Iterator

from fitting.labelled import Base, Labelled, bases_in
from fitting.lesson_files import FOLDER, Lesson
from fitting.remembering import RememberingModels
from fitting.trials import DAY, questions_of
from konkyo.answers.judges.quotation import is_quoted_whole, sentences_of
from konkyo.base.text import Language, language_of
from konkyo.contract.entries import Passage
from konkyo.knowledge.search import in_context
from konkyo.language.terms import terms
from konkyo.models.settings import ModelSettings
from konkyo.policy.shipped import Effort
from konkyo.sources.searching import gather

_RERANKED = 3


def course_lessons(models: Language) -> Iterator[Lesson]:
    """English models are for English questions to English passages. The Japanese ones take all the rest."""
    for course in bases_in(FOLDER, RememberingModels(ModelSettings())):
        for label in course.labels:
            if (course.name.endswith("_en") and language_of(label.text) == "en") == (models == "en"):
                yield from lesson_of(course, label, models)


def lesson_of(course: Base, label: Labelled, models: Language) -> Iterator[Lesson]:
    """None for a message that is taken as several questions, as the label does not say which it is for."""
    asked, *others = questions_of(label)
    if others:
        return
    question = asked.in_context
    pool = gather("knowledge", 0, asked, course.sources, DAY, Effort())
    found = [each.passage for each in (*pool.candidates, *pool.across)]

    def holding(passages: Iterable[Passage]) -> Iterator[str]:
        for passage in passages:
            yield from (_around(passage, quote) for quote in label.quotes if quote in passage.content)

    wrong = [_nearest_part(each, question) for each in found if not any(holding([each]))][:_RERANKED]
    logits = dict(zip(wrong, course.models.rerank(models, question, wrong), strict=True))
    answers = list(holding(found)) or list(holding(course.passages.values()))
    yield Lesson(question, answers, sorted(logits, key=logits.__getitem__, reverse=True))


def _nearest_part(passage: Passage, question: str) -> str:
    asked = set(terms(question))
    sentences = (passage.content[slice(*at)].strip() for at in sentences_of(passage.content))
    return _around(passage, max(sentences, key=lambda text: len(asked.intersection(terms(text))), default=""))


def _around(passage: Passage, sentence: str) -> str:
    """A quotation is a sentence of a long passage, often with some of its neighbours. It is the same at every run."""
    content = passage.content
    if is_quoted_whole(content):
        return in_context(passage)
    ranges, chance = sentences_of(content), random.Random(sentence)
    place = next(place for place, (_, end) in enumerate(ranges) if end > content.index(sentence))
    kept = ranges[max(place - chance.choice((0, 0, 1, 2)), 0) : place + chance.choice((1, 1, 2, 3))]
    return in_context(passage, content[kept[0][0] : kept[-1][1]].strip())
