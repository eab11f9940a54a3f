"""Any server with OpenAI's chat completions: OpenAI, Gemini, DeepSeek, vLLM, Ollama, llama.cpp."""

import json
from typing import Any

import openai

from konkyo.contract.model_calls import Usage, status_fault
from konkyo.models.llm.prompts import CUT_OFF, REFUSED, Completion, Prompt
from konkyo.models.llm.settings import LlmEndpoint
from konkyo.models.llm.transport import NO_KEY, http_client, silence, tokens, unreachable_on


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
            raise status_fault(error.status_code, error.response.text) from None
        choice, counts = reply.choices[0], reply.usage
        usage = Usage(
            input_tokens=tokens(counts and counts.prompt_tokens),
            output_tokens=tokens(counts and counts.completion_tokens),
            cached_tokens=tokens(
                counts and counts.prompt_tokens_details and counts.prompt_tokens_details.cached_tokens
            ),
        )
        # Gemini names its filters in several ways, and then sends no message.
        if choice.finish_reason == "content_filter" or not choice.message or choice.message.refusal:
            return Completion("", usage, REFUSED)
        return Completion(choice.message.content or "", usage, None if choice.finish_reason == "stop" else CUT_OFF)

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        system, provider, effort = prompt.system, self._endpoint.provider, self._endpoint.effort_sent
        # OpenAI's reasoning models refuse the older name, and some other servers ignore the newer.
        limit = "max_completion_tokens" if provider == "openai" else "max_tokens"
        request: dict[str, Any] = {"model": self._endpoint.model, limit: prompt.max_tokens or self._endpoint.max_tokens}
        if prompt.reply_schema and provider == "deepseek":
            # It can be held to JSON, but not to a schema.
            request["response_format"] = {"type": "json_object"}
            system += f"\n\nReply with JSON that fits this schema: {json.dumps(prompt.reply_schema)}"
        elif prompt.reply_schema:
            shape = {"name": "reply", "strict": True, "schema": prompt.reply_schema}
            request["response_format"] = {"type": "json_schema", "json_schema": shape}
        if provider == "deepseek" and effort in (None, "none"):
            # It thinks unless it is told not to, and has a switch of its own for that.
            request["extra_body"] = {"thinking": {"type": "disabled"}}
        elif effort:
            request["reasoning_effort"] = effort
        return request | {"messages": [{"role": "system", "content": system}, *map(dict, prompt.messages)]}

    def _client(self, key: str | None) -> openai.OpenAI:
        client = openai.OpenAI(
            api_key=key or NO_KEY, base_url=self._endpoint.url, max_retries=0, http_client=self._http
        )
        # The constructor takes these from the environment, where they may be meant for another service.
        client.organization = client.project = client.admin_api_key = None
        client._custom_headers = {}
        return client
