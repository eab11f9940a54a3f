"""The one call in which an LLM judges a question's passages and words the answer, and code's checks on its reply."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from konkyo.answers.judgement import Flaw, Span, Worded
from konkyo.answers.judges.llm.faithfulness import Grounds, borrows, flaws_of, omissions_of
from konkyo.answers.judges.llm.prompt import Kind, Quote, Reply, Sentence, prompt_for
from konkyo.answers.judges.lookup import only_rows_at
from konkyo.answers.judges.quotation import MOST_CHARS, Range, quotation, sentences_of, text_at
from konkyo.answers.judges.spans import heading_of
from konkyo.base.model import Model
from konkyo.base.text import language_of
from konkyo.contract.entries import Passage
from konkyo.contract.model_calls import Called, Faulted
from konkyo.knowledge.search import in_full_context
from konkyo.language.copies import find, statements_at
from konkyo.language.question import Asked
from konkyo.sources.neighbours import number_of

if TYPE_CHECKING:
    from konkyo.models.llm.client import Llm

_MOST_SENTENCES = 12
_MOST_OPTIONS = 5
_OPTION_CHARS = 80
_CITATION = re.compile(r" ?\[\d{1,3}\]")


class Brief(NamedTuple):
    asked: Asked
    passages: Sequence[Passage]
    groups: Collection[str] = ()
    """The asker's, folded."""
    follows: bool = False
    """The questions before it are in other traces, and none of their words may be kept in this one."""


class CheckedReply(Model):
    """A reply whose quotations have been found in the passages, and whose sentences have been checked."""

    kind: Kind
    probability: float
    spans: tuple[Span, ...] = ()
    sentences: tuple[Worded, ...] = ()
    rivals: tuple[Span, ...] = ()
    options: tuple[str, ...] = ()


class Reading(Called):
    finding: CheckedReply | None = None


def read(llm: "Llm", brief: Brief, deadline: float) -> Reading:
    from konkyo.models.llm.client import shaped

    def checked(reply: Any) -> CheckedReply:
        return _finding(shaped(Reply)(reply), brief)

    finding, called = llm.generate(prompt_for(brief.asked, brief.passages, brief.groups), deadline, checked)
    return Reading(**dict(called), finding=finding)


def _finding(reply: Reply, brief: Brief) -> CheckedReply:
    if not 0 <= reply.probability <= 1:
        raise Faulted("invalid", "the reply's probability is not between 0 and 1")
    found = CheckedReply(kind=reply.finding, probability=reply.probability)
    if reply.finding == "not_stated":
        return found
    if reply.finding in ("depends", "vague"):
        return found.model_copy(update={"options": _options(reply.options, brief.passages)})
    sentences = reply.sentences
    cited = _Cited((quote for each in sentences for quote in each.quotes), brief)
    rivals = _Cited(reply.rivals if reply.finding == "conflict" else (), brief)
    if not cited.spans or len(sentences) > _MOST_SENTENCES or (reply.finding == "conflict" and not rivals.spans):
        raise Faulted("invalid", "the reply does not cite what its finding rests on")
    worded = tuple(_worded(each, sentences, cited, brief) for each in sentences if each.quotes)
    # The others would promise too much without the sentence that was to limit them.
    if any(flaw in ("negation", "limit", "condition") for each in worded for flaw in each.flaws):
        worded = tuple(each.model_copy(update={"flaws": ("incomplete",)}) if each.stands else each for each in worded)
    return found.model_copy(update={"spans": cited.spans, "sentences": worded, "rivals": rivals.spans})


