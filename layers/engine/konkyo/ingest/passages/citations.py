"""Where a passage stands, in the words a reader would use to look it up."""

from konkyo.contract.entries import Entry
from konkyo.ingest.passages.blocks import Block
from konkyo.ingest.passages.outline import Section
from konkyo.ingest.passages.packing import Piece


def cite(section: Section, piece: Piece, entry: Entry) -> str:
    """Such as "第38条第2項, lines 310-311"."""
    has_clauses = "条" in section.article and not section.is_commentary
    clause = section.article + _clause(section, piece) if has_clauses else section.article
    heading = "" if clause or not section.headings else section.headings[-1]
    return ", ".join(filter(None, (clause, entry.locate(piece.first, piece.last, heading))))


def _clause(section: Section, piece: Piece) -> str:
    root, *inner = piece.path
    if not root.text:
        return ""
    paragraph = _number(root)
    if not paragraph:
        # The first 項 goes unnumbered, and is only called 第1項 if there is a second.
        opening, *others = section.blocks[:2]
        paragraph = int(opening.first == root.first and any(_number(other) == 2 for other in others))
    elif root.marker and root.marker.style.startswith(("kanji", "digit()", "bracketed")):
        return f"第{paragraph}号"
    last = _number(root.provisos[-1]) if root.provisos and root.provisos[-1].first <= piece.last else 0
    clause = f"第{paragraph}項" if paragraph else ""
    if last > paragraph > 0:
        return f"{clause}〜第{last}項"
    return clause + (f"第{item}号" if inner and (item := _number(inner[0])) else "")


def _number(block: Block) -> int:
    return block.marker.number if block.marker else 0
