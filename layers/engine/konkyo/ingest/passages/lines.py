"""Lines of text to blocks: finds the structure that is typed rather than marked up, and undoes hard wrapping."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby, pairwise

from konkyo.ingest.passages.blocks import Block, Line, Marker
from konkyo.ingest.passages.numbering import ARTICLE, division, has_figure, typed_marker
from konkyo.language.sentences import ends_sentence, is_proviso

LONGEST_HEADING = 80
_TYPED_LEVEL = 10
MINOR_LEVEL = 20
# CommonMark wants an ASCII space after the #, and many authors do not. #general and #1 are not headings.
_HASHES = re.compile(r"(#{2,6}|#(?![a-z\d]))\s*([^#\s].*)")
_DECORATED = re.compile(r"【[^】]+】|[■◆▼].+")
_CAPTION = re.compile(r"\s*[（(【][^（()）。]{1,40}[）)】]")
_LABELLED = re.compile(r"\s*[^\s:：、。,.][^:：、。,.]{0,30}(?:: |：)")
_RULE = re.compile(r"\s*([-=_*─━＝])\1{2,}\s*")


def text_blocks(text: str) -> list[Block]:
    lines = [Line(line.rstrip(), number) for number, line in enumerate(re.split("\r\n?|\n", text), 1)]
    reader = LineReader(plain=True)
    for gap, run in groupby(lines, lambda line: not line.text or _RULE.fullmatch(line.text) is not None):
        if not gap:
            reader.paragraph(list(run))
    return reader.blocks


class LineReader:
    """Gathers a document's blocks."""

    def __init__(self, *, plain: bool = False) -> None:
        self.blocks: list[Block] = []
        self._plain = plain
        self._counts: dict[str, int] = {}
        self._subheadings: dict[str, int] | None = None
        """In an article: the rank of each style in which its bold lines are numbered."""

    def heading(self, text: str, level: int, number: int) -> None:
        self._counts.clear()
        part = division(text)
        if level < MINOR_LEVEL:
            self._subheadings = {} if part and part.rank == ARTICLE else None
        if part and part.rank == ARTICLE and self.blocks:
            # Statutes put （目的） on the line above 第1条.
            above = self.blocks[-1]
            if not above.marker and _CAPTION.fullmatch(above.text) and not division(above.text):
                text += self.blocks.pop().text
        if text:
            self.blocks.append(Block(text, number, number, level=level))

    def paragraph(self, lines: Sequence[Line], depth: int = 0, item: Marker | None = None) -> None:
        """Adds lines that have no blank one between them. `item` is given if they open a list item of the markup."""
        run: list[Line] = []
        marker = item

        def close() -> None:
            if run:
                outside = marker is not None and marker is item
                self.blocks.append(Block(_unwrap(run), run[0].number, run[-1].number, depth - outside, marker=marker))
                run.clear()

        for index, line in enumerate(lines):
            text = line.text.strip()
            if item and not index:
                run.append(line)
            elif heading := self._typed_heading(line, depth, run):
                close()
                title, level, body = heading
                self.heading(title, level, line.number)
                marker = self._marker(body, None)
                run += [line._replace(text=body)] if body else []
            elif typed := self._marker(line.text, run[-1] if run and not marker else None):
                close()
                marker = typed
                run.append(line)
            else:
                captions = (
                    _CAPTION.fullmatch(text) and index + 1 < len(lines) and division(lines[index + 1].text.strip())
                )
                if captions or not run or self._starts_paragraph(run, line, marker):
                    close()
                    marker = None
                run.append(line)
        close()

    def _typed_heading(self, line: Line, depth: int, run: Sequence[Line]) -> tuple[str, int, str] | None:
        above = run[-1].text if run else self.blocks[-1].text if self.blocks and not self.blocks[-1].level else ""
        mid_sentence = bool(run) and not ends_sentence(above)
        if heading := _numbered_heading(line, mid_sentence, _CAPTION.fullmatch(above) is not None):
            return heading
        # A bold line is no heading in a list, where a colon announces it, or where it states a fact.
        text = line.text.strip()
        if depth or above.endswith((":", "：")) or not (line.bold or _DECORATED.fullmatch(text)):
            return None
        if self._subheadings is not None and could_be_heading(text) and (marker := typed_marker(text, {})):
            return text, MINOR_LEVEL + self._subheadings.setdefault(marker.style, len(self._subheadings)), ""
        is_fact = has_figure(text) or is_proviso(text) or text.endswith(("!", "！"))
        return (text, MINOR_LEVEL, "") if could_be_heading(text) and not is_fact else None

    def _marker(self, text: str, above: Line | None) -> Marker | None:
        marker = typed_marker(text, self._counts)
        if marker and marker.number:
            in_turn = marker.number in (1, self._counts.get(marker.style, 1) + 1)
            if above and not in_turn and not ends_sentence(above.text):
                return None
            self._counts[marker.style] = marker.number
        return marker

    def _starts_paragraph(self, run: Sequence[Line], line: Line, marker: Marker | None) -> bool:
        text = line.text.strip()
        if not marker and line.text.startswith("　") and ends_sentence(run[-1].text):
            return True
        if marker and marker.number and is_proviso(text) and not ends_sentence(run[-1].text):
            return True
        # Plain text is often written a paragraph a line, with no blank line between.
        if not self._plain or len(run) > 1:
            return False
        above = run[0].text.strip()
        if ends_sentence(above):
            return not marker
        return (not marker or marker.number > 0) and _stops_short(above, text)


def could_be_heading(text: str) -> bool:
    return len(text) <= LONGEST_HEADING and "。" not in text and not text.endswith((".", ",", "、", ":", "："))


def _numbered_heading(line: Line, mid_sentence: bool, captioned: bool) -> tuple[str, int, str] | None:
    """The heading that a line opens with hashes or a number, its level, and the text after it."""
    text = line.text.strip()
    short = could_be_heading(text)
    if short and (hashes := _HASHES.fullmatch(text)):
        return hashes[2].rstrip("# "), len(hashes[1]), ""
    if part := division(text):
        level = _TYPED_LEVEL + part.rank
        caption = _CAPTION.match(text, part.end)
        if caption and part.rank == ARTICLE and not typed_marker(caption[0], {}):
            return text[: caption.end()], level, text[caption.end() :].strip()
        rest = text[part.end :].strip()
        is_body = captioned or (_is_prose(rest) and not (line.bold and short))
        if part.rank == ARTICLE and not text[0].isascii() and is_body:
            return text[: part.end], level, rest
        if short and not (mid_sentence and text[0].isascii()):
            return text, level, ""
    return None


def _is_prose(text: str) -> bool:
    return len(text) > 30 or re.search("^この|。|[はを]、|[^ぁ-ん又]は", text) is not None


def _unwrap(lines: Sequence[Line]) -> str:
    return lines[0].text.strip() + "".join(_joint(above, line) + line.text.strip() for above, line in pairwise(lines))


def _stops_short(before: str, after: str) -> bool:
    """A line that was wrapped is about as long as the next. One much shorter was ended on purpose."""
    return 2 * len(before) < len(after) and not re.search("[、，,。.ぁ-ん]$", before) and not after[0].islower()


def _joint(above: Line, line: Line) -> str:
    before, after = above.text.strip(), line.text.strip()
    if above.broken or _stops_short(before, after) or (before[-1].isdigit() and after[0].isdigit()):
        return "\n"
    if _LABELLED.match(after) and (_LABELLED.match(before) or ends_sentence(before)):
        return "\n"
    return "" if any(unicodedata.east_asian_width(char) in "WFH" for char in (before[-1], after[0])) else " "
