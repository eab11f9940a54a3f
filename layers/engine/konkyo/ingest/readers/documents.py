"""A whole document as one entry."""

from pathlib import PurePosixPath

from konkyo.base.errors import BadInput, TooLarge
from konkyo.contract.entries import Entry
from konkyo.ingest.passages import outline_of
from konkyo.ingest.passages.front_matter import with_front_matter, with_stated_groups
from konkyo.ingest.tables import refuse
from konkyo.ingest.tables.limits import MAX_DOCUMENT_CHARS, over


def too_long(name: str) -> TooLarge:
    return over(name, f"longer than {MAX_DOCUMENT_CHARS:,} characters")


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
    return [document.model_copy(update={"title": title})] if outline.sections else []
