"""Whether a running Konkyo does its job, found by using it as a caller would."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from konkyo.audit.checkpoints import PublicKey
from konkyo.audit.checks import Unproven
from konkyo.audit.offline import check_receipt
from konkyo.base.errors import KonkyoError
from konkyo.base.model import Model
from konkyo.contract.asking import ASK, Answer, Question
from konkyo.contract.audit import SEAL
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.operation import Backend, Nothing
from konkyo.contract.proofs import PUBLIC_KEY, RECEIPT
from konkyo.contract.review import CLOSE_REVIEW
from konkyo.contract.traces import TraceId
from konkyo.sdk.client import Client

QUESTION = "What are the working hours of the office?"


class Finding(Model):
    check: str
    result: Literal["ok", "warning", "failed"] = "ok"
    detail: str

    def __str__(self) -> str:
        return f"{self.result:8}{self.check}: {self.detail}"


class Checkup(Model):
    findings: list[Finding]

    @property
    def failed(self) -> list[Finding]:
        return [each for each in self.findings if each.result == "failed"]


class Doubt(Exception):
    """A check's way of saying that something works, but not well."""


def findings(checks: Iterable[tuple[str, Callable[[], str]]]) -> Iterator[Finding]:
    """Each check gives what it found, or raises."""
    for name, check in checks:
        try:
            yield Finding(check=name, detail=check())
        except Doubt as doubt:
            yield Finding(check=name, result="warning", detail=str(doubt))
        except KonkyoError as error:
            yield Finding(check=name, result="failed", detail=error.message)


def exercise(konkyo: Backend) -> Iterator[Finding]:
    """It leaves traces in the log as any caller does, and none in the review queue."""
    trace_ids: list[str] = []

    def answered(answer: Answer) -> str:
        trace_ids.append(answer.trace_id)
        return f"{answer.decision.decision_type}, in trace {answer.trace_id}"

    def stream(client: Client) -> str:
        return "".join(answered(each) for each in client.stream(QUESTION) if isinstance(each, Answer))

    def rule() -> str:
        verdict = konkyo.call(EVALUATE, EVALUATE.parse({"kind": "doctor", "data": {}}))
        trace_ids.append(verdict.trace_id)
        return f"{verdict.verdict}, in trace {verdict.trace_id}"

    def job() -> str:
        konkyo.call(CLOSE_REVIEW, CLOSE_REVIEW.parse({"trace_ids": trace_ids}))
        return "took those traces out of the review queue"

    def seal() -> str:
        if problems := konkyo.call(SEAL, Nothing()).problems:
            raise Unproven(str(problems[0]))
        return "the log is sealed"

    def receipt() -> str:
        key = PublicKey.parse(konkyo.call(PUBLIC_KEY, Nothing()).public_key)
        check_receipt(konkyo.call(RECEIPT, TraceId(trace_id=trace_ids[0])).model_dump_json().encode(), key)
        return f"it holds under {key.origin}"

    yield from findings([("question", lambda: answered(konkyo.call(ASK, Question(text=QUESTION))))])
    if isinstance(konkyo, Client):
        yield from findings([("stream", lambda: stream(konkyo))])
    yield from findings([("rule check", rule)])
    if trace_ids:
        yield from findings([("job", job), ("seal", seal), ("receipt", receipt)])
