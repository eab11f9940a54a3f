"""The manual's pages, parsed.

Every fenced block is an example and is run, unless the line above it is `<!-- not run: REASON -->`.
"""

import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from markdown_it import MarkdownIt

from tests.support import ROOT

SHELLS = ("sh", "console")


@dataclass
class Command:
    text: str
    output: str = ""

    @property
    def is_whole(self):
        try:
            shlex.split(self.text.removesuffix("\n"), comments=True)
        except ValueError:
            return False
        return True


@dataclass
class Example:
    place: str
    language: str
    text: str
    runs: bool

    def commands(self):
        """Where commands start with `$ `, the other lines are what they print."""
        prompted, found = self.text.startswith("$ "), []
        for line in self.text.splitlines(keepends=True):
            if found and not found[-1].is_whole:
                found[-1].text += line
            elif prompted and not line.startswith("$ "):
                found[-1].output += line
            elif line.strip():
                found.append(Command(line.removeprefix("$ ")))
        return found


@dataclass
class Page:
    path: Path

    def __str__(self):
        return self.path.relative_to(ROOT).as_posix()

    @cached_property
    def _text(self):
        return self.path.read_text(encoding="utf-8")

    @cached_property
    def _blocks(self):
        return MarkdownIt().enable("table").parse(self._text)

    def _inline(self, *types):
        return [token for block in self._blocks for token in block.children or () if token.type in types]

    @property
    def examples(self):
        above = ["", *self._text.split("\n")]
        return [
            Example(f"{self}:{line + 1}", block.info, block.content, "<!-- not run: " not in above[line])
            for block in self._blocks
            if block.type == "fence"
            for line in block.map[:1]
        ]

    @property
    def code(self):
        """Each code span, and each command of a shell example."""
        commands = [each for example in self.examples if example.language in SHELLS for each in example.commands()]
        return [each.content for each in self._inline("code_inline")] + [each.text for each in commands]

    @property
    def links(self):
        return [token.attrs.get("href") or token.attrs["src"] for token in self._inline("link_open", "image")]

    @property
    def anchors(self):
        """As GitHub makes them."""
        titles = [self._blocks[at + 1].content for at, block in enumerate(self._blocks) if block.type == "heading_open"]
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


PATTERNS = ("README*.md", "docs/**/*.md", "examples/*/README.md")
PAGES = [Page(path) for pattern in PATTERNS for path in sorted(ROOT.glob(pattern))]
