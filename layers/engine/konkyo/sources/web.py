"""A web search's pages as passages."""

from konkyo.contract.entries import Entry
from konkyo.ingest.passages import split
from konkyo.sources.listed import Listed
from konkyo.sources.tools.calls import Pages


def pages_of(found: Pages) -> Listed:
    # Numbered, so that a tie goes to the page that the service ranks higher.
    entries = (
        Entry(id=f"web:{rank:02}", content=page.content, source_uri=page.url, title=page.title)
        for rank, page in enumerate(found.pages, 1)
    )
    return Listed(passage.model_copy(update={"position": ""}) for entry in entries for passage in split(entry))
