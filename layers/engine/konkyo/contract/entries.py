"""What knowledge is made of: entries as their owners wrote them, and the passages cut from them."""

import re
from bisect import bisect_left, bisect_right
from datetime import date
from operator import itemgetter
from typing import Literal

from konkyo.base.model import Model, added
from konkyo.contract.audiences import Audience, Groups

Caveat = Literal["ocr", "before_first_load", "starts_later", "unconfirmed"]
"""Why a passage may be hedged and not asserted: it was read from a picture, the day asked about is before it was
loaded, it states a start date that nobody has settled, or it is an owner's answer whose document has changed."""


class Doubt(Model):
    """A caveat that holds only on some days."""

    caveat: Caveat
    first: date = date.min
    last: date = date.max


Cells = tuple[tuple[str, str], ...]
"""A table's row, as pairs of header and value. A column that has no header has "" for one."""


class Entry(Model):
    """One table row, JSON object or whole document. Entries are stored; passages are derived from them."""

    id: str
    content: str
    source_uri: str
    title: str = ""
    valid_from: date | None = None
    valid_until: date | None = None
    format: Literal["text", "markdown"] = "text"
    place: str = ""
    """Where the entry stands in its file, such as "row 12". Empty for a whole document."""
    converted: bool = False
    """The content was made from another format, so its line numbers would mean nothing to a reader."""
    pages: tuple[tuple[int, int], ...] = ()
    """The first and last line of each page. A page with no text ends before it starts."""
    audience: Groups = added(())
    """Only members of one of these groups may read it. With none, everyone may."""
    applies_to: Groups = added(())
    cells: Cells = added(())
    """For a row that holds more than its text."""
    headings: tuple[str, ...] = added(())
    """What a row stands under, above its own title: its sheet, table and group."""
    recognised: tuple[int, ...] = added(())
    """The pages whose text was recognised in pictures (OCR)."""
    confirmed: tuple[int, ...] = added(())
    """Those of them that an owner has compared with the picture."""

    def in_force(self, day: date) -> bool:
        return (self.valid_from or date.min) <= day <= (self.valid_until or date.max)

    def locate(self, first: int, last: int, heading: str) -> str:
        """Where a reader finds these lines of the content. `heading` serves a document that has no pages."""
        if self.place:
            return self.place
        if self.pages:
            unit = "slide" if self.source_uri.lower().endswith(".pptx") else "page"
            pages = self._pages_of(first, last)
            return span(unit, pages.start, pages.stop - 1) + " (OCR)" * any(page in pages for page in self.recognised)
        return heading if self.converted else span("line", first, last)

    def caveats(self, first: int, last: int) -> tuple[Caveat, ...]:
        """Of these lines of the content."""
        pages = self._pages_of(first, last)
        return ("ocr",) if any(page in self.recognised and page not in self.confirmed for page in pages) else ()

    @property
    def unconfirmed_pages(self) -> tuple[int, ...]:
        return tuple(sorted(set(self.recognised).difference(self.confirmed)))

    def _pages_of(self, first: int, last: int) -> range:
        start = bisect_left(self.pages, first, key=itemgetter(1)) + 1
        return range(start, max(start, bisect_right(self.pages, last, key=itemgetter(0))) + 1)


def owner_of(passage_id: str) -> str | None:
    """The entry that this would be a passage of."""
    return found[1] if (found := re.fullmatch(r"(.*)#\d+", passage_id, re.DOTALL)) else None


def statement_id(rule_id: str) -> str:
    """That of a rule's statement, as a passage."""
    return f"rule:{rule_id}"


def span(unit: str, first: int, last: int) -> str:
    return f"{unit} {first}" if first >= last else f"{unit}s {first}-{last}"


class Passage(Model):
    """A piece of an entry that can be quoted on its own."""

    id: str
    """The entry's id, with "#n" appended if the entry was split."""
    entry_id: str
    content: str
    """The entry's own words, with the lead-in, table header or proviso that they need to stand alone."""
    headings: tuple[str, ...] = ()
    """The title, then the heading path, outermost first."""
    source_uri: str
    position: str = ""
    """For a citation: "row 12", "page 3", a heading, or "第38条第2項, lines 310-311"."""
    valid_from: date | None = None
    valid_until: date | None = None
    cells: tuple[Cells, ...] = added(())
    """For a table: each row in the content, as pairs of header and cell."""
    caveats: tuple[Caveat, ...] = added(())
    doubts: tuple[Doubt, ...] = added(())
    applies_to: tuple[str, ...] = added(())
    """The groups for whom it is the answer. With none, everyone."""
    audience: Audience = added(())

    def doubted(self, *doubts: Doubt) -> "Passage":
        return self.model_copy(update={"doubts": (*self.doubts, *doubts)}) if doubts else self

    def on(self, day: date) -> "Passage":
        """With the doubts of that day among its caveats."""
        if not self.doubts:
            return self
        found = (doubt.caveat for doubt in self.doubts if doubt.first <= day <= doubt.last)
        return self.model_copy(update={"caveats": (*self.caveats, *dict.fromkeys(found)), "doubts": ()})
