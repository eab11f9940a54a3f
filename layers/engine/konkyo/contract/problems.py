"""What an error looks like on the wire."""

from pydantic import Field

from konkyo.base.errors import KonkyoError, error_for
from konkyo.base.model import Model

MEDIA_TYPE = "application/problem+json"
ALTERED = "urn:konkyo:altered"
"""The type of a problem that is no outage: something stored does not match its hash."""


class ProblemDocument(Model):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    trace_id: str | None = Field(None, exclude_if=lambda value: value is None, description="Its record, if it has one.")

    def error(self) -> KonkyoError:
        return error_for(self.status, self.detail, trace_id=self.trace_id)
