"""No regular expression in the package is worse than linear."""

import ast
import inspect
import re
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import pytest

import konkyo
from tests.language.backtracking import slow_text

ROOT = Path(konkyo.__file__).parent
MODULES = sorted(
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in ROOT.rglob("*.py")
    if re.search(r"^import re$", path.read_text("utf-8"), re.MULTILINE)
)
ANCHORED = ("match", "fullmatch")


def held_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | tuple | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from held_in(each)


def patterns_of(module):
    """Each with how it is used. One that is built from a function's own variables is not reached."""
    source = inspect.getsource(module)
    for name, value in vars(module).items():
        if re.search(rf"^{name}\b", source, re.MULTILINE):
            uses = set(re.findall(rf"\b{name}\.(match|fullmatch|search|find|sub|split)", source))
            hows = uses if uses and uses <= set(ANCHORED) else ["search"]
            yield from ((pattern, how) for pattern in held_in(value) for how in hows)
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        if named := re.fullmatch(r"re\.(match|fullmatch|search|findall|finditer|subn?|split)", ast.unparse(call.func)):
            flags = [
                text
                for each in (*call.args[2:], *(k.value for k in call.keywords))
                if re.match(r"re\.[A-Z]", text := ast.unparse(each))
            ]
            with suppress(NameError):
                pattern = eval(f"re.compile({ast.unparse(call.args[0])}, {'|'.join(flags) or 0})", vars(module))
                yield pattern, named[1] if named[1] in ANCHORED else "search"


@pytest.fixture(autouse=True)
def deep_stack():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(20_000)
    yield
    sys.setrecursionlimit(limit)


@pytest.mark.parametrize("name", MODULES)
def test_every_pattern_is_linear(name):
    found = ((pattern.pattern, slow_text(pattern, how)) for pattern, how in patterns_of(import_module(name)))
    assert [(text, pattern) for pattern, text in found if text] == []


@pytest.mark.parametrize(
    ("pattern", "how", "slow"),
    [
        (r"\s*$", "search", True),
        (r"\w+@", "search", True),
        (r"(a+)+b", "match", True),
        (r"\d*\d*x", "fullmatch", True),
        (r"<.*?>", "search", True),
        (r"\w+@", "match", False),
        (r"(?<!\w)\w++@", "search", False),
        (r"\w{1,40}@|\d+", "search", False),
    ],
)
def test_the_count_tells_linear_patterns_from_others(pattern, how, slow):
    assert bool(slow_text(re.compile(pattern), how)) == slow
