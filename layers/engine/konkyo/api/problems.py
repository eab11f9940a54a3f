"""Errors as RFC 9457 problem documents."""

from http import HTTPStatus

from starlette.responses import Response

from konkyo.base.errors import Altered, KonkyoError
from konkyo.base.logs import log_safely
from konkyo.contract.problems import ALTERED, MEDIA_TYPE, ProblemDocument

HEADERS: dict[int, dict[str, str]] = {503: {"Retry-After": "5"}}


def problem_of(error: Exception) -> ProblemDocument:
    """Only our own errors are quoted. The message of any other may hold a question or a document."""
    if isinstance(error, KonkyoError):
        document = _document(error.status, error.message, error.trace_id)
        return document.model_copy(update={"type": ALTERED}) if isinstance(error, Altered) else document
    log_safely(error, "a request")
    return _document(500, f"The request failed ({type(error).__name__}).")


def problem(status: int, detail: str) -> Response:
    return respond(_document(status, detail))


def respond(document: ProblemDocument) -> Response:
    return Response(document.model_dump_json(), document.status, HEADERS.get(document.status), MEDIA_TYPE)


def _document(status: int, detail: str, trace_id: str | None = None) -> ProblemDocument:
    # A lone surrogate in a caller's field name or path has no UTF-8 form.
    detail = detail.encode(errors="replace").decode()
    return ProblemDocument(title=HTTPStatus(status).phrase, status=status, detail=detail, trace_id=trace_id)
