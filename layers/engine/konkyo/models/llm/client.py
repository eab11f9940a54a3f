"""One configured LLM. A call is made once, ends by its deadline, and never raises."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import from_json

from konkyo.base.errors import KonkyoError
from konkyo.base.model import Model
from konkyo.contract.model_calls import Called, Faulted, Usage, seconds_until, within
from konkyo.models.llm.prompts import MISSHAPEN, Adapter, Completion, Prompt
from konkyo.models.llm.secrets import ReadSecret
from konkyo.models.llm.settings import Endpoint, LlmEndpoint

T = TypeVar("T")
M = TypeVar("M", bound=Model)

_MOST_SAID = 600
_HIDDEN = "[hidden]"
_TOKEN = re.compile(r"[A-Za-z0-9+/=]{60,}")


def attempt(
    endpoint: Endpoint,
    read_secret: ReadSecret,
    deadline: float,
    send: Callable[[str | None, float], Completion],
    read: Callable[[Any], T],
) -> tuple[T | None, Called]:
    """`send` is given the key and the seconds that it has. `read` is given the reply's JSON, and may raise Faulted."""
    value, usage = None, Usage()
    try:
        text, usage, fault = _sent(endpoint, read_secret, seconds_until(deadline, endpoint.timeout), send)
        if fault is None:
            value = read(_json(text))
    except Faulted as error:
        fault = error.fault
    return value, Called(model=endpoint.id, usage=usage, cost=endpoint.cost(usage), fault=fault)


def _sent(
    endpoint: Endpoint, read_secret: ReadSecret, seconds: float, send: Callable[[str | None, float], Completion]
) -> Completion:
    def keyed(seconds: float) -> Completion:
        try:
            return send(read_secret(endpoint.key) if endpoint.key else None, seconds)
        except Faulted:
            raise
        except KonkyoError as error:
            raise Faulted("unavailable", error.message) from None
        except Exception as error:  # The SDKs do not validate replies, so one of another shape fails in any way.
            raise Faulted("invalid", f"the call could not be made or read ({type(error).__name__})") from None

    return within(seconds, keyed)


class Llm:
    def __init__(self, endpoint: LlmEndpoint, read_secret: ReadSecret) -> None:
        self.endpoint = endpoint
        self._read_secret = read_secret

    def generate(self, prompt: Prompt, deadline: float, read: Callable[[Any], T]) -> tuple[T | None, Called]:
        """The value is None exactly when the call has a fault."""
        return attempt(self.endpoint, self._read_secret, deadline, partial(self.adapter.complete, prompt), read)

    def for_drafting(self) -> "Llm":
        """With the room that formulas and their examples need. No asker is waiting."""
        room = {"max_tokens": max(self.endpoint.max_tokens, 8000), "timeout": max(self.endpoint.timeout, 120)}
        return Llm(self.endpoint.model_copy(update=room), self._read_secret)

    def probe(self, seconds: float, reply_schema: dict[str, Any] | None = None) -> tuple[Called, str]:
        """Whether it answers fixed words at all, whatever it answers. If not, what the provider said."""
        send = partial(self.adapter.complete, Prompt.trial(reply_schema))
        try:
            usage = _sent(self.endpoint, self._read_secret, seconds, send).usage
        except Faulted as error:
            return Called(model=self.endpoint.id, fault=error.fault), self._without_secrets(error.said)
        return Called(model=self.endpoint.id, usage=usage, cost=self.endpoint.cost(usage)), ""

    def _without_secrets(self, said: str) -> str:
        """A provider may repeat the request's credentials in its complaint. AWS's are long runs of base 64."""
        if said and self.endpoint.key:
            said = said.replace(self._read_secret(self.endpoint.key), _HIDDEN)
        return " ".join(_TOKEN.sub(_HIDDEN, said).split())[:_MOST_SAID]

    @cached_property
    def adapter(self) -> Adapter:
        if self.endpoint.provider in ("anthropic", "bedrock"):
            from konkyo.models.llm.anthropic_adapter import AnthropicAdapter

            return AnthropicAdapter(self.endpoint)
        from konkyo.models.llm.openai_adapter import OpenAiAdapter

        return OpenAiAdapter(self.endpoint)


def shaped(kind: type[M]) -> Callable[[Any], M]:
    """Providers do not enforce every part of a schema, and some enforce none of it."""

    def read(value: Any) -> M:
        try:
            return kind.model_validate(value, strict=True)
        except ValidationError:
            raise Faulted(MISSHAPEN.kind, MISSHAPEN.detail) from None

    return read


def _json(text: str) -> Any:
    try:
        return from_json(text.encode())
    except ValueError:
        raise Faulted("invalid", "the reply is not JSON") from None
