"""Running totals across claims. They change only together with a record, and hold digests, amounts and trace ids.

A series is one total of one rule, and a bucket is its value for one key and period. A claim remembers what it put
into which bucket, so that it can be replaced.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple, TypeVar, cast

from pydantic_core import from_json

from konkyo.audit import records
from konkyo.base.errors import TooLarge
from konkyo.base.model import Model
from konkyo.storage.protocols import Catalog, Item, Stored

SPACE = "totals"
OBSERVATION = "totals"
MAX_SHARES = 20
"""So that a claim can leave this many buckets and enter as many others in one transaction of any back end."""
TRACES_KEPT = 3

Share = tuple[str, str]
"""A bucket, and what a claim adds to it."""
Claims = dict[str, dict[str, Share | None]]
"""By claim, and then by series: its share, or None where it has no part."""
Sum = tuple[str | None, tuple[str, ...]]
"""The amount, or None if a part of it was erased; and the latest traces in it."""


class Earlier(Model):
    """What a check saw of the other claims. It is the observation."""

    claims: Claims
    totals: dict[str, Sum]
    books: bool
    """Whether the check is entered."""
    replaces: str | None
    repeats: str | None


class Bucket(Model):
    format: Literal[1] = 1
    amount: str = "0"
    erased: int = 0
    traces: tuple[str, ...] = ()


class Entry(NamedTuple):
    bucket: str
    amount: str | None
    """None once its trace is erased."""
    trace_id: str
    counted: bool


class Claim(Model):
    format: Literal[1] = 1
    entries: dict[str, Entry] = {}


Row = TypeVar("Row", Bucket, Claim)


def amount_of(written: str) -> int | Fraction:
    return int(written) if written.isdigit() else Fraction(written)


class Books:
    """Changes gather here, and are written as `items` on condition that nobody else changed those rows."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._rows: dict[str, Bucket | Claim] = {}
        self._revisions: dict[str, int] = {}
        self.changed: dict[str, Bucket | Claim] = {}

    def look(self, claims: Claims, *, books: bool, repeats: str | None = None) -> Earlier:
        """The totals leave out what these same claims added before."""
        totals: dict[str, Sum] = {}
        replaces = ""
        for key, shares in claims.items():
            entries = self._row(key, Claim).entries
            for series, share in shares.items():
                if own := entries.get(series):
                    replaces = max(replaces, own.trace_id)
                if share:
                    bucket = self._row(share[0], Bucket)
                    if own and own.counted and own.bucket == share[0]:
                        bucket = _without(bucket, own)
                    totals[series] = None if bucket.erased else bucket.amount, bucket.traces
        if len(totals) > MAX_SHARES:
            raise TooLarge(f"At most {MAX_SHARES} totals may apply to one subject. Give it a scope.")
        return Earlier(claims=claims, totals=totals, books=books, replaces=replaces or None, repeats=repeats)

    def enter(self, claims: Claims, trace_id: str, *, counted: bool) -> None:
        """One that does not count is kept too, in case a person allows it after all."""
        for key, shares in claims.items():
            self._replace(key, {at: Entry(*each, trace_id, counted) if each else None for at, each in shares.items()})

    def recount(self, trace: Stored, *, counted: bool) -> None:
        """A person overrode its verdict. A claim that was checked again since then stays as it is."""
        for key, own in self._entries_of(trace):
            self._replace(key, {series: entry._replace(counted=counted) for series, entry in own.items()})

    def erase(self, trace: Stored) -> None:
        """Takes its amounts out, and leaves the totals that held them unknown."""
        for key, own in self._entries_of(trace):
            self._replace(key, {at: each._replace(amount=None) if each.counted else None for at, each in own.items()})

    def items(self) -> list[Item]:
        return [Item(SPACE, key, row.model_dump_json(), self._revisions[key] + 1) for key, row in self.changed.items()]

    def written(self) -> None:
        for key in self.changed:
            self._revisions[key] += 1
        self.changed = {}

    def _entries_of(self, trace: Stored) -> Iterator[tuple[str, dict[str, Entry]]]:
        for key in _claims_in(trace):
            entries = self._row(key, Claim).entries
            yield key, {series: each for series, each in entries.items() if each.trace_id == trace.record.id}

    def _replace(self, key: str, new: Mapping[str, Entry | None]) -> None:
        before = self._row(key, Claim).entries
        entries = dict(before)
        for series, entry in new.items():
            if (old := entries.pop(series, None)) and old.counted:
                self._change(old.bucket, _without(self._row(old.bucket, Bucket), old))
            if entry:
                entries[series] = entry
                if entry.counted:
                    self._change(entry.bucket, _with(self._row(entry.bucket, Bucket), entry))
        if entries != before:
            self._change(key, Claim.model_construct(entries=entries))

    def _change(self, key: str, row: Bucket | Claim) -> None:
        self._rows[key] = self.changed[key] = row

    def _row(self, key: str, kind: type[Row]) -> Row:
        if (row := self._rows.get(key)) is None:
            item = self._catalog.get(SPACE, key)
            row = self._rows[key] = kind.model_validate_json(item.value) if item else kind()
            self._revisions[key] = item.revision if item else 0
        return cast(Row, row)


def _claims_in(trace: Stored) -> list[str]:
    if trace.record.type != "verdict" or not trace.payload or b'"claims"' not in trace.payload.body:
        return []
    seen = from_json(records.unpack(trace.payload.body)["observations"]).get(OBSERVATION)
    return list(seen["claims"]) if seen else []


def _with(bucket: Bucket, entry: Entry) -> Bucket:
    if entry.amount is None:
        return bucket.model_copy(update={"erased": bucket.erased + 1})
    amount = str(amount_of(bucket.amount) + amount_of(entry.amount))
    return Bucket(amount=amount, erased=bucket.erased, traces=(*bucket.traces, entry.trace_id)[-TRACES_KEPT:])


def _without(bucket: Bucket, entry: Entry) -> Bucket:
    if entry.amount is None:
        return bucket.model_copy(update={"erased": bucket.erased - 1})
    amount = str(amount_of(bucket.amount) - amount_of(entry.amount))
    return Bucket(amount=amount, erased=bucket.erased, traces=tuple(t for t in bucket.traces if t != entry.trace_id))
