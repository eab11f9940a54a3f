"""A known caller who tries what they may not do leaves a record. It holds none of what they sent."""

from pydantic_core import to_json

from konkyo.audit.chain import Event
from konkyo.base.errors import Forbidden
from konkyo.service.core import Call

TYPE = "denial"


def refusal(call: Call, message: str) -> Forbidden:
    """The error to raise, once it is on record."""
    event = Event(TYPE, call.caller.name, {TYPE: to_json({"format": 1, "message": message})})
    call.engine.chain.append(event)
    return Forbidden(message)
