"""The whole of template.yaml on the emulator, put there by `konkyo deploy`."""

import json
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import httpx

from konkyo.aws.stack import Stack
from konkyo.contract.knowledge import ADD_KNOWLEDGE, LIST_KNOWLEDGE, RETIRE_KNOWLEDGE, Retirement
from konkyo.contract.operation import Nothing
from konkyo.contract.rules import LOAD_RULES, RuleLoad
from konkyo.ingest.uploads import collect
from konkyo.rules import files
from konkyo.sdk.client import Client
from tests.stack.emulator import Emulator
from tests.stack.storage import Storage
from tests.support import KONKYO, ROOT, konkyo

NAME = "konkyo"
TIME_ZONE = "Pacific/Kiritimati"
"""Fourteen hours from UTC, so that a function which ignored it would be noticed."""
DEMO = ROOT / "layers/engine/konkyo/sdk/demo/knowledge"
DEMO_RULES = DEMO.with_name("rules")
LOG_PAGE = 10_000
LEFT_UP = ROOT / ".aws-sam" / "stack.json"


def konkyo_deploy(emulator, *arguments):
    command = [KONKYO, "deploy", "--json", *arguments]
    return subprocess.run(command, env=emulator.environment(), capture_output=True, text=True, check=False)


def deploy(emulator, *arguments):
    done = konkyo_deploy(emulator, *arguments)
    assert done.returncode == 0, done.stderr[-6000:]
    return json.loads(done.stdout)


@dataclass
class Deployed:
    emulator: Emulator
    key: str

    @classmethod
    def create(cls, emulator):
        """With the demo's knowledge and rules."""
        stack = cls(emulator, deploy(emulator, "--time-zone", TIME_ZONE)["key"])
        stack.load(DEMO)
        stack.client.call(LOAD_RULES, RuleLoad(files=files.collect([DEMO_RULES])))
        return stack

    @classmethod
    def left_up(cls):
        """The one that `make stack` is running."""
        assert LEFT_UP.exists(), "No stack is up. Start one with `make stack`."
        saved = json.loads(LEFT_UP.read_text())
        return cls(Emulator(saved["endpoint"], Path(saved["scratch"])), saved["key"])

    @contextmanager
    def announced(self):
        saved = {"endpoint": self.emulator.endpoint, "scratch": str(self.emulator.scratch), "key": self.key}
        LEFT_UP.write_text(json.dumps(saved))
        try:
            yield
        finally:
            LEFT_UP.unlink(missing_ok=True)

    @cached_property
    def described(self):
        return Stack.find(self.emulator.clients, NAME)

    @cached_property
    def ids(self):
        """The physical id of each of the template's resources."""
        pages = self.emulator.client("cloudformation").get_paginator("list_stack_resources").paginate(StackName=NAME)
        found = (each for page in pages for each in page["StackResourceSummaries"])
        return {each["LogicalResourceId"]: each["PhysicalResourceId"] for each in found}

    @cached_property
    def url(self):
        return f"{self.emulator.endpoint}/_aws/execute-api/{self.ids['Gateway']}/live"

    @cached_property
    def http(self):
        """An httpx client with the owner's key."""
        return httpx.Client(base_url=self.url, headers={"X-API-Key": self.key}, timeout=60)

    @cached_property
    def client(self):
        """The same as a konkyo Backend."""
        return Client(self.url, self.key)

    @cached_property
    def storage(self):
        return Storage(self.emulator, self.described.resources)

    def konkyo(self, *arguments, **env):
        return konkyo(*arguments, **{"KONKYO_URL": self.url, "KONKYO_API_KEY": self.key} | env)

    def load(self, *paths):
        """Make these files the whole of the knowledge."""
        if held := [file.name for file in self.client.call(LIST_KNOWLEDGE, Nothing()).files]:
            self.client.call(RETIRE_KNOWLEDGE, Retirement(names=held))
        return self.client.call(ADD_KNOWLEDGE, collect(list(paths))[0])

    def invoke(self, function, event):
        """Call a function, such as "sealer", under its own role."""
        name = self.ids[f"{function.title()}Function"]
        reply = self.emulator.client("lambda").invoke(FunctionName=name, Payload=json.dumps(event))
        result = json.loads(reply["Payload"].read() or "null")
        assert "FunctionError" not in reply, (result, self.logs()[-3000:])
        return result

    def logs(self):
        """Everything in every log group, oldest first."""
        logs = self.emulator.client("logs")
        groups = (group["logGroupName"] for group in logs.describe_log_groups()["logGroups"])
        events = [event for group in groups for event in _events(logs, group)]
        return "\n".join(event["message"] for event in sorted(events, key=lambda event: event["timestamp"]))


def _events(logs, group, start=0):
    """The emulator stops at a full page, and gives no token for the next."""
    page = logs.filter_log_events(logGroupName=group, startTime=start)["events"]
    if len(page) < LOG_PAGE:
        return page
    last = page[-1]["timestamp"]
    return [event for event in page if event["timestamp"] < last] + _events(logs, group, last)
