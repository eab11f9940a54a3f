"""Time, and the identifiers that sort by it."""

import os
import secrets
import time
import uuid
from datetime import UTC, date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo


def now() -> datetime:
    return datetime.now(UTC)


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (LookupError, OSError, ValueError):
        raise ValueError(f"{name} is not a time zone. Give a name such as Asia/Tokyo or UTC.") from None


def host_zone() -> str:
    """The name of this machine's time zone. One that is only an offset, such as JST-9, is named by that."""
    named = os.environ.get("TZ", "").removeprefix(":") or os.path.realpath("/etc/localtime")
    try:
        return zone_named(named.rpartition("zoneinfo/")[2]).key
    except ValueError:
        hours, minutes = divmod(time.timezone, 3600)
        return "" if minutes or time.daylight else f"Etc/GMT{hours:+}"


def today(zone: tzinfo | None = None) -> date:
    """With no zone it is the host's day, which must decide nothing for a store: see `Engine.today`."""
    return now().astimezone(zone).date()


def midnight(day: date, zone: tzinfo | None) -> datetime:
    """When the day begins. With no zone, it is the host's day."""
    start = datetime(day.year, day.month, day.day, tzinfo=zone)
    return start if zone else start.astimezone()


def stamp(moment: datetime) -> str:
    """RFC 3339 in UTC at a fixed width, so that stamps sort as text."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def new_id() -> str:
    """A version 7 UUID (RFC 9562), with the sub-millisecond time in its first twelve free bits."""
    milliseconds, rest = divmod(time.time_ns(), 1_000_000)
    high = milliseconds << 16 | 7 << 12 | rest * 4096 // 1_000_000
    return str(uuid.UUID(int=high << 64 | 2 << 62 | secrets.randbits(62)))


def first_id(moment: datetime, later: timedelta = timedelta()) -> str:
    """What sorts just before every id made from this moment on. `later` may reach past the calendar's ends."""
    digits = f"{max(0, int(moment.timestamp() * 1000) + later // timedelta(milliseconds=1)):012x}"
    return f"{digits[:8]}-{digits[8:]}"
