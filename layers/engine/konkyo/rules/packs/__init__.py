"""Domain packs. A pack is a Python package, here or under the entry point group `konkyo.packs`, that holds:

    __init__.py   FUNCTIONS: dict[str, Function], which expressions call as `pack.name(...)`
    pack.yaml     its Manifest
    rules.yaml    rules that an owner may load

The names exported here are all that a pack may import from Konkyo.
"""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from importlib.resources import files
from pkgutil import iter_modules
from typing import Literal

from konkyo.base.errors import NotFound
from konkyo.base.model import Model
from konkyo.base.text import fold
from konkyo.rules.expressions.calls import Function
from konkyo.rules.expressions.dates import DATE_FUNCTIONS
from konkyo.rules.expressions.functions import FUNCTIONS
from konkyo.rules.values import Number

__all__ = ["Function", "Number"]


class Manifest(Model):
    format: Literal[1] = 1
    name: str
    version: str
    description: str
    prompt: str = ""
    """What a model is told when it judges a rule whose domain is the pack's name."""


@cache
def installed() -> dict[str, str]:
    """The module of each pack."""
    outside = {point.name: point.module for point in entry_points(group="konkyo.packs")}
    return outside | {module.name: f"{__name__}.{module.name}" for module in iter_modules(__path__)}


@cache
def functions() -> dict[str, Function]:
    modules = {pack: import_module(module) for pack, module in installed().items()}
    own = {f"{pack}.{name}": each for pack, module in modules.items() for name, each in module.FUNCTIONS.items()}
    return FUNCTIONS | DATE_FUNCTIONS | own


def read(pack: str, name: str) -> bytes:
    if pack not in installed():
        raise NotFound(f"There is no pack {pack}. There are: {', '.join(sorted(installed()))}.")
    return files(installed()[pack]).joinpath(name).read_bytes()


@cache
def manifest(pack: str) -> Manifest:
    import yaml

    return Manifest.checked(yaml.safe_load(read(pack, "pack.yaml")), f"pack {pack}")


def guidance(scope: Mapping[str, tuple[str, ...]]) -> str:
    return "\n".join(manifest(pack).prompt for pack in map(fold, scope.get("domain", ())) if pack in installed())
