"""Checking a receipt, an export or the log's growth with nothing but a public key."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from hashlib import sha256
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from konkyo.audit import merkle, records
from konkyo.audit.checkpoints import PublicKey
from konkyo.audit.checks import Unproven
from konkyo.audit.seals import Manifest, manifest_leaf, record_leaf
from konkyo.base.errors import NewerFormat
from konkyo.contract.audit import Gap
from konkyo.contract.erasure import ERASURE, Erasure
from konkyo.contract.proofs import (
    CORRECTION,
    OPENED,
    ErasureLine,
    FirstLine,
    Growth,
    LastLine,
    LateLine,
    Line,
    LostLine,
    Proven,
    Receipt,
    RecordLine,
    SealLine,
)
from konkyo.contract.traces import Link

DIGEST = re.compile("[0-9a-f]{64}")
MALFORMED = (ValueError, KeyError, ArithmeticError, RecursionError)


class Exported(NamedTuple):
    """One trace of an export, or a correction. `parts` is empty if it was erased."""

    record: Link
    parts: dict[str, str]


class Coverage(NamedTuple):
    start: datetime
    end: datetime
    """The end of the period, or the time of the last seal if that is earlier."""
    shown: int
    erased: int
    corrections: int | None
    """None if its format leaves them out."""


def check_receipt(data: bytes, key: PublicKey) -> Receipt:
    try:
        # 1. The file is a receipt and nothing more, with no name given twice.
        displayed = exact(data)
        receipt = Receipt.model_validate_json(data, strict=True)
        # 2. The key vouches for the record, and the record for the opened part.
        parts = check_proven(receipt, key)
        # 3. What the file displays is that part.
        if receipt.trace_id != receipt.record.id or displayed["exchange"] != exact(parts["exchange"]):
            raise Unproven("what the receipt displays is not what was recorded")
    except NewerFormat as error:
        raise Unproven(f"the receipt {error.reason}") from None
    except MALFORMED:
        raise Unproven("the file is not a well-formed receipt") from None
    return receipt


def check_export(lines: Iterable[bytes], key: PublicKey, each: Callable[[Exported], None]) -> Coverage:
    """`each` hears of traces as they pass. They are proven only once this returns."""
    check, parse = _ExportCheck(key, each), TypeAdapter[Line](Line).validate_json
    for number, text in enumerate(lines, 1):
        try:
            exact(text)
            check.take(parse(text, strict=True))
        except MALFORMED:
            raise Unproven(f"line {number} is malformed") from None
        except NewerFormat as error:
            raise Unproven(f"line {number} {error.reason}") from None
        except Unproven as error:
            raise Unproven(f"line {number}: {error.reason}") from None
    return check.coverage()


def check_growth(kept: str, growth: Growth, key: PublicKey) -> list[Gap]:
    """That the tree of today extends the one of a kept checkpoint. Gives the gaps of the restores in between."""
    old, new = key.open(kept), key.open(growth.checkpoint)
    if new.size < old.size:
        raise Unproven(f"the tree has shrunk from {old.size:,} leaves to {new.size:,}")
    if not merkle.is_consistent(*old, *new, _hashes(growth.consistency)):
        raise Unproven("the log is not an extension of the one in the checkpoint")
    if not merkle.is_included(
        manifest_leaf(growth.manifest), new.size - 1, new.size, _hashes(growth.inclusion), new.root
    ):
        raise Unproven("the manifest is not that of the last seal")
    return [gap for gap in Manifest.model_validate_json(growth.manifest).gaps if gap.size >= old.size]


class _ExportCheck:
    def __init__(self, key: PublicKey, each: Callable[[Exported], None]) -> None:
        self._key = key
        self._each = each
        self._first: FirstLine | None = None
        self._tree = merkle.Frontier()
        self._sealed: datetime | None = None
        self._erasable: set[str] = set()
        self._shown = self._erased = self._corrections = self._lost = 0
        self._ended = False

    def take(self, line: Line) -> None:
        first = self._first
        if first is None and isinstance(line, FirstLine):
            self._first, self._tree = line, merkle.Frontier(line.size, _hashes(line.peaks))
            return
        if first is None or self._ended or isinstance(line, FirstLine):
            raise Unproven("the line is out of place")
        sealed = Manifest.model_validate_json(line.manifest).time if isinstance(line, SealLine) else None
        if first.size and self._tree.size == first.size and not (sealed and sealed < first.start):
            raise Unproven("the export does not reach back to the start of its period")
        match line:
            case RecordLine():
                self._record(line, first)
            case SealLine():
                self._tree.add(manifest_leaf(line.manifest))
                self._sealed = sealed
            case LostLine():
                self._tree.add(bytes.fromhex(line.leaf))
                self._lost += 1
            case ErasureLine() if line.proven.record.type == ERASURE:
                self._erasable.update(Erasure.model_validate_json(check_proven(line.proven, self._key)[ERASURE]).ids)
            case LateLine() if line.proven.record.type == CORRECTION:
                self._show(line.proven.record, check_proven(line.proven, self._key))
            case LastLine() if self._key.open(line.checkpoint) == (self._tree.size, self._tree.root()):
                self._ended = True
            case _:
                raise Unproven("the lines are not those that were signed: one was changed, added or left out")

    def coverage(self) -> Coverage:
        if not (self._first and self._sealed and self._ended):
            raise Unproven("the export is cut short")
        if self._lost:
            raise Unproven(f"{self._lost:,} sealed records are absent. A restore lost them, or they were tampered with")
        end, corrections = min(self._first.end, self._sealed), self._corrections if self._first.format > 1 else None
        return Coverage(self._first.start, end, self._shown, self._erased, corrections)

    def _record(self, line: RecordLine, first: FirstLine) -> None:
        link = line.record
        self._tree.add(record_leaf(link.as_record()))
        if not first.opens(link):
            if line.parts:
                raise Unproven(f"record {link.id} is not a trace of this period")
        elif line.parts:
            self._show(link, _open(link, line.parts))
        elif link.id in self._erasable:
            self._erasable.remove(link.id)
            if link.type != CORRECTION:
                self._erased += 1
                self._each(Exported(link, {}))
        else:
            raise Unproven(f"the text of {link.id} is withheld, and no erasure names it")

    def _show(self, link: Link, parts: dict[str, str]) -> None:
        self._corrections += link.type == CORRECTION
        self._shown += link.type != CORRECTION
        self._each(Exported(link, {name: parts[name] for name in OPENED[link.type]}))


def check_proven(proven: Proven, key: PublicKey) -> dict[str, str]:
    size, root = key.open(proven.checkpoint)
    leaf = record_leaf(proven.record.as_record())
    if not merkle.is_included(leaf, proven.proof.index, size, _hashes(proven.proof.hashes), root):
        raise Unproven("the record is not in the signed tree")
    return _open(proven.record, proven.parts)


def _open(link: Link, parts: Sequence[str]) -> dict[str, str]:
    digests = (bytes.fromhex(part) if DIGEST.fullmatch(part) else sha256(part.encode()).digest() for part in parts)
    if records.commit(digests) != link.commitment:
        raise Unproven(f"the text is not what record {link.id} commits to")
    return {name: data for name, _, data in (part.split(" ", 2) for part in parts if not DIGEST.fullmatch(part))}


def _hashes(texts: Iterable[str]) -> list[bytes]:
    return [bytes.fromhex(text) for text in texts]


def exact(text: str | bytes) -> Any:
    """JSON in which no digit is rounded away, and true is not 1."""

    def number(digits: str) -> tuple[Decimal]:
        return (Decimal(digits),)

    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError("a name is given twice")
        return found

    return json.loads(text, parse_int=number, parse_float=number, object_pairs_hook=members)
