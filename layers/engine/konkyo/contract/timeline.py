"""What counts on which days, as documents and rules both show it."""

from datetime import date
from typing import Self

from pydantic import Field

from konkyo.base.model import Model


class Days(Model):
    first_day: date | None = Field(description="Null if it has no beginning.")
    last_day: date | None = Field(description="Null if it has no end.")

    @classmethod
    def of(cls, first: date, last: date, **fields: object) -> Self:
        ends = {"first_day": None if first == date.min else first, "last_day": None if last == date.max else last}
        return cls.model_validate(ends | fields)

    def holds(self, day: date) -> bool:
        return (self.first_day or date.min) <= day <= (self.last_day or date.max)

    def __str__(self) -> str:
        ends = (("from", self.first_day), ("until", self.last_day))
        return " ".join(f"{word} {day}" for word, day in ends if day) or "always"


class Period(Days):
    """Days through which the same text counts. On days that are in no period, nothing does."""

    revision: int | None = Field(None, description="Of a rule.")
    entries: int | None = Field(None, description="Of a file: how many count.")
    assumed: bool = Field(False, description="These days are before the first load, so answers for them are hedged.")
    unconfirmed: bool = Field(False, description="What it rests on has changed, and an owner has yet to confirm it.")
