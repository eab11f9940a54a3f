"""Failures that carry a message for the user. Each has the HTTP status that reports it."""


class KonkyoError(Exception):
    status = 500

    def __init__(self, message: str, *, trace_id: str | None = None, caller: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.trace_id = trace_id
        self.caller = caller
        """Who was turned away, for the record, if they are known."""


class BadInput(KonkyoError):
    status = 422


class NoText(BadInput):
    """A file that is sound, and holds nothing to read."""


class TooLarge(BadInput):
    status = 413


class Unauthenticated(KonkyoError):
    status = 401


class Forbidden(KonkyoError):
    status = 403


class NotFound(KonkyoError):
    status = 404


class Conflict(KonkyoError):
    status = 409


class Gone(KonkyoError):
    status = 410


class AwaitingApproval(KonkyoError):
    """The change is stored, and is made once a second person approves it."""

    status = 428


class Unavailable(KonkyoError):
    status = 503


class PastDeadline(KonkyoError):
    status = 504


class Altered(KonkyoError):
    """Something stored does not match its hash. Trying again will not help."""


class NewerFormat(KonkyoError):
    def __init__(self, what: str, found: int) -> None:
        self.reason = f"has format {found}, which needs a newer Konkyo"
        super().__init__(f"{what} {self.reason}.")


def error_for(status: int, message: str, *, trace_id: str | None = None) -> KonkyoError:
    """The error that a recorded or received status stands for."""
    refusals = (BadInput, TooLarge, Unauthenticated, Forbidden, NotFound, Conflict, Gone, AwaitingApproval)
    kinds = (*refusals, Unavailable, PastDeadline)
    # A gateway's own ways of saying that the request may be sent again.
    status = Unavailable.status if status in (429, 502) else status
    kind = next((kind for kind in kinds if kind.status == status), KonkyoError)
    return kind(message, trace_id=trace_id)
