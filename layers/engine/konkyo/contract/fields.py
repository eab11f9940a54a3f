"""Field types that several requests share."""

from datetime import date
from typing import Annotated

from pydantic import BeforeValidator, Field

from konkyo.base.model import Model
from konkyo.base.text import Language


def _not_a_timestamp(value: object) -> object:
    if isinstance(value, date) or (isinstance(value, str) and value.count("-") == 2):
        return value
    raise ValueError("write the date as YYYY-MM-DD")


Day = Annotated[date, BeforeValidator(_not_a_timestamp)]
Id = Annotated[str, Field(min_length=1, max_length=64, pattern=r"^[0-9A-Za-z_-]+$")]


class InBoth(Model):
    en: str
    ja: str


Words = str | InBoth
"""Something that askers are told: one text for everyone, or one for each language."""


def in_language(words: Words, language: Language) -> str:
    return words if isinstance(words, str) else words.ja if language == "ja" else words.en
