"""The columns of the table: how each is opened, and how a feature is sent through it."""

import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from konkyo.contract.knowledge import LIST_KNOWLEDGE, RETIRE_KNOWLEDGE
from konkyo.contract.rules import RETIRE_RULES
from konkyo.sdk.client import Client
from tests.benchmarks.inputs import opened
from tests.benchmarks.scene import KEY
from tests.browser.pages import QUIET_FLAGS, sign_in
from tests.stack.deployed import LEFT_UP, Deployed, deploy
from tests.stack.emulator import TOOLS, run_emulator
from tests.support import KONKYO, environment
from tests.ways import MCP_ACCEPT

SHOW = """async act => {
    const frame = () => new Promise(requestAnimationFrame);
    const before = document.querySelector("main").textContent;
    if (act.route) location.hash = `#/${act.route}`;
    else document.querySelector("textarea").form.requestSubmit();
    do await frame();
    while (document.querySelector("main").textContent === before || document.querySelector(".busy"));
    await frame();
}"""


def request(feature, scene):
    if feature.work:
        return feature.work(scene)
    if feature.operation:
        given = feature.fields(scene)
        given = feature.operation.parse(given) if isinstance(given, dict) else given
        return partial(feature.sender(scene).call, feature.operation, given)
    return partial(_post, scene.http, *feature.post(scene))


def command(feature, scene):
    if feature.work:
        return feature.work(scene)
    given = feature.command
    return partial(_run, scene, given.split() if isinstance(given, str) else given(scene))


def view(feature, scene):
    route = feature.view if isinstance(feature.view, str) else feature.view(scene)
    show = partial(scene.page.evaluate, SHOW)
    show({"route": "nowhere"})
    if isinstance(route, str):
        return partial(show, {"route": route})
    show({"route": route[0]})
    scene.page.locator("textarea").fill(route[1])
    return partial(show, {})


def _post(http, path, body, sign):
    reply = http.post(path, json=body, headers=MCP_ACCEPT).raise_for_status().text
    assert sign in reply, reply


def _run(scene, arguments):
    env, pipe = environment(**scene.variables), subprocess.PIPE
    with subprocess.Popen([KONKYO, *arguments], stdout=subprocess.DEVNULL, stderr=pipe, env=env) as process:
        threading.Thread(target=_watch_memory, args=(scene, process), daemon=True).start()
        said = process.stderr.read()
    stopped = (arguments[0], process.returncode) == ("evaluate", 1) and b"Error" not in said  # By a rule.
    assert process.returncode == 0 or stopped, said


def _watch_memory(scene, process):
    """From /proc, as rusage would count this process's memory too."""
    with suppress(OSError, IndexError):
        while True:
            time.sleep(0.05)
            status = Path(f"/proc/{process.pid}/status").read_text()
            scene.peak_megabytes = int(status.split("VmHWM:")[1].split()[0]) // 1024


@contextmanager
def in_process(scene):
    with opened(scene.data, scene.models) as service:
        service.engine.warm()
        yield replace(scene, backend=service)


@contextmanager
def over_http(scene):
    with scene.server() as (_, http), Client(str(http.base_url), KEY) as client:
        http.headers["X-API-Key"] = KEY
        yield replace(scene, backend=client, http=http)


@contextmanager
def in_shell(scene):
    with opened(scene.data, scene.models) as service:
        yield replace(scene, backend=service)


@contextmanager
def in_console(scene):
    with over_http(scene) as served, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_FLAGS).new_page()
        page.goto(f"{served.http.base_url}#/ask")
        sign_in(page, KEY)
        page.locator("textarea").wait_for()
        yield replace(served, page=page)


@contextmanager
def stack():
    """The one that `make stack` is running, or else a new one without models."""
    if LEFT_UP.exists():
        yield Deployed.left_up()
        return
    with tempfile.TemporaryDirectory() as scratch, run_emulator(Path(scratch)) as emulator:
        yield Deployed(emulator, deploy(emulator, "--models", "none", "--time-zone", "UTC")["key"])


@contextmanager
def on_aws(scene, deployed):
    """Its files and rules are retired afterwards. The emulator cannot hold the large log."""
    scene = replace(scene, backend=deployed.client, http=deployed.http)

    def files():
        return {file.name for file in scene.call(LIST_KNOWLEDGE).files}

    before = files()
    scene.size.furnish(deployed.client)
    try:
        yield scene
    finally:
        scene.call(RETIRE_KNOWLEDGE, names=sorted(files() - before))
        scene.call(RETIRE_RULES, rule_ids=[rule["id"] for rule in scene.size.rules])


class Interface(NamedTuple):
    name: str
    floor: float | None
    """The least aim, in milliseconds, that the interface's own cost leaves room for. None: it has no aims."""
    takes: tuple[str, ...]
    """A feature goes through it if it has one of these."""
    open: Callable
    prepare: Callable
    """Gives the work to be timed."""
    present: bool = True

    def carries(self, feature):
        return self.name in feature.only if feature.only else any(getattr(feature, name) for name in self.takes)


AWS = Interface("AWS", None, ("operation", "post"), on_aws, request, (TOOLS / "emulator").exists())
INTERFACES = (
    Interface("In process", 0, ("operation",), in_process, request),
    Interface("HTTP", 15, ("operation", "post"), over_http, request),
    Interface("CLI", 500, ("command",), in_shell, command),
    Interface("Console", 200, ("view",), in_console, view, bool(shutil.which("chromium"))),
    AWS,
)
