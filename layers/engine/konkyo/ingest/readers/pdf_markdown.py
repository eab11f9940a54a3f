"""A PDF's paragraphs as Markdown, with the lines that each page comes to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from konkyo.ingest.passages.lines import could_be_heading
from konkyo.ingest.passages.numbering import division
from konkyo.ingest.readers import markup
from konkyo.ingest.readers.pdf_layout import Paragraph, cells_of, paragraphs
from konkyo.ingest.readers.pdf_lines import Page, Piece, joined


class _Written(NamedTuple):
    text: str
    """One line of the Markdown."""
    first_page: int
    last_page: int
    ends_block: bool = True


def to_markdown(pages: Sequence[Page]) -> tuple[str, tuple[tuple[int, int], ...]]:
    lines: list[str] = []
    spans: dict[int, tuple[int, int]] = {}
    for written in _written(list(paragraphs(pages))):
        lines.append(written.text)
        for page in range(written.first_page, written.last_page + 1):
            spans[page] = (spans[page][0] if page in spans else len(lines), len(lines))
        lines += [""] * written.ends_block
    ranges = [(1, 0)]
    for page in range(len(pages)):
        ranges.append(spans.get(page, (ranges[-1][1] + 1, ranges[-1][1])))
    return "\n".join(lines), tuple(ranges[1:])


def _written(found: list[Paragraph]) -> Iterator[_Written]:
    sizes: Counter[float] = Counter()
    for paragraph in found:
        sizes[paragraph.lines[0].size] += len(paragraph.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    # A size that only the cover uses says nothing of a heading's rank.
    used = Counter(paragraph.lines[0].size for paragraph in found if paragraph.first_page or not found[-1].last_page)
    ranked = [size for size, count in used.items() if size > 1.08 * body and count > 1]
    at = 0
    while at < len(found):
        if (rows := _table(found, at)) and (len(rows) > 1 or rows[0][0].lines[0].spans):
            yield from _table_lines(rows)
            at += sum(map(len, rows))
            continue
        paragraph, at = found[at], at + 1
        line, text = paragraph.lines[0], paragraph.text
        shown = markup.escape(text)
        is_large = line.size > 1.08 * body
        if could_be_heading(text) and (line.bold or is_large) and not text.startswith("•"):
            if number := markup.SECTION_NUMBER.match(text):
                shown = markup.heading(text, markup.section_level(number[0]))
            elif is_large and not division(text):
                is_title = at == 1 and line.size == max(sizes) and line.size not in ranked
                shown = markup.heading(text, 1 if is_title else 2 + sum(size > line.size for size in ranked))
            else:
                shown = markup.bold(text)
        yield _Written(shown, paragraph.first_page, paragraph.last_page)


def _table(found: Sequence[Paragraph], start: int) -> list[list[Paragraph]]:
    """The rows of a table that starts here, each with the lines that its cells wrap onto."""
    rows: list[list[Paragraph]] = []
    for at in range(start, len(found)):
        line = found[at].lines[0]
        if not rows:
            if cells_of(line) < 2:
                break
            rows.append([found[at]])
            continue
        if line.spans or found[start].lines[0].spans:
            if sum(line.spans) != sum(found[start].lines[0].spans):
                break
            rows.append([found[at]])
            continue
        above, columns = rows[-1][-1].lines[-1], found[start].lines[0].pieces
        step = (line.top - above.top) / line.size
        within = all(_width(piece, columns) == 1 for each in found[at].lines for piece in each.pieces)
        in_first = _column(line.pieces[0], columns) == 0
        if len(line.pieces) > 1 and in_first and (step < 5 or found[at].first_page > rows[-1][-1].last_page):
            rows.append([found[at]])
        elif within and not in_first and abs(step) < 5 and found[at].first_page == rows[-1][-1].last_page:
            rows[-1].append(found[at])
        else:
            break
    return rows


def _table_lines(rows: list[list[Paragraph]]) -> Iterator[_Written]:
    top = rows[0][0].lines[0]
    columns = max((row[0].lines[0].pieces for row in rows), key=len)
    for index, row in enumerate(rows):
        if index and row[0].lines[0].text == top.text:
            continue  # The header, again on the next page.
        is_header = top.bold and not index
        text = markup.table_row(markup.Cell(words, is_header, 1, span) for words, span in _cells(row, columns))
        yield _Written("<table>" * (not index) + text, row[0].first_page, row[-1].last_page, ends_block=False)
    yield _Written("</table>", rows[-1][-1].last_page, rows[-1][-1].last_page)


def _cells(row: list[Paragraph], columns: Sequence[Piece]) -> list[tuple[str, int]]:
    """Each cell's text, and how many columns it covers."""
    if (first := row[0].lines[0]).spans:
        return [(piece.text, span) for piece, span in zip(first.pieces, first.spans, strict=True)]
    cells: list[list[str]] = [[] for _ in columns]
    for piece in (piece for paragraph in row for line in paragraph.lines for piece in line.pieces):
        cells[_column(piece, columns)].append(piece.text)
    return [(joined(texts) if texts else "", 1) for texts in cells]


def _column(piece: Piece, columns: Sequence[Piece]) -> int:
    overlaps = [min(piece.right, column.right) - max(piece.left, column.left) for column in columns]
    return overlaps.index(max(overlaps))


def _width(piece: Piece, columns: Sequence[Piece]) -> int:
    return max(1, sum(piece.left < column.right and column.left < piece.right for column in columns))
