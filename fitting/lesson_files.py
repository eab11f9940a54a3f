"""Read the lessons that the assessors are tuned on. fitting/lessons/README.md gives their format."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from konkyo.base.text import Language, tidy

FOLDER = Path(__file__).with_name("lessons")
_PASSAGE = re.compile(r"^([A-D]) \[(.*?)\](.*(?:\n  .*)*)", re.MULTILINE)
_QUESTION = re.compile(r"^([A-D]+|-)\? (.*)", re.MULTILINE)


class Lesson(NamedTuple):
    question: str
    answers: list[str]
    near_misses: list[str]


def lessons(language: Language, kinds: Iterable[str]) -> Iterator[Lesson]:
    for path in sorted(path for kind in kinds for path in FOLDER.glob(f"{kind}_{language}_*.txt")):
        for group in path.read_text(encoding="utf-8").split("\n\n"):
            passages = {letter: _as_cited(headings, text) for letter, headings, text in _PASSAGE.findall(group)}
            for letters, question in _QUESTION.findall(group):
                yield Lesson(
                    " ".join(tidy(question).split()),
                    [text for letter, text in passages.items() if letter in letters],
                    [text for letter, text in passages.items() if letter not in letters],
                )


def _as_cited(headings: str, text: str) -> str:
    return (f"{headings.replace(' > ', ' / ')}: " if headings else "") + text.replace("\n  ", "\n").strip()
