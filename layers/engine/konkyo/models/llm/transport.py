"""The connection to an outside model."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2

from konkyo.contract.model_calls import Faulted

NO_KEY = "none"
"""For a server that needs no key. Given none at all, an SDK would look for one in the environment."""
_MOST_TOKENS = 10**9


def http_client(url: str) -> httpx2.Client:
    """A redirect is not followed, and a proxy is used only where TLS keeps it from reading what is sent."""
    return httpx2.Client(follow_redirects=False, trust_env=url.startswith("https:"))


def silence(sdk: str) -> None:
    """At the debug level, which an environment variable can turn on, an SDK logs each prompt."""
    logging.getLogger(sdk).setLevel(logging.WARNING)


def tokens(count: object) -> int:
    return count if type(count) is int and 0 <= count < _MOST_TOKENS else 0


@contextmanager
def unreachable_on(*errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except errors:
        raise Faulted("outage", "the provider could not be reached, or did not reply in time") from None
