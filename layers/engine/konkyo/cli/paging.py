"""Going through the pages of a reply."""

from collections.abc import Iterator

from konkyo.contract.operation import Backend, Operation, Q, R


def pages(konkyo: Backend, operation: Operation[Q, R], query: Q, cursor: str) -> Iterator[R]:
    """`cursor` is the field of the query that takes a page's `next`."""
    while True:
        yield (page := konkyo.call(operation, query))
        if (following := dict(page)["next"]) is None:
            return
        query = query.model_copy(update={cursor: following})


def as_one_page(konkyo: Backend, operation: Operation[Q, R], query: Q, listed: str) -> R:
    """The last page, with what every page has in the field `listed`."""
    every = list(pages(konkyo, operation, query, "start"))
    return every[-1].model_copy(update={listed: [each for page in every for each in getattr(page, listed)]})
