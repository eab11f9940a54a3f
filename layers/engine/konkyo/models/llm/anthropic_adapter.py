"""Claude, from Anthropic or on Amazon Bedrock."""

from typing import Any, cast

import anthropic

from konkyo.contract.model_calls import Usage, status_fault
from konkyo.models.llm.prompts import CUT_OFF, MISSHAPEN, REFUSED, Completion, Prompt
from konkyo.models.llm.settings import LlmEndpoint
from konkyo.models.llm.transport import NO_KEY, http_client, silence, tokens, unreachable_on

STOPS = {"end_turn": None, "refusal": REFUSED, "schema_enforcement_failed": MISSHAPEN}


class AnthropicAdapter:
    def __init__(self, endpoint: LlmEndpoint) -> None:
        silence("anthropic")
        self._endpoint = endpoint
        self._http = http_client(endpoint.url)

    def complete(self, prompt: Prompt, key: str | None, seconds: float) -> Completion:
        output: Any = {"format": {"type": "json_schema", "schema": prompt.reply_schema}} if prompt.reply_schema else {}
        system: Any = [{"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}]
        if effort := self._endpoint.effort_sent:
            output["effort"] = effort
        try:
            with unreachable_on(anthropic.APIConnectionError):
                message = self._client(key).messages.create(
                    model=self._endpoint.model,
                    max_tokens=prompt.max_tokens or self._endpoint.max_tokens,
                    system=system if prompt.cached else prompt.system,
                    messages=cast(Any, [dict(each) for each in prompt.messages]),
                    output_config=output or anthropic.omit,
                    timeout=seconds,
                )
        except anthropic.APIStatusError as error:
            raise status_fault(error.status_code, error.response.text) from None
        text = "".join(block.text for block in message.content if block.type == "text")
        counts, cached = message.usage, tokens(message.usage.cache_read_input_tokens)
        # Claude's count of input tokens leaves out what was read from the cache or written to it.
        read = tokens(counts.input_tokens) + tokens(counts.cache_creation_input_tokens) + cached
        usage = Usage(input_tokens=read, output_tokens=tokens(counts.output_tokens), cached_tokens=cached)
        return Completion(text, usage, STOPS.get(message.stop_reason or "", CUT_OFF))

    def _client(self, key: str | None) -> anthropic.Anthropic | anthropic.AnthropicBedrock:
        url, region = self._endpoint.url, self._endpoint.region
        client: anthropic.Anthropic | anthropic.AnthropicBedrock
        if region:
            client = anthropic.AnthropicBedrock(
                aws_region=region, base_url=url, max_retries=0, http_client=self._http, open_telemetry=False
            )
            # With no key it signs with the AWS credentials. The constructor would take one from the environment.
            client.api_key = key
        else:
            client = anthropic.Anthropic(
                api_key=key or NO_KEY, base_url=url, max_retries=0, http_client=self._http, open_telemetry=False
            )
        # No option keeps ANTHROPIC_CUSTOM_HEADERS out, and it may hold another service's key.
        client._custom_headers = {}
        return client
