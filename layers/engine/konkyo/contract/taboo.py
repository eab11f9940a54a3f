"""Forbidden topics, as an owner writes them."""

import unicodedata
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from konkyo.base.model import Model, added
from konkyo.contract.fields import Words

GAP = "*"
INVISIBLE_LETTERS = "\u115f\u1160"


def _has_words(phrase: str) -> str:
    pieces = (unicodedata.normalize("NFKD", piece) for piece in phrase.split(GAP))
    if not all(any(each.isalnum() and each not in INVISIBLE_LETTERS for each in piece) for piece in pieces):
        raise ValueError("a phrase needs letters or digits, on both sides of any *")
    return phrase


Phrase = Annotated[str, Field(max_length=200), AfterValidator(_has_words)]


class TabooRule(Model):
    id: str = Field(min_length=1)
    description: Words = ""
    advice: Words = added("", description="Told to whoever is refused, such as where to turn instead.")
    phrases: list[Phrase] = Field(min_length=1, description="One of these must occur.")
    together_with: list[Phrase] = Field([], description="If given, one of these must occur as well.")
    except_in: list[Phrase] = Field([], description="A phrase does not count where it overlaps one of these.")


class Taboos(Model):
    defaults: bool = Field(True, description="False replaces the built-in rules instead of extending them.")
    rules: list[TabooRule] = []

    @model_validator(mode="after")
    def _ids_are_unique(self) -> Self:
        if len({rule.id for rule in self.rules}) < len(self.rules):
            raise ValueError("two taboo rules have the same id")
        return self
