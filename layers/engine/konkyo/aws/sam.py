"""Building the stack and changing it, through the SAM command line."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import yaml

from konkyo.base.canonical import digest
from konkyo.base.errors import BadInput, KonkyoError

CLONE = Path(__file__).parents[4]
TEMPLATE = CLONE / "template.yaml"
OWN_TOOLS = CLONE / ".venv-stack" / "sam" / "bin"


class Sam:
    def __init__(self) -> None:
        if not TEMPLATE.is_file():
            raise BadInput("Deploying needs a clone of Konkyo. Run `make install` there, and use its .venv/bin/konkyo.")
        self._path = os.pathsep.join([str(OWN_TOOLS), os.environ.get("PATH", "")])
        if not all(shutil.which(program, path=self._path) for program in ("sam", "python3.13")):
            raise BadInput("Deploying needs the SAM CLI and Python 3.13. With Python 3.13, `make tools` installs SAM.")

    def parameters(self) -> dict[str, str]:
        """Each with its default. SAM ignores an override that the template does not have."""
        declared = yaml.load(TEMPLATE.read_bytes(), yaml.BaseLoader)["Parameters"]
        return {name: each.get("Default", "") for name, each in declared.items()}

    def build(self) -> None:
        # SAM looks for changes only inside a layer's folder, so it would miss one in the script that builds them.
        recipe = digest((CLONE / "layers" / "build.py").read_bytes())[:8]
        self._run("build", "--cached", "--parallel", "--cache-dir", f".aws-sam/cache/{recipe}")

    def deploy(self, stack: str, region: str, parameters: Mapping[str, str]) -> None:
        """A parameter that is not given keeps its value."""
        overrides = (f'{name}="{value}"' for name, value in parameters.items())
        self._run(
            *("deploy", "--stack-name", stack, "--region", region, "--resolve-s3", "--s3-prefix", stack),
            *("--capabilities", "CAPABILITY_IAM", "--no-confirm-changeset", "--no-fail-on-empty-changeset"),
            *("--no-progressbar", "--parameter-overrides", *overrides),
        )

    def _run(self, *arguments: str) -> None:
        environment = {"SAM_CLI_TELEMETRY": "0", **os.environ, "PATH": self._path}
        if subprocess.run(["sam", *arguments], cwd=CLONE, env=environment, stdout=sys.stderr, check=False).returncode:
            raise KonkyoError(f"`sam {arguments[0]}` failed. Its output is above.")
