"""S12: the response. It is the candidates' text as it stands, led by any checked sentences of an LLM's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from urllib.parse import urlsplit

from konkyo.answers.decide import kind_of
from konkyo.answers.judgement import ASIDES, Judgement, Note, Span
from konkyo.answers.sentences import say
from konkyo.base.errors import KonkyoError
from konkyo.base.text import Language
from konkyo.language.question import Asked
from konkyo.language.sentences import MAX_CHARS
from konkyo.policy.confidence import Policy
from konkyo.sources.candidate import Candidate

_ABOVE_AN_ANSWER = ("failed", "documents")
_ONLY_WITH_AN_ANSWER = (
    "only for",
    "in part",
    "unticked",
    "partly",
    "ocr",
    "before_first_load",
    "starts_later",
    "unconfirmed",
    "today's text",
)


def warnings(judgements: Iterable[Judgement], language: Language) -> tuple[str, ...]:
    """That an LLM was asked to no purpose. Nothing else in a reply would show it."""
    found = (
        say("llm failed", language, model=review.model, detail=review.fault.detail)
        if review.fault
        else say("llm unqualified", language, model=review.model)
        for review in (each.review for each in judgements)
        if review and (review.fault or not review.qualified)
    )
    return tuple(dict.fromkeys(found))


def _is_worded(judgement: Judgement) -> bool:
    return any(each.stands for each in judgement.sentences) and not (judgement.verbatim or judgement.conflicts)


class Wording:
    def __init__(self, candidates: Mapping[str, Candidate], cited: Sequence[str], policy: Policy) -> None:
        self._candidates, self._policy = candidates, policy
        self._numbers = {id: number for number, id in enumerate(cited, 1)}

    def response(self, questions: Sequence[Asked], judgements: Sequence[Judgement]) -> str:
        """Numbers in brackets are those of the evidence."""
        if len(questions) == 1:
            return self._part(judgements[0], questions[0].language, numbered=False)
        parts = (
            self._part(each, asked.language, numbered=True) for asked, each in zip(questions, judgements, strict=True)
        )
        return "\n\n".join(f"{asked.text}\n{part}" for asked, part in zip(questions, parts, strict=True))

    def quotation(self, judgements: Sequence[Judgement]) -> str | None:
        """If any of the response is in an LLM's words: all the verbatim text behind it."""
        answers = [each for each in judgements if kind_of(each, self._policy) in ("assert", "hedge")]
        if not any(map(_is_worded, answers)):
            return None
        return "\n\n".join(self._quoted((*each.spans, *each.conflicts)) for each in answers)

    def _part(self, judgement: Judgement, language: Language, *, numbered: bool) -> str:
        def said(notes: Iterable[Note]) -> list[str]:
            return [say(note.name, language, **note.parts) for note in notes]

        kind, notes = kind_of(judgement, self._policy), judgement.notes
        if kind not in ("assert", "hedge"):
            reasons = said(note for note in notes if note.name not in (*ASIDES, *_ONLY_WITH_AN_ANSWER))
            asides = said(note for note in notes if note.name in ASIDES and kind == "defer")
            return "\n".join((*(reasons or [say("vague" if kind == "ask" else "defer", language)]), *asides))
        above = said(note for note in notes if note.name in _ABOVE_AN_ANSWER)
        below = said(note for note in notes if note.name not in (*_ABOVE_AN_ANSWER, *ASIDES))
        return "\n".join((*above, *self._answer(judgement, language, numbered), *below))

    def _answer(self, judgement: Judgement, language: Language, numbered: bool) -> Iterator[str]:
        ours = judgement.spans
        rival = min((span.id for span in judgement.conflicts), key=self._numbers.__getitem__, default=None)
        theirs = [span for span in judgement.conflicts if span.id == rival]
        origin = self._candidates[ours[0].id].origin
        if origin == "web":
            sites = (urlsplit(self._candidates[span.id].passage.source_uri).hostname or "" for span in (*ours, *theirs))
            yield say("web", language, site=", ".join(dict.fromkeys(sites)))
        if _is_worded(judgement):
            yield from self._worded(judgement, language)
        elif not theirs:
            yield self._numbered(ours) if numbered else self._quoted(ours)
        elif origin == "tool":
            yield from (self._quoted(ours), say("documents", language), self._quoted(theirs))
        else:
            sides = [self._numbered(ours), self._numbered(theirs)]
            if sum(map(len, sides)) > MAX_CHARS and not judgement.verbatim:
                sides = [
                    self._numbered(list(dict.fromkeys(span.narrowed() for span in side))) for side in (ours, theirs)
                ]
            yield from (say("disagree", language), *sides)

    def _worded(self, judgement: Judgement, language: Language) -> Iterator[str]:
        """A sentence that failed its checks gives way to its quotation. The other quotations stand beneath."""
        waiting = {id: list(spans) for id, spans in groupby(judgement.spans, key=lambda span: span.id)}
        for each in judgement.sentences:
            if each.stands:
                yield f"{each.text} " + "".join(f"[{self._numbers[id]}]" for id in each.cites)
            else:
                yield from [self._numbered(waiting.pop(id)) for id in list(waiting) if id in each.cites]
        if any(each.stands and each.translated for each in judgement.sentences):
            yield say("translated", language)
        yield from (f"\n{self._numbered(spans)}" for spans in waiting.values())

    def _numbered(self, spans: Sequence[Span]) -> str:
        return f"[{min(self._numbers[span.id] for span in spans)}] {self._quoted(spans)}"

    def _quoted(self, spans: Sequence[Span]) -> str:
        return "\n\n".join(
            "\n".join(filter(None, (heading, *map(self._verified, under))))
            for heading, under in groupby(spans, key=lambda span: span.heading)
        )

    def _verified(self, span: Span) -> str:
        passage = self._candidates[span.id].passage
        text = span.text_in(passage)
        if not (
            text and 0 <= span.start < span.end <= len(passage.content) and span.heading in ("", *passage.headings)
        ):
            raise KonkyoError("The response could not be verified against its evidence.")
        return text
