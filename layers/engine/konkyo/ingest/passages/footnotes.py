"""Footnotes go after the sentence that refers to them, worded as a proviso so that they stay with it."""

import re
import unicodedata
from collections.abc import Callable, Mapping

from konkyo.base.errors import TooLarge
from konkyo.base.text import language_of
from konkyo.ingest.passages.blocks import Block
from konkyo.ingest.passages.grids import row_text
from konkyo.ingest.tables.limits import MAX_DOCUMENT_CHARS
from konkyo.language.sentences import statements

_REFERENCE = re.compile(r"\[\^[^\]\[\s]{1,50}\]")
_DEFINITION = re.compile(rf"^ {{0,3}}({_REFERENCE.pattern}):(.*)")
_TYPED = re.compile(r"[（(](?:※|注|[*＊]) ?\d\d?[）)]|(?:※|注)\d\d?(?!\d)")


def without_definitions(text: str, unmark: Callable[[str], str]) -> tuple[str, dict[str, str]]:
    """Markdown with blank lines in the place of the footnotes that it refers to, and their text by reference."""
    if "[^" not in text:
        return text, {}
    lines = text.split("\n")
    referred = {reference for line in lines for reference in _REFERENCE.findall(_DEFINITION.sub(r"\2", line))}
    notes: dict[str, list[str]] = {}
    note: list[str] | None = None
    for at, line in enumerate(lines):
        if found := _DEFINITION.match(line):
            note = notes.setdefault(found[1], []) if found[1] in referred else None
        elif note and line[:1].strip() and (not note[-1] or line.startswith(("#", "|", "<"))):
            note = None
        if note is not None:
            note.append(unmark(found[2] if found else line))
            lines[at] = ""
    return "\n".join(lines), {reference: " ".join(filter(None, note)) for reference, note in notes.items()}


def with_footnotes(blocks: list[Block], notes: Mapping[str, str]) -> list[Block]:
    """`notes` are those of the markup. A typed one, such as ※1, is moved if a heading parts it from its mark."""
    placer = _Placer()
    kept: list[Block] = []
    marked: dict[str, list[tuple[Block, int]]] = {}
    section = 0
    for block in blocks:
        section += bool(block.level)
        if (typed := _TYPED.match(block.text)) and not block.level:
            referring = marked.pop(mark_of(typed[0]), [])
            if referring and referring[0][1] < section:
                note = {mark_of(typed[0]): block.text[typed.end() :].lstrip(" 　:：)）")}
                for part, _ in referring:
                    placer.place(part, _TYPED, note)
                if referring[-1][1] < section:
                    continue
        kept.append(block)
        if block.level and (references := [each for each in _REFERENCE.findall(block.text) if each in notes]):
            block.text = _REFERENCE.sub(lambda found: found[0] * (found[0] not in notes), block.text).strip()
            kept.append(Block("".join(references), block.first, block.last))
        for part in () if kept[-1].level else (kept[-1], *block.children):
            if notes:
                placer.place(part, _REFERENCE, notes)
            for mark in {mark_of(found[0]) for found in _TYPED.finditer(part.text) if found.start()}:
                marked.setdefault(mark, []).append((part, section))
    return kept


def typed_marks(text: str) -> list[str]:
    """Such as ※1, in the form that all ways to type one share."""
    return [mark_of(mark) for mark in _TYPED.findall(text)]


def mark_of(text: str) -> str:
    return text if text.startswith("[") else re.sub("[() ]", "", unicodedata.normalize("NFKC", text))


class _Placer:
    def __init__(self) -> None:
        self._room = MAX_DOCUMENT_CHARS

    def place(self, block: Block, pattern: re.Pattern[str], notes: Mapping[str, str]) -> None:
        def noted(text: str, header: str = "") -> str:
            return self._noted(text, header, pattern, notes)

        if block.cells:
            # The note of a header is about the value under it.
            block.cells = tuple((_bare(name, pattern, notes), noted(value, name)) for name, value in block.cells)
            block.text = row_text(block.cells)
        elif pattern.search(block.text):
            # A mark after the full stop belongs to the sentence before it.
            text = re.sub(rf"([.。．!?！？])((?: ?(?:{pattern.pattern}))++)", r"\2\1", block.text)
            block.text = "".join(map(noted, statements(text))).strip()

    def _noted(self, text: str, header: str, pattern: re.Pattern[str], notes: Mapping[str, str]) -> str:
        marks = dict.fromkeys(map(mark_of, pattern.findall(header + text)))
        found = [note for mark in marks if (note := notes.get(mark))]
        self._room -= sum(map(len, found))
        if self._room < 0:
            raise TooLarge(f"with each footnote in its places, it is longer than {MAX_DOCUMENT_CHARS:,} characters.")
        bare = _bare(text, pattern, notes)
        asides = (f"（※{note}）" if language_of(note) == "ja" else f" (Note: {note})" for note in found)
        return bare.rstrip() + "".join(asides) + bare[len(bare.rstrip()) :]


def _bare(text: str, pattern: re.Pattern[str], notes: Mapping[str, str]) -> str:
    return re.sub(rf" ?({pattern.pattern})", lambda found: found[0] * (mark_of(found[1]) not in notes), text)
