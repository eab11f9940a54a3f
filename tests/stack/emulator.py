"""ministack on loopback, with IAM enforced."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import boto3
import httpx
import pytest
from botocore.config import Config

from konkyo.storage.aws.clients import Clients
from tests.support import ROOT

TOOLS = ROOT / ".venv-stack"
REGION = "us-east-1"
PATIENT = Config(read_timeout=300, retries={"total_max_attempts": 1}, inject_host_prefix=False)


def tool(name, program):
    if not (TOOLS / name / ".installed").exists():
        pytest.skip("needs SAM and ministack, which `make test` installs when it finds Python 3.13")
    return TOOLS / name / "bin" / program


def offline_environment(scratch):
    """Dummy keys, and nothing that would make SAM or an SDK call out."""
    (scratch / "sam").mkdir(parents=True, exist_ok=True)
    (scratch / "sam" / "metadata.json").write_text(json.dumps({"lastVersionCheck": 2**33, "telemetryEnabled": False}))
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("AWS_", "KONKYO_")) or k == "KONKYO_CACHE"}
    return inherited | {
        "PATH": os.pathsep.join([str(TOOLS / "sam" / "bin"), os.environ["PATH"]]),
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": REGION,
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_DISABLE_HOST_PREFIX_INJECTION": "true",
        "POWERTOOLS_TRACE_DISABLED": "true",
        "SAM_CLI_TELEMETRY": "0",
        "TMPDIR": str(scratch),
        "SAM_CLI_POLL_DELAY": "0.5",
        "__SAM_CLI_APP_DIR": str(scratch / "sam"),
    }


@dataclass
class Emulator:
    endpoint: str
    scratch: Path

    def session(self, key="test", secret="test", token=None):
        return boto3.Session(key, secret, token, REGION)

    @cached_property
    def clients(self):
        return Clients(self.session(), self.endpoint)

    def client(self, service):
        """As the account's owner."""
        return self._owner(service)

    @cached_property
    def _owner(self):
        return Clients(self.session(), self.endpoint, PATIENT)

    def environment(self):
        return offline_environment(self.scratch) | {"AWS_ENDPOINT_URL": self.endpoint}


@contextmanager
def run_emulator(scratch):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    emulator = Emulator(f"http://127.0.0.1:{port}", scratch)
    settings = {
        "AUTH": "true",
        "BIND_HOST": "127.0.0.1",
        "GATEWAY_PORT": str(port),
        "IOT_MTLS_ENABLED": "0",
        "SFTP_ENABLED": "0",
        "LAMBDA_EXECUTOR": "local",
        # As in a new account.
        "LAMBDA_ACCOUNT_CONCURRENCY": "10",
        "LOG_LEVEL": "WARNING",
    }
    # Tracing is on, as on Lambda. Nobody reads the segments.
    daemon = socket.socket(type=socket.SOCK_DGRAM)
    daemon.bind(("127.0.0.1", 0))
    settings |= {"POWERTOOLS_TRACE_DISABLED": "false", "AWS_XRAY_DAEMON_ADDRESS": "{}:{}".format(*daemon.getsockname())}
    command = [tool("emulator", "python"), "-P", Path(__file__).with_name("emulator_main.py")]
    environment = emulator.environment() | settings
    with (scratch / "emulator.log").open("w") as log:
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log, start_new_session=True)
    try:
        while not _answers(emulator.endpoint):
            assert process.poll() is None, (scratch / "emulator.log").read_text()
            time.sleep(0.1)
        yield emulator
    finally:
        # The whole group, as every warm function is a child of it.
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        daemon.close()


def _answers(endpoint):
    try:
        return httpx.get(f"{endpoint}/_ministack/health", timeout=30).is_success
    except httpx.TransportError:
        return False
