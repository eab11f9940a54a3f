"""Notes at the foot of a page or at the end, paired with the raised marks that refer to them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from konkyo.ingest.readers.pdf.parts import RAISED, Line, Page, closes, joined, raised

_LABEL = re.compile(r"(\x02[^\x02\x03]*\x03|[※注*]?\d{1,3}(?![\d,%]|\.\d)|[*∗†‡§※]{1,3}|[a-z]\b|[ivx]{1,4}\b)[.)）]? ?")
_MARK = re.compile(rf"(?<![\d ck]m){RAISED.pattern}")
"""The 2 of 30 m² refers to no note."""
_SMALL = 0.95
KEY = "#"
"""Starts the raised mark that names a note by its number in the whole document."""


@dataclass
class _Note:
    size: float
    texts: list[str] = field(default_factory=list)


def take_footnotes(pages: Sequence[Page], body: float) -> list[str]:
    """Their texts. Each mark that refers to one becomes KEY and its index. `body` is the size of the text."""
    notes: list[_Note] = []
    waiting: dict[str, list[Page]] = {}
    keys: dict[int, dict[str, int]] = {page.number: {} for page in pages}
    for page in pages:
        for text in page.texts():
            for name in (name for mark in _MARK.finditer(text, 1) for name in _labels(mark[1])):
                waiting.setdefault(name, []).append(page)
        taken: list[Line] = []
        for above, line in zip([None, *page.flow], page.flow, strict=False):
            if not isinstance(line, Line):
                continue
            in_notes = bool(taken) and above is taken[-1]
            label = _LABEL.match(line.text)
            referring = waiting.get(name := _labels(label[1])[0], []) if label else []
            is_set_apart = line.size < _SMALL * body or in_notes or (line.ruled and page in referring)
            if label and referring and _opens_note(name, line, page, is_set_apart=is_set_apart):
                for earlier in [page] if page in referring else referring:
                    keys[earlier.number][name] = len(notes)
                del waiting[name]
                notes.append(_Note(line.size, [line.text[label.end() :]]))
            elif (
                notes
                and abs(line.size - notes[-1].size) < 0.3
                and _goes_on(notes[-1], line, taken if in_notes else [], body)
            ):
                notes[-1].texts.append(line.text)
            else:
                continue
            taken.append(line)
        page.drop(taken, is_read=True)
    for page in pages:
        if keys[page.number]:
            _rename_marks(page, keys[page.number])
    return [joined(note.texts) for note in notes]


def _labels(mark: str) -> list[str]:
    return unicodedata.normalize("NFKC", mark).replace("∗", "*").strip("\x02\x03()").split(",")


def _opens_note(name: str, line: Line, page: Page, *, is_set_apart: bool) -> bool:
    """A number that opens a line could be a list's, so it must be raised, or stand apart at the foot."""
    if RAISED.match(line.text) or not name[-1:].isalnum():
        return True
    below = (other for other in page.lines if other.box.top > line.box.top and other.edge == line.edge)
    return (is_set_apart or name[0] in "ivx") and all(other.size < line.size + 0.5 for other in below)


def _goes_on(note: _Note, line: Line, taken: Sequence[Line], body: float) -> bool:
    """Whether the line is more of the note: just under it, or under the rule at the foot of the next page."""
    is_open = not closes(note.texts[-1])
    if not taken:
        return is_open and line.ruled and line.size < _SMALL * body
    return 0 < line.box.y - taken[-1].box.y < 1.9 * line.size and (is_open or line.size < _SMALL * body)


def _rename_marks(page: Page, keys: dict[str, int]) -> None:
    def renamed(mark: re.Match[str]) -> str:
        labels = _labels(mark[1])
        return "".join(raised(f"{KEY}{keys[label]}") for label in labels) if keys.keys() >= set(labels) else mark[0]

    page.rewrite(lambda text: _MARK.sub(renamed, text))
