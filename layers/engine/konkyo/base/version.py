"""The engine's version."""

import hashlib
from functools import cache
from pathlib import Path

__version__ = "0.1.0"


@cache
def build() -> str:
    """The version that traces pin: the release, and a digest of the code and data that actually ran."""
    root = Path(__file__).parents[1]
    sha = hashlib.sha256()
    for path in sorted(root.rglob("*")):
        if path.suffix in {".py", ".json", ".yaml", ".txt", ".tsv"}:
            sha.update(path.read_bytes())
    return f"{__version__}+{sha.hexdigest()[:12]}"
