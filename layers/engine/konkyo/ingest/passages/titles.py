"""Headings that nothing marks but their shortness and their place."""

from konkyo.ingest.passages.blocks import Block
from konkyo.ingest.passages.lines import MINOR_LEVEL, could_be_heading
from konkyo.ingest.passages.numbering import division, has_figure
from konkyo.language.sentences import ends_sentence, is_proviso


def promote_titles(blocks: list[Block], *, plain: bool) -> None:
    """Makes headings of an opening line and of lines such as "2. Scope". `plain` text has no other way to have any."""
    # In a regulation, a short numbered line is a 項 or 号.
    if not any(block.level and division(block.text) for block in blocks):
        for above, block, below in zip([None, *blocks], blocks, blocks[1:], strict=False):
            if _is_label(block) and (plain or block.marker) and _heads(above, block, below):
                block.level = MINOR_LEVEL + (2 if block.marker and block.marker.style.endswith("1.1") else 1)
                block.text, block.marker = (block.marker.prefix if block.marker else "") + block.text, None
    if len(blocks) > 1 and blocks[1].level and not any(block.level == 1 for block in blocks):
        first = blocks[0]
        if not first.marker and (first.level >= MINOR_LEVEL or _is_label(first)):
            first.level = 1


def _is_label(block: Block) -> bool:
    text = block.text
    if block.level or block.table or block.depth or "\n" in text or not could_be_heading(text):
        return False
    return len(text.split()) <= 8 and not (has_figure(text) or is_proviso(text) or ends_sentence(text))


def _heads(above: Block | None, block: Block, below: Block) -> bool:
    # After anything unfinished but a title, it is the end of a list or what a colon announced.
    if above and not above.level and not ends_sentence(above.text) and (above.marker or not _is_label(above)):
        return False
    if block.marker and (
        not block.marker.number or (above and above.marker and above.marker.style == block.marker.style)
    ):
        return False
    if below.marker:
        return below.marker.style.endswith("1.1") and not (block.marker and block.marker.style == below.marker.style)
    return not below.level and not below.depth and ends_sentence(below.text) and not is_proviso(below.text)
