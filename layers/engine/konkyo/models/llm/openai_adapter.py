"""Any server with OpenAI's chat completions: OpenAI, Gemini, DeepSeek, vLLM, Ollama, llama.cpp."""

import json
from typing import Any

import openai

from konkyo.contract.model_calls import status_fault
from konkyo.models.llm.prompts import CUT_OFF, REFUSED, Completion, Prompt
from konkyo.models.llm.settings import LlmEndpoint
from konkyo.models.llm.transport import NO_KEY, http_client, silence, unreachable_on, usage_of


class OpenAiAdapter:
    def __init__(self, endpoint: LlmEndpoint) -> None:
        silence("openai")
        self._endpoint = endpoint
        self._http = http_client(endpoint.url)

    def complete(self, prompt: Prompt, key: str | None, seconds: float) -> Completion:
        try:
            with unreachable_on(openai.APIConnectionError):
                reply = self._client(key).chat.completions.create(**self._request(prompt), timeout=seconds)
        except openai.APIStatusError as error:
            raise status_fault(error.status_code) from None
        choice, counts = reply.choices[0], reply.usage
        usage = usage_of(counts and counts.prompt_tokens, counts and counts.completion_tokens)
        # Gemini names its filters in several ways, and then sends no message.
        if choice.finish_reason == "content_filter" or not choice.message or choice.message.refusal:
            return Completion("", usage, REFUSED)
        return Completion(choice.message.content or "", usage, None if choice.finish_reason == "stop" else CUT_OFF)

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        system, provider = prompt.system, self._endpoint.provider
        shape: dict[str, Any] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": prompt.reply_schema},
        }
        if provider == "deepseek":
            # It can be held to JSON, but not to a schema.
            shape = {"type": "json_object"}
            system += f"\n\nReply with JSON that fits this schema: {json.dumps(prompt.reply_schema)}"
        return {
            "model": self._endpoint.model,
            "messages": [{"role": "system", "content": system}, *map(dict, prompt.messages)],
            "response_format": shape,
            "reasoning_effort": self._endpoint.effort_sent or openai.omit,
            # OpenAI's reasoning models refuse the older name, and some other servers ignore the newer.
            "max_completion_tokens" if provider == "openai" else "max_tokens": self._endpoint.max_tokens,
        }

    def _client(self, key: str | None) -> openai.OpenAI:
        client = openai.OpenAI(
            api_key=key or NO_KEY, base_url=self._endpoint.url, max_retries=0, http_client=self._http
        )
        # The constructor takes these from the environment, where they may be meant for another service.
        client.organization = client.project = client.admin_api_key = None
        client._custom_headers = {}
        return client
