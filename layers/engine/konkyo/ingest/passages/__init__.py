"""Entries to passages.

`markdown` and `lines` read a document as a flat run of blocks, `outline` gives each block its headings and its
parent, and `packing` cuts the resulting trees to size.
"""

from konkyo.contract.entries import Entry, Passage
from konkyo.ingest.passages.citations import cite
from konkyo.ingest.passages.front_matter import with_front_matter, without_front_matter
from konkyo.ingest.passages.lines import text_blocks
from konkyo.ingest.passages.outline import Outline, outline
from konkyo.ingest.passages.packing import cut
from konkyo.language.sentences import MAX_CHARS

__all__ = ["MAX_CHARS", "outline_of", "split"]


def split(entry: Entry) -> list[Passage]:
    """The entry's passages in reading order, none longer than MAX_CHARS.

    Raises BadInput only for Markdown that `read_file` refuses too.
    """
    entry = with_front_matter(entry)
    sections = outline_of(entry).sections
    whole = entry.content.strip()
    found: list[tuple[str, tuple[str, ...], str]] = []
    if entry.place and entry.format == "text" and len(whole) <= MAX_CHARS and not any(s.article for s in sections):
        # Whoever wrote the row has already said what belongs together.
        found = [(whole, (), entry.place)] if whole else []
    else:
        for section in sections:
            for index, block in enumerate(section.blocks):
                pieces = cut(block, "" if index else section.stated)
                found += [(piece.text, section.headings, cite(section, piece, entry)) for piece in pieces]
    return [
        Passage(
            id=entry.id if len(found) == 1 else f"{entry.id}#{number}",
            entry_id=entry.id,
            content=content,
            headings=tuple(dict.fromkeys(filter(None, (entry.title, *headings)))),
            source_uri=entry.source_uri,
            position=position,
            valid_from=entry.valid_from,
            valid_until=entry.valid_until,
            audience=entry.audience,
            applies_to=entry.applies_to,
        )
        for number, (content, headings, position) in enumerate(found, 1)
    ]


def outline_of(entry: Entry) -> Outline:
    if entry.format == "text":
        return outline(text_blocks(entry.content), plain=True)
    from konkyo.ingest.passages.markdown import markdown_blocks

    return outline(markdown_blocks(without_front_matter(entry.content)), plain=False)
