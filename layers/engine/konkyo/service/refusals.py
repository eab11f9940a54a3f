"""A known caller who tries what they may not do leaves a record."""

from konkyo.base.errors import Forbidden
from konkyo.service.core import Call


def refusal(call: Call, message: str) -> Forbidden:
    """The error to raise, once it is on record. The message must quote nothing that the caller sent."""
    error = Forbidden(message)
    call.service.refusals.record(call.caller.name, error)
    return error
