"""Flat blocks to sections, each with its heading path."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from konkyo.ingest.passages.blocks import Block
from konkyo.ingest.passages.nesting import nest
from konkyo.ingest.passages.numbering import ARTICLE, division, has_figure
from konkyo.ingest.passages.titles import promote_titles
from konkyo.ingest.tables import fold_header

_LONGEST_HEADING = 300
CONTENTS = {"目次", "もくじ", "contents", "tableofcontents", "toc"}
_FIRST_ARTICLE = ("第1条", "第１条", "第一条")
_PAGE_OR_RANGE = re.compile(r"[（(]第.{0,60}[）)]$|(?<![.…・‥\s])(?:[.…・‥]{2,}+|…|\s)[.…・‥\s]*+\d++$")


class Section(NamedTuple):
    headings: tuple[str, ...]
    article: str
    """Such as 第38条, if the section is one or lies in one."""
    stated: str
    """Its heading, if that states a figure, as "Premium plan ($20 a month)" does, and so must be quotable."""
    blocks: list[Block]
    is_commentary: bool = False
    """It comments on its article, so its numbered paragraphs are no 項."""


class Outline(NamedTuple):
    title: str
    """The heading that the whole document stands under, if there is one."""
    sections: list[Section]


def outline(blocks: list[Block], *, plain: bool) -> Outline:
    for heading in blocks:
        if len(heading.text) > _LONGEST_HEADING:
            heading.level = 0
    blocks = _without_contents(blocks)
    promote_titles(blocks, plain=plain)
    commentaries = _sort_out_repeats(blocks)
    sections: list[Section] = []
    path: list[Block] = []
    body: list[Block] = []
    for block in (*blocks, None):
        if block and not block.level:
            body.append(block)
            continue
        kept = _ancestors(path, block) if block else 0
        if body:
            is_commentary = any(heading.first in commentaries for heading in path)
            sections.append(_section(path, body)._replace(is_commentary=is_commentary))
        elif kept < len(path):
            # A heading with nothing under it may be all that there is to say: "Closed on Mondays".
            sections.append(_section(path[:-1], [Block(path[-1].text, path[-1].first, path[-1].last)]))
        path, body = [*path[:kept], block] if block else [], []
    titled = blocks and blocks[0].level == 1 and sum(block.level == 1 for block in blocks) == 1
    return Outline(blocks[0].text if titled else "", sections)


def _sort_out_repeats(blocks: list[Block]) -> set[int]:
    """Makes plain text of articles that are quoted from elsewhere, and gives the lines of headings of commentary.

    Both repeat an article's number: a quotation bare and in another chapter, a commentary as 【第3条 目的】.
    """
    commentaries = set()
    chapters: dict[str, int] = {}
    chapter = 0
    for block in blocks:
        if not (block.level and (part := division(block.text))):
            continue
        if part.rank < ARTICLE:
            chapter = block.first
            if part.label.endswith("則"):
                chapters.clear()
        elif block.text.startswith("【"):
            commentaries |= {block.first} if part.label in chapters else set()
        elif part.label in _FIRST_ARTICLE:
            chapters = {part.label: chapter}
        elif chapters.setdefault(part.label, chapter) != chapter and block.text == part.label and "条" in part.label:
            block.level = 0
    return commentaries


def _section(path: Sequence[Block], body: list[Block]) -> Section:
    parts = [part for heading in path if (part := division(heading.text))]
    articles = [part.label for part in parts if part.rank >= ARTICLE][-1:]
    # Supplementary provisions count their articles from 1 again.
    article = "".join([part.label for part in parts if part.label.endswith("則")] + articles) if articles else ""
    stated = path[-1].text if path and has_figure(path[-1].text) else ""
    return Section(tuple(heading.text for heading in path), article, stated, nest(body, in_article=bool(article)))


def _ancestors(path: Sequence[Block], heading: Block) -> int:
    """How many headings of the path the new one stands under. 章 holds 条, however the two are marked up."""
    rank = _rank(heading)
    for index, above in enumerate(path):
        if rank and _rank(above):
            if _rank(above) >= rank and (above.level >= heading.level or _rank(above) == rank):
                return index
        elif above.level >= heading.level:
            return index
    return len(path)


def _rank(heading: Block) -> int:
    return part.rank if (part := division(heading.text)) else 0


def _without_contents(blocks: list[Block]) -> list[Block]:
    """Drops a 目次 heading, and the lines after it for as long as each comes again later."""
    start = next((at for at, block in enumerate(blocks) if len(block.text) < 30 and _key(block.text) in CONTENTS), None)
    if start is None:
        return blocks
    later = Counter(_key(line) for block in blocks[start + 1 :] for line in block.text.split("\n"))
    listed: set[str] = set()
    end = start + 1
    while end < len(blocks):
        keys = {_key(line) for line in blocks[end].text.split("\n")}
        if keys & listed or any(later[key] < 2 for key in keys) or 0 < blocks[end].level <= blocks[start].level <= 6:
            break
        listed |= keys
        end += 1
    # "Contents" above anything else is an ordinary heading.
    if not listed and end < len(blocks) and not blocks[end].level:
        return blocks
    return blocks[:start] + blocks[end:]


def _key(text: str) -> str:
    return fold_header(_PAGE_OR_RANGE.sub("", text[:_LONGEST_HEADING])).lstrip("0123456789")
