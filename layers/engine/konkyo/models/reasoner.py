"""The configured models behind one object. Each is made on first use."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from konkyo.base.errors import BadInput
from konkyo.contract.model_calls import Fault, seconds_until
from konkyo.contract.typed_questions import Decisions, Inquiry, Noul
from konkyo.models.llm.secrets import ReadSecret, secret_reader
from konkyo.models.llm.settings import Providers, Tier
from konkyo.models.typed.local import Entail, LocalDecider

if TYPE_CHECKING:
    from konkyo.models.llm.client import Llm

BackEnd = Literal["local", "llm", "typesafe"]
Decider = Callable[[Inquiry, float], Decisions]
"""It is given a deadline, in seconds since the epoch."""

NO_LLM = Fault(kind="unconfigured", detail="no LLM is configured")
_PROBE = Inquiry(state="The door is open.", questions={"probe": Noul(instructions="The door is open.")})


def _no_secrets_manager(name: str) -> str:
    raise BadInput(f"The secret {name} cannot be read from here.")


class Reasoner:
    def __init__(self, providers: Providers, read_secret: ReadSecret | None, entail: Entail | None) -> None:
        self.providers = providers
        self.read_secret = read_secret or secret_reader(_no_secrets_manager)
        self._entail = entail

    def decide(self, inquiry: Inquiry, deadline: float, back_end: BackEnd | None = None) -> Decisions:
        """By the configured back end, unless another is named."""
        back_end = back_end or self.providers.decisions.backend
        if decider := self._deciders.get(back_end):
            return decider(inquiry, deadline)
        return Decisions(model=back_end, fault=Fault(kind="unconfigured", detail=f"{back_end} is not configured"))

    def probe(self, deadline: float, back_end: BackEnd) -> Decisions:
        """Whether a back end answers at all. An LLM is sent no schema, as compiling one can look like an outage."""
        if back_end == "llm" and (llm := self.llm("small")):
            return Decisions(**dict(llm.probe(seconds_until(deadline, llm.endpoint.timeout))[0]))
        return self.decide(_PROBE, deadline, back_end)

    def llm(self, tier: Tier) -> "Llm | None":
        return self._llms.get(tier)

    def prepare(self) -> None:
        """A key that is missing stops the start, and no question's deadline pays for importing an SDK."""
        for endpoint in self.providers.endpoints().values():
            if endpoint.key:
                self.read_secret(endpoint.key)
        for llm in self._llms.values():
            _ = llm.adapter

    @cached_property
    def _llms(self) -> "dict[Tier, Llm]":
        if (settings := self.providers.llm) is None:
            return {}
        from konkyo.models.llm.client import Llm

        small = Llm(settings.small, self.read_secret)
        return {"small": small, "large": Llm(settings.large, self.read_secret) if settings.large else small}

    @cached_property
    def _deciders(self) -> dict[BackEnd, Decider]:
        deciders: dict[BackEnd, Decider] = {"local": LocalDecider(self._entail)}
        if llm := self.llm("small"):
            from konkyo.models.typed.by_llm import LlmDecider

            deciders["llm"] = LlmDecider(llm)
        if endpoint := self.providers.decisions.endpoint:
            from konkyo.models.typed.remote import RemoteDecider

            deciders["typesafe"] = RemoteDecider(endpoint, self.read_secret)
        return deciders
