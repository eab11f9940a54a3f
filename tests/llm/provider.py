"""A loopback server that speaks the Anthropic, Bedrock, OpenAI and TypeSafe formats, and fails on request."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

USAGE = {"input_tokens": 1000, "output_tokens": 100}
KEYWORDS = {
    "$defs",
    "additionalProperties",
    "anyOf",
    "description",
    "enum",
    "items",
    "properties",
    "required",
    "title",
    "type",
}


class Status(NamedTuple):
    code: int


class Raw(NamedTuple):
    """In place of the model's text. `stop` is refusal or max_tokens."""

    text: str
    stop: str = "end_turn"


class Body(NamedTuple):
    """In place of the whole HTTP body."""

    text: str


HANG, TRICKLE = "hang", "trickle"


class Received(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def data(self):
        """What the engine gave the model to look at."""
        return json.loads(self.body["messages"][-1]["content"]) if "messages" in self.body else self.body

    @property
    def schema(self):
        return _schema_in(self.body)


class Provider(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.received = []
        self.closing = threading.Event()
        self.model = lambda request: Status(500)

    def endpoint(self, provider="openai", **more):
        model = "anthropic.test-model" if provider == "bedrock" else "test-model"
        return {"provider": provider, "model": model, "base_url": self.url, "timeout": 120, **more}


def _schema_in(body):
    wanted = body.get("output_config", {}).get("format") or body.get("response_format", {}).get("json_schema", {})
    return wanted.get("schema", {})


def acceptable(schema):
    """Whether both Claude's structured outputs and OpenAI's strict mode take it. Either answers 400 otherwise."""
    properties = schema.get("properties", {})
    closed = schema.get("additionalProperties") is False and set(schema.get("required", ())) == properties.keys()
    parts = [*properties.values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ())]
    return (
        (schema.keys() == {"$ref"} or schema.keys() <= KEYWORDS)
        and (closed or schema.get("type") != "object")
        and all(map(acceptable, parts + ([schema["items"]] if "items" in schema else [])))
    )


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.received.append(request)
        with suppress(ConnectionError):
            self._act(self.server.model(request) if acceptable(_schema_in(body)) else Status(400))

    def _act(self, outcome):
        if outcome == HANG:
            self.server.closing.wait()
        elif outcome == TRICKLE:
            self._send(200, "", length=10**6)
            while not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
        elif isinstance(outcome, Status):
            self._send(outcome.code, json.dumps({"error": {"message": f"you sent {dict(self.headers)}"}}))
        elif isinstance(outcome, Body):
            self._send(200, outcome.text)
        else:
            self._send(200, json.dumps(self._wrapped(outcome)))

    def _wrapped(self, outcome):
        if self.path.endswith("/systemone"):
            return {"model": "test-model", "answers": outcome, "usage": USAGE}
        text, stop = outcome if isinstance(outcome, Raw) else Raw(json.dumps(outcome))
        if not self.path.endswith("/chat/completions"):
            return {"type": "message", "content": [{"type": "text", "text": text}], "stop_reason": stop, "usage": USAGE}
        message = {"role": "assistant", "content": text, "refusal": "No." if stop == "refusal" else None}
        return {
            "choices": [{"message": message, "finish_reason": "length" if stop == "max_tokens" else "stop"}],
            "usage": {"prompt_tokens": USAGE["input_tokens"], "completion_tokens": USAGE["output_tokens"]},
        }

    def _send(self, status, text, length=None):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(length or len(text.encode())))
        self.send_header("Retry-After", "30")
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield provider
        finally:
            provider.closing.set()
            provider.shutdown()


def classified(*odds):
    """An LLM's typed decisions: for each question, the probabilities of its options."""
    return {"answers": [{"id": f"q{number}", "probabilities": each} for number, each in enumerate(odds, 1)]}
