"""From the best quotation to a response that stands alone: its heading, the rest of its list, what it depends on."""

from collections.abc import Iterator, Mapping

from konkyo.answers.judgement import Span
from konkyo.answers.judges.quotation import Range
from konkyo.contract.entries import Passage
from konkyo.language.concepts import concepts_of
from konkyo.language.presence import COVERED, bag, presence
from konkyo.language.question import Asked
from konkyo.language.sentences import cites_earlier, without_number
from konkyo.sources.neighbours import beside

MOST_CHARS = 850
MOST_CHARS_OF_A_LIST = 3000


def spans_of(
    asked: Asked, passages: Mapping[str, Passage], id: str, quoted: Range, sentence: Range
) -> tuple[tuple[Span, ...], bool]:
    """Also whether they hold all that was asked for."""
    best, (start, end) = passages[id], quoted
    heading = heading_of(asked, best, best.content[start:end])
    own = Span(id=id, start=start, end=end, heading=heading, claim=sentence)
    if asked.whole and (pieces := _list_around(best, passages)):
        spans = tuple(_rest_of_list(pieces, own))
        if sum(span.end - span.start for span in spans) <= MOST_CHARS_OF_A_LIST:
            return spans, True
        return (own,), False
    earlier = passages.get(beside(id, -1) or "")
    depends = earlier and earlier.headings == best.headings and cites_earlier(best.content[start:end]) and not start
    if earlier and depends and len(earlier.content) + end + len(heading) <= MOST_CHARS:
        return (Span(id=earlier.id, start=0, end=len(earlier.content), heading=heading), own), True
    return (own,), True


def heading_of(asked: Asked, passage: Passage, quotation: str) -> str:
    """The nearest heading, if it names something that neither the question nor the quotation does."""
    heading = "".join(passage.headings[-1:])
    said = bag(f"{asked.in_context}\n{quotation}")
    named = (each for each in concepts_of(without_number(heading)) if each.weight == 1)
    return heading if any(presence(each, said) < COVERED for each in named) else ""


def _list_around(best: Passage, passages: Mapping[str, Passage]) -> list[Passage]:
    """A long list is cut into passages that each repeat its lead-in, or are each nothing but items."""

    def run(step: int) -> Iterator[Passage]:
        at = best
        while (near := passages.get(beside(at.id, step) or "")) and _same_list(near, best):
            yield (at := near)

    pieces = [*reversed(list(run(-1))), best, *run(1)]
    return pieces if len(pieces) > 1 else []


def _same_list(one: Passage, other: Passage) -> bool:
    leads = [each.content.partition("\n") for each in (one, other)]
    return one.headings == other.headings and all(rest for _, _, rest in leads) and leads[0][0] == leads[1][0]


def _rest_of_list(pieces: list[Passage], own: Span) -> Iterator[Span]:
    for number, piece in enumerate(pieces):
        start = piece.content.index("\n") + 1 if number else 0
        claim = own.claim if piece.id == own.id else None
        yield Span(id=piece.id, start=start, end=len(piece.content), heading=own.heading, claim=claim)
