"""The safety net: a file's plain text, compared with what reached its passages."""

import re
from collections.abc import Iterable, Iterator

from konkyo.contract.entries import Entry
from konkyo.ingest.passages import split
from konkyo.ingest.passages.outline import CONTENTS
from konkyo.ingest.report import Report

_PHRASE = re.compile(r"[^\n\t。、.,;:|（）()【】]+")
_SIGNS = re.compile(r"[\W_]+")
_SAMPLE_LENGTHS = (8, 4, 2)


def check_coverage(
    report: Report, plain: Iterable[tuple[str, str]], entries: Iterable[Entry], used: Iterable[str] = ()
) -> None:
    """Reports each place and text of `plain` that has a phrase which is mostly in no passage.

    `plain` is without what the reader has left out and reported. `used` is text that became something else, as a
    column's name does.
    """
    texts = [(place, text, [_samples(_letters(each)) for each in _PHRASE.findall(text)]) for place, text in plain]
    missing = {sample for _, _, phrases in texts for samples in phrases for sample in samples}
    reached = _letters("".join((*used, *(text for entry in entries for text in _reached(entry)))))
    for length in _SAMPLE_LENGTHS:
        if any(len(sample) == length for sample in missing):
            missing.difference_update(reached[at : at + length] for at in range(len(reached)))
    for place, text, phrases in texts if missing else ():
        if any(2 * sum(sample in missing for sample in samples) > len(samples) for samples in phrases):
            report.add("missing", place, text)


def _reached(entry: Entry) -> Iterator[str]:
    if entry.place:
        yield from (*entry.headings, entry.title, entry.content)
        return
    passages = split(entry)
    yield from (passage.content for passage in passages)
    yield from dict.fromkeys(heading for passage in passages for heading in passage.headings)
    # A row of a table, and its header, as they stand on the page.
    for side in (0, 1):
        yield from dict.fromkeys("".join(cell[side] for cell in row) for each in passages for row in each.cells)


def _letters(text: str) -> str:
    return _SIGNS.sub("", text).casefold()


def _samples(phrase: str) -> list[str]:
    length = next((length for length in _SAMPLE_LENGTHS if length <= len(phrase)), 0)
    if not length or phrase in CONTENTS:
        return []
    return [phrase[at : at + length] for at in range(0, len(phrase) - length + 1, length)]
