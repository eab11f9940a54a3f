"""The two MCP servers, a loopback stand-in for Tavily, and a service configured with them."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from konkyo.contract.asking import ASK, Question
from konkyo.contract.replay import REPLAY
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.support import ROOT

PLANT = ROOT / "examples" / "plant"
LENDING = {
    "command": ["python", str(ROOT / "tests" / "sources" / "lending_server.py")],
    "env": ["LENDING_LOG"],
    "timeout": 20,
    "allow": [
        "list_books",
        "get_loan",
        "opening_hours",
        "room_status",
        "printer_levels",
        "find_reviews",
        "waive_fines",
    ],
}


def configured(data, **config):
    return open_service(data, Config.checked({"models": "none", **config}))


def ask(service, text, **more):
    return service.call(ASK, Question(text=text, **more))


def replay(service, answer, live=False):
    return service.call(REPLAY, REPLAY.parse({"trace_id": answer.trace_id, "live": live}))


def kind(answer):
    return answer.decision.decision_type


def calls(answer):
    return [{"tool": call.tool, "arguments": call.arguments} for call in answer.tool_calls]


def logged(path):
    """What a server has logged since this was last read."""
    lines = path.read_text().splitlines() if path.exists() else []
    path.write_text("")
    return [json.loads(line) for line in lines]


@contextmanager
def plant_over_http(log):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [sys.executable, PLANT / "server.py", "--port", str(port)]
    with subprocess.Popen(command, env={"PLANT_LOG": str(log)}) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/mcp"
        finally:
            process.terminate()


def page(site, content):
    return {"title": site, "url": f"https://{site}.example/page", "content": content, "score": 0.9, "raw_content": None}


class Loopback(ThreadingHTTPServer):
    """Answers every POST with `status` and `body`, after `delay`, and keeps what it was sent."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status, self.body, self.delay, self.received = 200, b"", 0, []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def finds(self, *pages):
        reply = {"query": "", "answer": None, "images": [], "results": pages, "response_time": 1.2, "request_id": "r"}
        self.body = json.dumps(reply).encode()

    def handle_error(self, *_):
        """A client that has given up is expected."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append((self.path, self.headers["Authorization"], sent))
        time.sleep(self.server.delay)
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(self.server.body(sent) if callable(self.server.body) else self.server.body)

    def log_message(self, *_):
        pass
