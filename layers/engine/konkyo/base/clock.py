"""Time, and the identifiers that sort by it."""

import secrets
import time
import uuid
from datetime import UTC, date, datetime


def now() -> datetime:
    return datetime.now(UTC)


def day_of(moment: datetime) -> date:
    """Days begin and end at the host's midnight."""
    return moment.astimezone().date()


def today() -> date:
    return day_of(now())


def stamp(moment: datetime) -> str:
    """RFC 3339 in UTC at a fixed width, so that stamps sort as text."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def new_id() -> str:
    """A version 7 UUID (RFC 9562), with the sub-millisecond time in its first twelve free bits."""
    milliseconds, rest = divmod(time.time_ns(), 1_000_000)
    high = milliseconds << 16 | 7 << 12 | rest * 4096 // 1_000_000
    return str(uuid.UUID(int=high << 64 | 2 << 62 | secrets.randbits(62)))