class _Cited:
    """Some quotes, each at its place in a passage."""

    def __init__(self, quotes: Iterable[Quote], brief: Brief) -> None:
        self._passages = dict(enumerate(brief.passages, 1))
        self._ranges: dict[int, list[Range]] = defaultdict(list)
        for quote in quotes:
            self._ranges[quote.passage].append(self._place(quote))
        for tight in (False, True):
            self._spans = {
                at: _spans_at(brief.asked, self._passages[at], each, tight) for at, each in self._ranges.items()
            }
            if sum(span.end - span.start for span in self.spans) <= MOST_CHARS:
                break

    @property
    def spans(self) -> tuple[Span, ...]:
        """Sections come in the model's order, and the passages of one section in the document's."""
        cited = {at: (self._passages[at].entry_id, self._passages[at].headings) for at in self._spans}
        sections = list(cited.values())
        order = sorted(cited, key=lambda at: (sections.index(cited[at]), number_of(self._passages[at].id)))
        return tuple(span for at in order for span in self._spans[at])

    def id_of(self, number: int) -> str:
        return self._passages[number].id

    def grounds_of(self, sentence: Sentence) -> Grounds:
        claims, shown = [], []
        for quote in sentence.quotes:
            passage = self._passages[quote.passage]
            claims.append(text_at(passage.content, statements_at(passage.content, [self._place(quote)])).strip())
            shown.append(
                in_full_context(passage, "\n".join(each.text_in(passage) for each in self._spans[quote.passage]))
            )
        return Grounds("\n".join(dict.fromkeys(claims)), "\n".join(dict.fromkeys(shown)))

    def _place(self, quote: Quote) -> Range:
        passage = self._passages.get(quote.passage)
        if not (passage and (at := find(quote.words, passage.content))):
            raise Faulted("invalid", "the reply quotes words that are not in the passage")
        return at


def _spans_at(asked: Asked, passage: Passage, cited: Sequence[Range], tight: bool) -> tuple[Span, ...]:
    """The passage's own text, at enough length to stand alone. `tight`: prose is cut to the cited statements."""
    content, touched = passage.content, statements_at(passage.content, cited)
    picked = only_rows_at(passage, cited)
    ranges = picked.ranges or (quotation(content, {at: float(at in touched) for at in sentences_of(content)}),)
    if tight and "\n" not in content:
        ranges = ((touched[0][0], touched[-1][1]),)
    heading, cells = heading_of(asked, passage, text_at(content, ranges)), picked.rows
    return tuple(
        Span(
            id=passage.id,
            start=start,
            end=end,
            heading=heading,
            claim=touched[0],
            cells=cells[0] if len(cells) == 1 else (),
        )
        for start, end in ranges
        if content[start:end].strip()
    )


def _worded(sentence: Sentence, every: Sequence[Sentence], cited: _Cited, brief: Brief) -> Worded:
    asked, grounds = brief.asked, cited.grounds_of(sentence)
    numbers = dict.fromkeys(quote.passage for quote in sentence.quotes)
    found = Worded(text=_CITATION.sub("", " ".join(sentence.text.split())), cites=tuple(map(cited.id_of, numbers)))
    if not found.text:
        return found
    earlier, own = " ".join(each.in_context for each in asked.before), f"{asked.situation} {asked.text}"
    if brief.follows and borrows(found.text, earlier, f"{own} {grounds.shown}"):
        return Worded(text="", cites=found.cites, flaws=("earlier_turn",))
    flaws: set[Flaw] = set(flaws_of(found.text, sentence.sums, grounds, asked.standing_alone, f"{earlier} {own}"))
    # A rule may be in one sentence and its proviso in the next.
    together = [each.text for each in every if any(quote.passage in numbers for quote in each.quotes)]
    flaws.update(omissions_of(together, grounds.claim))
    translated = language_of(found.text) != language_of(grounds.claim)
    return found.model_copy(update={"flaws": tuple(sorted(flaws)), "translated": translated})


def _options(named: Iterable[str], passages: Sequence[Passage]) -> tuple[str, ...]:
    """Only in the documents' own words."""
    texts = [text for passage in passages for text in (*passage.headings, passage.content)]
    found = (
        next((text[slice(*at)] for text in texts if (at := find(words, text))), "")
        for words in list(named)[:_MOST_OPTIONS]
        if 0 < len(words.strip()) <= _OPTION_CHARS
    )
    options = tuple(dict.fromkeys(filter(None, found)))
    return options if len(options) > 1 else ()
