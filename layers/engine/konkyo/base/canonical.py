"""Canonical JSON (RFC 8785) and the digests made from it."""

import hashlib
from typing import Any

import rfc8785


def canonical(value: Any) -> bytes:
    return rfc8785.dumps(value)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(value: Any) -> str:
    """The SHA-256 of a JSON value, whatever its key order and spacing."""
    return digest(canonical(value))
