"""A PDF's paragraphs and tables as Markdown, with the lines that each page comes to."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from konkyo.ingest.passages.lines import could_be_heading
from konkyo.ingest.passages.numbering import CHAPTER, division, typed_marker
from konkyo.ingest.readers import markup
from konkyo.ingest.readers.pdf.footnotes import KEY
from konkyo.ingest.readers.pdf.paragraphs import Paragraph, paragraphs
from konkyo.ingest.readers.pdf.parts import LARGE, RAISED, Page, Table, closes

_LOWEST = 6


class _Written(NamedTuple):
    text: str
    """One line of the Markdown."""
    first_page: int
    last_page: int
    ends_block: bool = True


def to_markdown(
    pages: Sequence[Page], footnotes: Sequence[str], body: float
) -> tuple[str, tuple[tuple[int, int], ...]]:
    lines: list[str] = []
    spans: dict[int, tuple[int, int]] = {}
    for written in _written(list(paragraphs(pages)), body):
        lines.append(written.text)
        for page in range(written.first_page, written.last_page + 1):
            spans[page] = (spans[page][0] if page in spans else len(lines), len(lines))
        lines += [""] * written.ends_block
    lines += [f"[^{index + 1}]: {markup.escape(note)}\n" for index, note in enumerate(footnotes)]
    ranges = [(1, 0)]
    for each in pages:
        ranges.append(spans.get(each.number, (ranges[-1][1] + 1, ranges[-1][1])))
    return RAISED.sub(_mark, "\n".join(lines)), tuple(ranges[1:])


def _mark(found: re.Match[str]) -> str:
    label = found[1]
    if label.startswith(KEY):
        return f"[^{int(label.removeprefix(KEY)) + 1}]"
    return f"^{label}" if re.match(r"[\da-z+−-]", label) else label


def _written(found: list[Paragraph | tuple[Table, int]], body: float) -> Iterator[_Written]:
    texts = [part for part in found if isinstance(part, Paragraph)]
    # A size that only the cover uses says nothing of a heading's rank.
    used = Counter(part.lines[0].size for part in texts if part.first_page > 1 or texts[-1].last_page == 1)
    ranked = [size for size, count in used.items() if size > LARGE * body and count > 1]
    largest = max((part.lines[0].size for part in texts), default=0)
    has_cover = sum(len(part.text) for part in texts if part.first_page == 1) < 500 and any(
        part.last_page > 2 for part in texts
    )
    for _, group in groupby(found, type):
        parts = list(group)
        yield from _tables([part for part in parts if not isinstance(part, Paragraph)])
        for part, below in pairwise([*parts, None]):
            if isinstance(part, Paragraph):
                size = part.lines[0].size
                level = 2 + sum(other > size for other in ranked)
                if size not in ranked and part.first_page == 1:
                    level = 1 if part is found[0] and size == largest else _LOWEST if has_cover else level
                text = _paragraph(part, body, level)
                goes_on = isinstance(below, Paragraph) and _labels(part, below)
                yield _Written(text + "  " * goes_on, part.first_page, part.last_page, ends_block=not goes_on)


def _labels(item: Paragraph, below: Paragraph) -> bool:
    """Whether an item of a list is only the label of the text that is indented under it."""
    first, line = item.lines[0], below.lines[0]
    is_plain = not (first.bold or line.bold or typed_marker(line.text, {}) or division(line.text))
    is_under = line.box.left > first.box.left + first.size / 2 and (line.size, line.edge) == (first.size, first.edge)
    return is_plain and is_under and typed_marker(first.text, {}) is not None and not closes(item.text)


def _paragraph(paragraph: Paragraph, body: float, level: int) -> str:
    """`level` is its rank if it is a heading by its size."""
    line, text = paragraph.lines[0], paragraph.text
    is_large = line.size > LARGE * body
    if not could_be_heading(RAISED.sub("", text)) or not (line.bold or is_large) or text.startswith("•"):
        return markup.escape(text)
    if part := division(text):
        # No heading of the preface stands over a chapter.
        return markup.heading(text, 2) if part.rank <= CHAPTER and is_large else markup.bold(text)
    if (number := markup.SECTION_NUMBER.match(text)) and text[0].isascii():
        return markup.heading(text, markup.section_level(number[0]))
    if is_large:
        return markup.heading(text, level)
    return markup.bold(text)


def _tables(tables: Sequence[tuple[Table, int]]) -> Iterator[_Written]:
    """Tables with no text between them. One that goes on from the page before keeps that one's header."""
    first: Table | None = None
    last_page = 0
    for table, page in tables:
        rows = table.rows
        if first and page > last_page and table.columns == first.columns:
            repeated = next(
                (at for at, (a, b) in enumerate(zip(rows, first.rows, strict=False)) if _words(a) != _words(b)), 0
            )
            if repeated or not any(cell.header for cell in rows[0]):
                rows = rows[repeated:]
            else:
                first = None
        else:
            first = None
        if not first:
            if last_page:
                yield _Written("</table>", last_page, last_page)
            yield _Written("<table>", page, page, ends_block=False)
            first = table
        yield from (_Written(markup.table_row(row), page, page, ends_block=False) for row in rows)
        last_page = page
    if last_page:
        yield _Written("</table>", last_page, last_page)


def _words(row: Sequence[markup.Cell]) -> list[str]:
    return [cell.text for cell in row]
