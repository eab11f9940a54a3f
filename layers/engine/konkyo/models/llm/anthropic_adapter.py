"""Claude, from Anthropic or on Amazon Bedrock."""

from typing import Any, cast

import anthropic

from konkyo.contract.model_calls import status_fault
from konkyo.models.llm.prompts import CUT_OFF, MISSHAPEN, REFUSED, Completion, Prompt
from konkyo.models.llm.settings import LlmEndpoint
from konkyo.models.llm.transport import NO_KEY, http_client, silence, unreachable_on, usage_of

STOPS = {"end_turn": None, "refusal": REFUSED, "schema_enforcement_failed": MISSHAPEN}


class AnthropicAdapter:
    def __init__(self, endpoint: LlmEndpoint) -> None:
        silence("anthropic")
        self._endpoint = endpoint
        self._http = http_client(endpoint.url)

    def complete(self, prompt: Prompt, key: str | None, seconds: float) -> Completion:
        output: Any = {"format": {"type": "json_schema", "schema": prompt.reply_schema}}
        if effort := self._endpoint.effort_sent:
            output["effort"] = effort
        try:
            with unreachable_on(anthropic.APIConnectionError):
                message = self._client(key).messages.create(
                    model=self._endpoint.model,
                    max_tokens=self._endpoint.max_tokens,
                    system=prompt.system,
                    messages=cast(Any, [dict(each) for each in prompt.messages]),
                    output_config=output,
                    timeout=seconds,
                )
        except anthropic.APIStatusError as error:
            raise status_fault(error.status_code) from None
        text = "".join(block.text for block in message.content if block.type == "text")
        usage = usage_of(message.usage.input_tokens, message.usage.output_tokens)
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
