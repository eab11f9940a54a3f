"""Pages whose recognised text an owner has compared with the scan."""

from collections.abc import Collection

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.knowledge.histories import Histories, Revision


def confirmed(name: str, histories: Histories, latest: Entry, pages: Collection[int]) -> Histories:
    """They are pages of `latest`."""
    if not set(pages) <= set(latest.recognised):
        recognised = ", ".join(map(str, latest.recognised)) or "none"
        raise BadInput(f"{name}: only pages that were read by OCR can be confirmed. Those are: {recognised}.")
    update = {"confirmed": tuple(sorted({*latest.confirmed, *pages}))}

    def marked(revision: Revision) -> Revision:
        entry = revision.entry
        return (
            revision._replace(entry=entry.model_copy(update=update)) if entry and _is_same(entry, latest) else revision
        )

    return {id: list(map(marked, history)) for id, history in histories.items()}


def with_confirmations(entries: list[Entry], histories: Histories) -> list[Entry]:
    """A file that is read again into the same words keeps them."""
    earlier = [each.entry for history in histories.values() for each in history if each.entry and each.entry.confirmed]
    return [
        next((entry.model_copy(update={"confirmed": was.confirmed}) for was in earlier if _is_same(was, entry)), entry)
        for entry in entries
    ]


def _is_same(one: Entry, other: Entry) -> bool:
    return (one.content, one.pages) == (other.content, other.pages)
