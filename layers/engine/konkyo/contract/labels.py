"""A question whose right answer is known."""

import re

from pydantic import Field

from konkyo.base.model import Model
from konkyo.base.text import fold


class Label(Model):
    """With no quotes and no entries, it says that the documents do not answer the question."""

    text: str = Field(min_length=1, max_length=2000)
    quotes: tuple[str, ...] = Field((), description="If given, a right response holds one of these.")
    value: str = Field("", description="If given, a right response holds this too.")
    entries: tuple[str, ...] = Field((), description="If given, a right response comes from one of these entries.")

    @property
    def answerable(self) -> bool:
        return bool(self.quotes or self.entries)

    def accepts(self, entry_id: str, response: str) -> bool:
        if not self.answerable or (self.entries and entry_id not in self.entries):
            return False
        folded = fold(response)
        quoted = not self.quotes or any(_holds(folded, quote) for quote in self.quotes)
        return quoted and (not self.value or _holds(folded, self.value))


def _holds(folded: str, part: str) -> bool:
    """Width, case and spacing do not matter, but 5 days is not in 15 days."""
    characters = "".join(fold(part).split())
    if not characters or characters not in "".join(folded.split()):
        return False
    starts, ends = r"(?<!\d)" * characters[0].isdigit(), r"(?!\d)" * characters[-1].isdigit()
    return re.search(starts + r"\s*".join(map(re.escape, characters)) + ends, folded) is not None
