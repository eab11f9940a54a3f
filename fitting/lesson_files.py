"""Read the lessons that the models are tuned on. fitting/lessons/README.md gives their format."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pypdfium2  # type: ignore[import-untyped]

from fitting.pointers import DATA
from konkyo.base.text import Language, language_of, tidy

FOLDER = Path(__file__).with_name("lessons")
QUESTION = re.compile(r"^([A-F]+|-)\? (.*)", re.MULTILINE)
_PASSAGE = re.compile(r"^([A-F]) \[(.*?)\](.*(?:\n  .*)*)", re.MULTILINE)
_POINTER = re.compile(r" @(\S+) (\d+)-(\d+)")
_MARKUP = re.compile(r"\]\([^()]*\)|<[^<>]*>|[\[*`]|^[\s>]+")
_SHORT = 180


class Lesson(NamedTuple):
    question: str
    answers: list[str]
    near_misses: list[str]


def lessons(models: Language, kind: str) -> Iterator[Lesson]:
    """English models are for English questions to English passages. The Japanese ones take all the rest."""
    for path in sorted(FOLDER.glob(f"{kind}_*.txt")):
        for group in path.read_text(encoding="utf-8").split("\n\n"):
            passages = {letter: _as_cited(headings, text) for letter, headings, text in _PASSAGE.findall(group)}
            for letters, question in QUESTION.findall(group):
                if ("_en_" in path.name and language_of(question) == "en") == (models == "en"):
                    yield Lesson(
                        " ".join(tidy(question).split()),
                        [text for letter, text in passages.items() if letter in letters],
                        [text for letter, text in passages.items() if letter not in letters],
                    )


def jaquad() -> Iterator[Lesson]:
    """People's questions to short Wikipedia paragraphs. The article's other paragraphs are the near misses."""
    rows = map(json.loads, (DATA / "jaquad_train" / "paragraphs.jsonl").read_text(encoding="utf-8").splitlines())
    for title, article in groupby(rows, lambda row: row["title"]):
        short = {_as_cited(title, row["text"]): row["questions"] for row in article if len(row["text"]) <= _SHORT}
        for text, questions in short.items():
            for question, answer in questions:
                yield Lesson(tidy(question), [text], [other for other in short if answer not in other])


def across() -> Iterator[Lesson]:
    for lesson in lessons("ja", "*"):
        if language_of(lesson.question) != language_of(" ".join(lesson.answers + lesson.near_misses)):
            yield lesson


GATHERED = {"jaquad": jaquad, "across": across}
"""The kinds that have no files of their own."""


def _as_cited(headings: str, text: str) -> str:
    if pointer := _POINTER.fullmatch(text):
        text = excerpt(pointer[1], int(pointer[2]), int(pointer[3]))
    return (f"{headings.replace(' > ', ' / ')}: " if headings else "") + text.replace("\n  ", "\n").strip()


def excerpt(document: str, first: int, last: int) -> str:
    """A PDF's lines end where the page does, so they are joined again."""
    return ("" if document.endswith(".pdf") else "\n").join(lines_of(document)[first - 1 : last])


@cache
def lines_of(document: str) -> list[str]:
    if document.endswith(".pdf"):
        text = "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(DATA / document))
    else:
        text = (DATA / document).read_text(encoding="utf-8")
    return [_MARKUP.sub("", line).strip() for line in text.splitlines()]
