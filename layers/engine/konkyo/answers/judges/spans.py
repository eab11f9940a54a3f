"""From the best quotation to a response that stands alone: its heading, the rest of its list, what it depends on."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from konkyo.answers.judgement import Span
from konkyo.answers.judges.quotation import MOST_CHARS, text_at
from konkyo.answers.judges.ranking import Ranked
from konkyo.contract.entries import Passage
from konkyo.language.concepts import concepts_of
from konkyo.language.presence import COVERED, bag, presence
from konkyo.language.question import Asked
from konkyo.language.sentences import cited_paragraph, cites_earlier, without_number
from konkyo.sources.neighbours import beside, in_one_section, number_of

MOST_CHARS_OF_A_LIST = 3000


def spans_of(asked: Asked, passages: Mapping[str, Passage], ranked: Sequence[Ranked]) -> tuple[tuple[Span, ...], bool]:
    """Also whether they hold all that was asked for."""
    best = passages[ranked[0].id]
    own = quoted_spans(asked, best, ranked[0])
    if asked.whole and not ranked[0].cells and len(pieces := _around(best, passages, _same_list)) > 1:
        spans = tuple(_rest_of_list(pieces, own[0]))
        return (spans, True) if _length(spans) <= MOST_CHARS_OF_A_LIST else (own, False)
    found = {best.id: own} | {
        each.id: quoted_spans(asked, passages[each.id], each) for each in ranked if each.alongside
    }
    section = _around(best, passages, in_one_section)
    needed = section if asked.whole and not ranked[0].cells else _depended_on(best, own[0], section)
    entire = {each.id: (Span(id=each.id, start=0, end=len(each.content)),) for each in needed}
    # If there is no room for all, what the best depends on comes before what is merely near it.
    found = next((each for each in (found | entire, {best.id: own} | entire) if _fits(each.values())), found)
    heading = {"heading": own[0].heading}
    return tuple(span.model_copy(update=heading) for id in sorted(found, key=number_of) for span in found[id]), True


def _depended_on(best: Passage, quoted: Span, section: list[Passage]) -> list[Passage]:
    """The paragraph that it cites by number, or else the one before it."""
    earlier = section[: section.index(best)]
    if not cites_earlier(text := quoted.text_in(best)) or (quoted.start and text.isascii()):
        return []
    number = cited_paragraph(text)
    return earlier[number - 1 : number] if number else earlier[-1:]


def _length(spans: Iterable[Span]) -> int:
    return sum(span.end - span.start for span in spans)


def _fits(spans: Iterable[Iterable[Span]]) -> bool:
    return sum(map(_length, spans)) <= MOST_CHARS


def quoted_spans(asked: Asked, passage: Passage, found: Ranked) -> tuple[Span, ...]:
    heading = heading_of(asked, passage, text_at(passage.content, found.quoted))
    return tuple(
        Span(id=found.id, start=start, end=end, heading=heading, claim=found.sentence, cells=found.cells)
        for start, end in found.quoted
        if passage.content[start:end].strip()
    )


def heading_of(asked: Asked, passage: Passage, quotation: str) -> str:
    """The nearest heading, if it names something that neither the question nor the quotation does."""
    heading = "".join(passage.headings[-1:])
    said = bag(f"{asked.in_context}\n{quotation}")
    named = (each for each in concepts_of(without_number(heading)) if each.weight == 1)
    return heading if any(presence(each, said) < COVERED for each in named) else ""


def _around(
    best: Passage, passages: Mapping[str, Passage], belongs: Callable[[Passage, Passage], bool]
) -> list[Passage]:
    def run(step: int) -> Iterator[Passage]:
        at = best
        while (near := passages.get(beside(at.id, step) or "")) and belongs(near, best):
            yield (at := near)

    return [*reversed(list(run(-1))), best, *run(1)]


def _same_list(one: Passage, other: Passage) -> bool:
    """A long list is cut into passages that each repeat its lead-in."""
    leads = [each.content.partition("\n") for each in (one, other)]
    return one.headings == other.headings and all(rest for _, _, rest in leads) and leads[0][0] == leads[1][0]


def _rest_of_list(pieces: list[Passage], own: Span) -> Iterator[Span]:
    for number, piece in enumerate(pieces):
        start = piece.content.index("\n") + 1 if number else 0
        claim = own.claim if piece.id == own.id else None
        yield Span(id=piece.id, start=start, end=len(piece.content), heading=own.heading, claim=claim)
