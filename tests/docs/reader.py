"""A reader who types in a page's examples, from top to bottom, in a folder that holds `files/` and a store."""

import json
import os
import pty
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from konkyo.answers.label_files import read_labels
from konkyo.contract.asking import ToolCall
from konkyo.contract.knowledge import File
from konkyo.contract.replay import ReplayResult
from konkyo.ingest.readers import read_file
from konkyo.pipeline.config import Config
from konkyo.rules.files import read_rules
from tests.docs.manual import SHELLS
from tests.support import KONKYO, server

PRELUDE = """
set -o pipefail
curl() { command curl --silent --show-error --fail-with-body "$@"; }
"""
# A forgotten marker must not reach anybody's account.
OUTSIDE = re.compile(r"\b(konkyo deploy|sam|aws|pip|git) |https://")
# These exit with 1 to report what they found.
FINDINGS = re.compile(r"konkyo (evaluate|calibrate)\b")
# What may differ between the output on a page and that of a run.
VARIES = re.compile(r"[\da-f]{8}-[\da-f…-]+|\d{4}-\d\d-\d\d(T[\d:.]+Z)?|ASSERT|HEDGE|(?<=confidence )[\d.]+")


@dataclass
class Reader:
    folder: Path
    url: str
    """A server with the demo, in place of the one at port 8082."""
    answer_id: str
    verdict_id: str
    exported: dict = field(default_factory=dict)

    def follow(self, page):
        with ExitStack() as self._servers:
            for example in page.examples:
                try:
                    if example.runs:
                        self._try(example)
                except Exception as error:
                    error.add_note(f"In the example at {example.place}")
                    raise

    def _try(self, example):
        match example.language:
            case language if language in SHELLS:
                for command in example.commands():
                    self._type(command)
            case "python":
                done = self._run(sys.executable, "-c", self._filled(example.text))
                assert done.returncode == 0, done.stderr
            case "yaml":
                self._load_yaml(self._filled(example.text))
            case "json":
                self._check_json(json.loads(self._filled(example.text)))
            case "csv" if example.text.startswith("question,quote"):
                assert read_labels("example.csv", example.text.encode())
            case "csv" | "markdown":
                name = "example.csv" if example.language == "csv" else "example.md"
                # Front matter alone is no document.
                assert read_file(name, example.text.encode() + b"\nText.\n" * (example.language == "markdown"))
            case language:
                assert language in ("", "text", "js"), f"Nothing here runs {language}"

    def _filled(self, text):
        trace_id = self.verdict_id if "konkyo corrections" in text else self.answer_id
        text = text.replace("<40-digit commit>", "a" * 40)
        text = re.sub(r'TRACE_ID(\.\.\.)?|(?<=_id": ")…', trace_id, text)
        return re.sub(r"(http://)?(localhost|127\.0\.0\.1):8082", self.url, text)

    def _run(self, *command):
        """With none of the developer's credentials, and at a terminal, where it answers yes if asked."""
        env = self.exported | {
            "PATH": f"{KONKYO.parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": self.folder,
            "KONKYO_MODELS": "none",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        keyboard, terminal = pty.openpty()
        try:
            os.write(keyboard, b"y\n")
            return subprocess.run(
                command, stdin=terminal, cwd=self.folder, env=env, capture_output=True, encoding="utf-8", timeout=600
            )
        finally:
            os.close(keyboard)
            os.close(terminal)

    def _type(self, command):
        text = self._filled(command.text).removeprefix(".venv/bin/")
        assert not OUTSIDE.search(text), f"This would leave the machine. Mark its block as not run: {text}"
        match shlex.split(text, comments=True):
            case ["make", *_] | ["source", ".venv/bin/activate"]:
                pass  # These tests already run under both.
            case ["export", *settings]:
                self.exported.update(each.split("=", 1) for each in settings)
            case ["konkyo", "serve", *arguments]:
                self._servers.enter_context(server(self.folder / ".konkyo", *map(self._placed, arguments)))
            case _:
                done = self._run("bash", "-c", PRELUDE + text)
                said = f"$ {command.text}{done.stdout}{done.stderr}"
                assert done.returncode in ((0, 1) if FINDINGS.search(text) else (0,)), said
                assert not re.search(r'^Error: |^Traceback |"error": ?\{', done.stdout + done.stderr, re.M), said
                if command.output:
                    shown, printed = (VARIES.sub("…", each).split() for each in (command.output, done.stdout))
                    assert printed[: len(shown)] == shown, said

    def _placed(self, argument):
        return self.folder / argument if (self.folder / argument).exists() else argument

    def _load_yaml(self, text):
        """A first line such as `# rules.yaml` also saves it under that name."""
        named = re.match(r"# (\S+\.yaml)\n", text)
        path = self.folder / (named[1] if named else "example.yaml")
        path.write_text(text, encoding="utf-8")
        if re.search(r"^(rules:|- )", text, re.M):
            assert read_rules([File(name=path.name, data=text.encode())])
        else:
            Config.read(path)

    def _check_json(self, content):
        match content:
            case {"goal": _}:
                sent = httpx.post(f"{self.url}/api/v1/run", json={"envelope": content}, timeout=600)
                assert sent.is_success, sent.text
            case {"mcpServers": {"konkyo": {"args": arguments}}}:
                done = self._run(KONKYO, *arguments, "--help")
                assert done.returncode == 0, done.stderr
            case {"layer": _}:
                ReplayResult.model_validate(content)
            case {"tool": _}:
                ToolCall.model_validate(content)
