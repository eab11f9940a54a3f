"""The errors that a program may catch."""

from konkyo.base.errors import (
    BadInput,
    Conflict,
    Forbidden,
    Gone,
    KonkyoError,
    NewerFormat,
    NotFound,
    PastDeadline,
    TooLarge,
    Unauthenticated,
    Unavailable,
)

__all__ = [
    "BadInput",
    "Conflict",
    "Forbidden",
    "Gone",
    "KonkyoError",
    "NewerFormat",
    "NotFound",
    "PastDeadline",
    "TooLarge",
    "Unauthenticated",
    "Unavailable",
]
