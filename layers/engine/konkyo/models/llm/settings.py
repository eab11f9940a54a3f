"""Which outside models are used. None is, unless the config names it."""

import re
from typing import Annotated, Any, Literal, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from konkyo.base.model import Model, added
from konkyo.contract.model_calls import Usage
from konkyo.models.llm.secrets import Secret

Tier = Literal["small", "large"]
Effort = Literal["none", "minimal", "low", "medium", "high"]

_THINKS_UNASKED = re.compile(
    r"claude-[a-z]{1,20}-[5-9]|gemini-(2\.5|[3-9]|[a-z-]{1,20}-latest)|gpt-oss"
    # OpenAI's chat models do not reason, and its pro models take no effort as low as this.
    r"|(gpt-[5-9]|(^|/)o[1-9]\b)(?!.{0,20}-(chat|pro))"
)
"""These think at length by default, which takes a request's time and the reply's tokens. Older ones refuse `effort`."""
_CLAUDE_ON_BEDROCK = re.compile(r"anthropic\.|:(application-inference-profile|provisioned-model)/")
"""The last two kinds of ARN do not say whose model they stand for."""


class _Home(NamedTuple):
    url: str
    key_variable: str | None = None


HOMES = {
    "anthropic": _Home("https://api.anthropic.com", "ANTHROPIC_API_KEY"),
    "bedrock": _Home("https://bedrock-runtime.{region}.amazonaws.com"),
    "openai": _Home("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "gemini": _Home("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    "deepseek": _Home("https://api.deepseek.com", "DEEPSEEK_API_KEY"),
    "vllm": _Home("http://127.0.0.1:8000/v1"),
    "ollama": _Home("http://127.0.0.1:11434/v1"),
    "typesafe": _Home("https://api.typesafe.ai", "TYPESAFE_API_KEY"),
}


def _plain_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("give an http or https URL")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError("give the URL without a password or a query, and name the key in api_key")
    return url.rstrip("/")


class Price(Model):
    """For a million tokens, in any one currency."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)
    cached: float | None = added(None, ge=0, allow_inf_nan=False)
    """For input that is read from the provider's cache. Without it, that is priced as any other."""


class Endpoint(Model):
    provider: str
    model: str = Field(min_length=1, max_length=300)
    base_url: Annotated[str, AfterValidator(_plain_url)] | None = None
    api_key: Secret | None = None
    timeout: float = Field(15, gt=0, le=300)
    price: Price | None = None

    @property
    def id(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def url(self) -> str:
        return self.base_url or HOMES[self.provider].url.format(**dict(self))

    @property
    def key(self) -> Secret | None:
        """A provider's usual variable goes only to that provider's own address."""
        usual = HOMES[self.provider].key_variable
        return self.api_key or (Secret(env=usual) if usual and not self.base_url else None)

    def cost(self, usage: Usage) -> float | None:
        if self.price is None:
            return None
        price = self.price
        saved = 0 if price.cached is None else usage.cached_tokens * (price.input - price.cached)
        return round((usage.input_tokens * price.input - saved + usage.output_tokens * price.output) / 1e6, 8)


class LlmEndpoint(Endpoint):
    provider: Literal["anthropic", "bedrock", "openai", "gemini", "deepseek", "vllm", "ollama"]
    region: str | None = Field(None, pattern=r"^[a-z]{2,4}(-[a-z]+)+-\d+$")
    max_tokens: int = Field(2048, ge=16, le=16_000)
    effort: Effort | None = None

    @property
    def effort_sent(self) -> Effort | None:
        return self.effort or ("low" if _THINKS_UNASKED.search(self.model) else None)

    @model_validator(mode="after")
    def _placed(self) -> Self:
        if (self.provider == "bedrock") != (self.region is not None):
            raise ValueError("bedrock needs a region, and no other provider takes one")
        if self.provider == "bedrock" and not _CLAUDE_ON_BEDROCK.search(self.model):
            raise ValueError(
                "bedrock is for Claude, whose ids hold `anthropic.`. "
                "For another model, give `provider: openai` and the base_url of an OpenAI-compatible endpoint"
            )
        if self.provider in ("anthropic", "bedrock") and self.effort in ("none", "minimal"):
            raise ValueError("Claude's effort is low, medium or high")
        return self


class TypeSafeEndpoint(Endpoint):
    provider: Literal["typesafe"]


class LlmSettings(Model):
    small: LlmEndpoint
    large: LlmEndpoint | None = None
    intent: bool = Field(True, exclude=True)
    """It has no effect. Configs and deployments from release 0.1.0 may hold it."""
    local_from: float = Field(0.95, ge=0, le=1.01)
    """A local assertion this confident goes out without an LLM's review. Above 1, every answer is reviewed."""

    @property
    def tiers(self) -> dict[Tier, LlmEndpoint]:
        return {"small": self.small, "large": self.large} if self.large else {"small": self.small}


class DecisionSettings(Model):
    backend: Literal["local", "llm", "typesafe"] = "local"
    endpoint: TypeSafeEndpoint | None = None


def _one_model(value: Any) -> Any:
    if not isinstance(value, dict) or "provider" not in value:
        return value
    shared = {name: value[name] for name in ("intent", "local_from") if name in value}
    return {"small": {name: field for name, field in value.items() if name not in shared}, **shared}


def _back_end(value: Any) -> Any:
    if isinstance(value, dict) and not value.keys() & DecisionSettings.model_fields.keys():
        return {"backend": "typesafe", "endpoint": value}
    return {"backend": value} if isinstance(value, str) else value


class Providers(Model):
    llm: Annotated[LlmSettings | None, BeforeValidator(_one_model)] = None
    decisions: Annotated[DecisionSettings, BeforeValidator(_back_end)] = DecisionSettings()

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.decisions.backend == "llm" and self.llm is None:
            raise ValueError("`decisions: llm` needs an `llm` section")
        if (self.decisions.backend == "typesafe") != (self.decisions.endpoint is not None):
            raise ValueError("give `decisions` as local, llm, or {provider: typesafe, model: NAME}")
        return self

    def providers(self) -> "Providers":
        """Without the rest of the config."""
        return Providers(llm=self.llm, decisions=self.decisions)

    def endpoints(self) -> dict[str, Endpoint]:
        small, large = (self.llm.small, self.llm.large) if self.llm else (None, None)
        remote = small if self.decisions.backend == "llm" else self.decisions.endpoint
        return {role: each for role, each in (("small", small), ("large", large), ("decisions", remote)) if each}

    def provider_ids(self) -> dict[str, str]:
        """What a trace pins. The stages go by this, not by the config, so that a replay needs none."""
        return {role: each.id for role, each in self.endpoints().items()}
