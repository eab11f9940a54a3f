"""A section's blocks to trees: items under their lead-in, provisos with what they limit."""

from collections.abc import Sequence
from itertools import groupby

from konkyo.ingest.passages.blocks import Block
from konkyo.ingest.passages.lines import LONGEST_HEADING
from konkyo.ingest.tables.limits import MAX_NESTING
from konkyo.language.sentences import announces, ends_sentence, is_proviso


def nest(blocks: Sequence[Block], *, in_article: bool) -> list[Block]:
    roots: list[Block] = []
    path: list[Block] = []
    for block in blocks:
        del path[min(_item_parents(path, block) if block.marker else _parents(path, block), MAX_NESTING) :]
        siblings = path[-1].children if path else roots
        if siblings and is_proviso(block.text.lstrip("0123456789０１２３４５６７８９.．・")):
            siblings[-1].provisos.append(block)
        else:
            siblings.append(block)
        path.append(block)
    trees: list[Block] = []
    # Each 項 of an article stands alone. Any other list with no lead-in has its heading for one.
    for listed, run in groupby(roots, lambda root: bool(root.marker) and not (in_article and _is_provision(root))):
        items = list(run)
        trees += [Block("", items[0].first, items[0].first, children=items)] if listed and len(items) > 1 else items
    return trees


def _is_provision(item: Block) -> bool:
    return bool(item.children) or ends_sentence(item.text) or "。" in item.text


def _item_parents(path: Sequence[Block], item: Block) -> int:
    """How many blocks of the open path a list item stands under."""
    assert item.marker
    style, number, prefix = item.marker
    for index in reversed(range(len(path))):
        if (other := path[index].marker) and other.style == style:
            # A typed ３ follows ２ even where Markdown took it for more of the bullet above.
            typed_next = not prefix and number == other.number + 1
            if typed_next or (path[index].depth == item.depth and (prefix or number != 1 or other.number == 1)):
                return index
    count = _enclosing(path, item)
    above = path[count - 1] if count and path[count - 1].depth == item.depth else None
    if number > 1 and not (prefix and above and count == len(path) and announces(above.text[-20:])):
        # A list that starts past 1 goes on from an unnumbered first 項, or from before an interruption.
        return 0 if style == "digit " else sum(block.depth < item.depth for block in path[:count])
    if number and above and above.marker and not above.marker.number:
        return count - 1
    return count


def _parents(path: Sequence[Block], block: Block) -> int:
    """How many blocks of the open path a paragraph or table stands under."""
    count = _enclosing(path, block)
    if count and count == len(path) and (above := path[-1]).depth == block.depth:
        numbered = not above.marker or above.marker.number > 0
        if block.table and (numbered or announces(above.text)):
            return count
        if numbered and _introduces(above, block) and not is_proviso(block.text):
            return count
    if block.table and count < len(path) and count and path[count - 1].depth == block.depth and path[count].table:
        return count
    return sum(above.depth < block.depth for above in path[:count])


def _enclosing(path: Sequence[Block], block: Block) -> int:
    return next((index for index, above in enumerate(path) if above.depth > block.depth or above.table), len(path))


def _introduces(above: Block, block: Block) -> bool:
    """Whether a line says nothing without the paragraph after it: a label, a question, or words ending in a colon."""
    if above.text.endswith((":", "：")):
        return True
    if block.text[:1].islower() and not ends_sentence(above.text):
        return True
    if len(above.text) > LONGEST_HEADING or is_proviso(above.text) or above.text.startswith("[^"):
        return False
    if above.text.endswith(("?", "？")) or above.text.startswith(("Q.", "Q:", "Q：", "Ｑ")):
        return True
    if ends_sentence(above.text):
        return announces(above.text)
    return not above.marker or above.marker.number == 1 or ends_sentence(block.text)
