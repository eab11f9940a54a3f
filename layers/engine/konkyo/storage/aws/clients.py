"""AWS clients, each made on first use, and what their failures mean."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

import boto3
from botocore import exceptions
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, ReadTimeoutError
from s3transfer.exceptions import RetriesExceededError

from konkyo.base.errors import Unavailable
from konkyo.storage.protocols import Rejected

T = TypeVar("T")
R = TypeVar("R")

THREADS = 16
# The SDK's own limits are a minute, and a request has 25 seconds.
QUICK = Config(
    connect_timeout=2,
    read_timeout=5,
    retries={"mode": "standard", "total_max_attempts": 4},
    max_pool_connections=THREADS,
    tcp_keepalive=True,
)
PATIENT = QUICK.merge(Config(connect_timeout=20, read_timeout=120))
"""For a person's own network."""
LOST_RACE = frozenset({"ConditionalCheckFailedException", "TransactionConflictException", "PreconditionFailed"})
NOT_THIS_TIME = frozenset(
    {
        "ConditionalCheckFailed",
        "DuplicateItem",
        "TransactionConflict",
        "ThrottlingError",
        "ProvisionedThroughputExceeded",
    }
)
"""Reasons for a cancelled transaction. The SDK repeats none, even if throttled; the chain tries another shard."""
SIGNED_OUT = (
    exceptions.CredentialRetrievalError,
    exceptions.LoginError,
    exceptions.MissingDependencyException,
    exceptions.NoCredentialsError,
    exceptions.PartialCredentialsError,
    exceptions.ProfileNotFound,
    exceptions.SSOError,
    exceptions.TokenRetrievalError,
)


class Clients:
    def __init__(
        self, session: boto3.Session | None = None, endpoint: str | None = None, default: Config = QUICK
    ) -> None:
        self._session = session or boto3.Session()
        self._endpoint = endpoint
        self._default = default
        self._made: dict[tuple[str, int | None], Any] = {}
        self._making = threading.Lock()

    def __call__(self, service: str, waiting: int | None = None) -> Any:
        """A call that lasts is waited for `waiting` seconds, and only once.

        It is still sent again when throttled, or when its connection was closed while the function was frozen.
        """
        with self._making:
            if (service, waiting) not in self._made:
                config = self._default.merge(Config(read_timeout=waiting)) if waiting else self._default
                make: Callable[..., Any] = self._session.client
                self._made[service, waiting] = client = make(service, config=config, endpoint_url=self._endpoint)
                if waiting:
                    client.meta.events.register("needs-retry", _stop_on_time_out)
            return self._made[service, waiting]


def _stop_on_time_out(caught_exception: Exception | None, **_: object) -> None:
    if isinstance(caught_exception, ReadTimeoutError):
        raise caught_exception


@contextmanager
def translated() -> Iterator[None]:
    """A lost race is Rejected, and the rest Unavailable. Only codes are passed on: a message may quote an item."""
    try:
        yield
    except ClientError as error:
        response: Any = error.response
        reasons = {reason.get("Code") or "None" for reason in response.get("CancellationReasons", ())} - {"None"}
        codes = {reason.removesuffix("Exception") for reason in reasons} or {code_of(error)}
        if codes <= (NOT_THIS_TIME if reasons else LOST_RACE):
            raise Rejected from None
        raise Unavailable(f"AWS refused {error.operation_name}: {', '.join(sorted(codes))}.") from None
    except SIGNED_OUT as error:
        raise Unavailable(f"There are no usable AWS credentials. {error}") from None
    except (BotoCoreError, RetriesExceededError) as error:
        raise Unavailable(f"AWS could not be reached ({type(error).__name__}).") from None


def code_of(error: ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "Unknown")


def in_parallel(work: Callable[[T], R], values: Iterable[T]) -> list[R]:
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, values))
