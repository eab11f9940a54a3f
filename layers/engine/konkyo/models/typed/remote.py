"""Typed decisions from a TypeSafe-compatible endpoint, such as another Konkyo."""

from typing import Any

import httpx2

from konkyo.contract.model_calls import Faulted, Usage, status_fault
from konkyo.contract.typed_questions import Decisions, Inquiry, TypedAnswer
from konkyo.models.llm.client import attempt
from konkyo.models.llm.prompts import Completion
from konkyo.models.llm.secrets import ReadSecret
from konkyo.models.llm.settings import TypeSafeEndpoint
from konkyo.models.llm.transport import http_client, tokens, unreachable_on
from konkyo.models.typed import validation


class RemoteDecider:
    def __init__(self, endpoint: TypeSafeEndpoint, read_secret: ReadSecret) -> None:
        self._endpoint = endpoint
        self._read_secret = read_secret
        self._http = http_client(endpoint.url)

    def __call__(self, inquiry: Inquiry, deadline: float) -> Decisions:
        def read(reply: Any) -> dict[str, TypedAnswer]:
            return validation.answers(inquiry, reply.get("answers"))

        answers, called = attempt(
            self._endpoint, self._read_secret, deadline, lambda *given: self._post(inquiry, *given), read
        )
        return Decisions(**dict(called), answers=answers or {})

    def _post(self, inquiry: Inquiry, key: str | None, seconds: float) -> Completion:
        with unreachable_on(httpx2.TransportError):
            response = self._http.post(
                f"{self._endpoint.url}/v1/systemone",
                json={"model": self._endpoint.model, **inquiry.model_dump(mode="json", exclude_none=True)},
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=seconds,
            )
        if response.status_code != httpx2.codes.OK:
            raise status_fault(response.status_code)
        try:
            counts = response.json().get("usage") or {}
        except (ValueError, AttributeError):
            raise Faulted("invalid", "the reply is not a JSON object") from None
        usage = Usage(
            input_tokens=tokens(counts.get("input_tokens")), output_tokens=tokens(counts.get("output_tokens"))
        )
        return Completion(response.text, usage)
