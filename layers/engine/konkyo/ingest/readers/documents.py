"""A whole document as one entry."""

from pathlib import PurePosixPath
from typing import NamedTuple

from konkyo.base.errors import BadInput, TooLarge
from konkyo.contract.entries import Entry
from konkyo.ingest.coverage import check_coverage
from konkyo.ingest.passages import outline_of
from konkyo.ingest.passages.front_matter import with_front_matter, with_stated_groups
from konkyo.ingest.report import Report
from konkyo.ingest.tables import refuse
from konkyo.ingest.tables.limits import MAX_DOCUMENT_CHARS, over


def too_long(name: str) -> TooLarge:
    return over(name, f"longer than {MAX_DOCUMENT_CHARS:,} characters")


class Converted(NamedTuple):
    """What a reader that runs in a process of its own hands back."""

    markdown: str
    report: Report
    plain: list[tuple[str, str]]
    """Each place with its text, taken with no regard for structure, and without what the report names."""
    title: str = ""
    pages: tuple[tuple[int, int], ...] = ()

    def entries(self, name: str, report: Report) -> list[Entry]:
        entries = converted_entries(name, self.markdown, self.title, self.pages)
        report.extend(self.report)
        check_coverage(report, self.plain, entries)
        return entries


def converted_entries(
    name: str, markdown: str, title: str = "", pages: tuple[tuple[int, int], ...] = ()
) -> list[Entry]:
    """`title` is used if no heading stands over the whole document."""
    document = Entry(id=name, source_uri=name, content=markdown, format="markdown", converted=True, pages=pages)
    return document_entries(document, title)


def document_entries(document: Entry, title: str = "") -> list[Entry]:
    """The document with its title, dates and groups filled in, or nothing if it has no text."""
    if len(document.content) > MAX_DOCUMENT_CHARS:
        raise too_long(document.id)
    try:
        document = with_stated_groups(with_front_matter(document))
        outline = outline_of(document)
    except BadInput as error:
        raise refuse(document.id, error.message.splitlines()) from None
    title = document.title or outline.title or title or PurePosixPath(document.id).stem
    return (
        [document.model_copy(update={"title": title})]
        if any(block.text or block.children for each in outline.sections for block in each.blocks)
        else []
    )
