"""What the manual names must exist, in prose as in examples that cannot run here."""

import re
from urllib.parse import unquote, urlsplit

import pytest
import typer

from konkyo.api.openapi import describe
from konkyo.cli import app
from konkyo.service.core import operations
from tests.docs.manual import PAGES, Page
from tests.support import ROOT

each_page = pytest.mark.parametrize("page", PAGES, ids=str)
COMMANDS = typer.main.get_command(app)
TARGETS = set(re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.M))
ROUTES = {
    f"{method.upper()} {re.sub(r'{.*?}', '{}', path)}"
    for path, item in describe(operations().values())["paths"].items()
    for method in item
}


def found_in(page, pattern):
    return [found for code in page.code for found in re.findall(pattern, code)]


def unknown_words(line):
    """The sub-command or options of a `konkyo` command line that do not exist."""
    command, words = COMMANDS, line.split()
    while words and hasattr(command, "commands") and words[0].islower() and words[0][0] != "-":
        if not (command := command.get_command(None, name := words.pop(0))):
            return [name]
    if words[:1] == ["COMMAND"]:
        return []
    options = {name for each in command.params for name in each.opts + each.secondary_opts} | {"--help"}
    return [name for name in re.findall(r"--[\w-]+", line) if name not in options]


def linked_files(page):
    addresses = [urlsplit(link) for link in page.links]
    return [
        ((page.path.parent / unquote(each.path)).resolve() if each.path else page.path, unquote(each.fragment))
        for each in addresses
        if not each.scheme
    ]


def test_a_mistyped_command_or_option_is_noticed():
    assert [unknown_words(line) for line in ("audit verify --since x", "audit prove", "ask --jsonl")] == [
        [],
        ["prove"],
        ["--jsonl"],
    ]


@each_page
def test_commands_options_targets_and_modules_exist(page):
    lines = found_in(page, r"(?:^|\| |bin/)konkyo ([^|#]+)")
    assert {line: unknown_words(line) for line in lines if unknown_words(line)} == {}
    assert set(found_in(page, r"^make ([a-z]+)")) - TARGETS == set()
    modules = [ROOT / name.replace(".", "/") for name in found_in(page, r"python -m ((?:tests|fitting)\S*)")]
    assert [path for path in modules if not (path.is_dir() or path.with_suffix(".py").exists())] == []


@each_page
def test_routes_exist(page):
    named = {re.sub(r"{.*?}", "{}", route) for route in found_in(page, r"^(?:GET|POST) /(?:api/)?v1/[^?\s]+")}
    assert named - ROUTES == set()


@pytest.mark.parametrize("page", [*PAGES, Page(ROOT / "CHANGELOG.md")], ids=str)
def test_links_and_paths_lead_somewhere(page):
    for path, anchor in linked_files(page):
        assert path.exists(), path
        assert not anchor or anchor in Page(path).anchors, f"{path.name} has no #{anchor}"
    assert [path for path in found_in(page, r"^tests/[\w/.]+$") if not (ROOT / path).exists()] == []


def test_the_readmes_list_every_page():
    listed = {path for readme in ROOT.glob("README*.md") for path, _ in linked_files(Page(readme))}
    assert set(ROOT.glob("docs/**/*.md")) - listed == set()


@pytest.mark.parametrize("path", sorted(ROOT.glob("docs/ja/*.md")), ids=lambda path: path.name)
def test_a_japanese_guide_and_its_english_one_link_to_each_other(path):
    english = ROOT / "docs/guides" / path.name
    assert (english, "") in linked_files(Page(path))
    assert (path, "") in linked_files(Page(english))
