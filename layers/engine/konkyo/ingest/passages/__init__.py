"""Entries to passages.

`markdown` and `lines` read a document as a flat run of blocks, `outline` gives each block its headings and its
parent, and `packing` cuts the resulting trees to size.
"""

import re
from collections.abc import Iterator

from konkyo.contract.entries import Caveat, Cells, Entry, Passage
from konkyo.ingest.passages.blocks import Block
from konkyo.ingest.passages.citations import cite
from konkyo.ingest.passages.front_matter import with_front_matter, without_front_matter
from konkyo.ingest.passages.grids import labelled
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
    found: list[tuple[str, tuple[str, ...], str, tuple[Caveat, ...]]] = []
    if entry.place and entry.format == "text" and len(whole) <= MAX_CHARS and not any(s.article for s in sections):
        # Whoever wrote the row has already said what belongs together.
        found = [(whole, (), entry.place, ())] if whole else []
    else:
        for section in sections:
            for index, block in enumerate(section.blocks):
                # What a piece repeats of its lead-in or header may be on an earlier page.
                found += [
                    (piece.text, section.headings, cite(section, piece, entry), entry.caveats(block.first, piece.last))
                    for piece in cut(block, "" if index else section.stated)
                ]
    # A title that was taken from a heading may have been stored with the marks of its struck words.
    title = re.sub("~~.*?~~", "", entry.title).strip() if entry.format == "markdown" else entry.title
    rows = {row.text: row.cells for section in sections for block in section.blocks for row in _rows(block)}
    return [
        Passage(
            id=entry.id if len(found) == 1 else f"{entry.id}#{number}",
            entry_id=entry.id,
            content=content,
            headings=tuple(dict.fromkeys(filter(None, (*entry.headings, title, *headings)))),
            source_uri=entry.source_uri,
            position=position,
            valid_from=entry.valid_from,
            valid_until=entry.valid_until,
            cells=_own_cells(entry, content)
            or tuple(filter(None, (rows.get(line.strip()) for line in content.split("\n")))),
            caveats=caveats,
            audience=entry.audience,
            applies_to=entry.applies_to,
        )
        for number, (content, headings, position, caveats) in enumerate(found, 1)
    ]


def _rows(block: Block) -> Iterator[Block]:
    if block.cells:
        yield block
    for part in (*block.children, *block.provisos):
        yield from _rows(part)


def _own_cells(entry: Entry, content: str) -> tuple[Cells, ...]:
    """Those that the passage shows: a long row is cut, and an exported one may have been edited."""
    lines = f"\n{content}\n"
    shown = tuple(
        cell for cell in entry.cells if f"\n{labelled(*cell)}\n" in lines or lines.startswith(f"\n{cell[1]}\n")
    )
    return (shown,) if shown else ()


def outline_of(entry: Entry) -> Outline:
    if entry.format == "text":
        return outline(text_blocks(entry.content), plain=True)
    from konkyo.ingest.passages.markdown import markdown_blocks

    return outline(markdown_blocks(without_front_matter(entry.content)), plain=False)
