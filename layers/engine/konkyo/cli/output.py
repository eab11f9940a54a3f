"""Writing to the terminal."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from konkyo.base.model import Model
    from konkyo.contract.operation import Progress

# A document or question must not be able to drive the terminal.
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "") -> None:
    print(CONTROLS.sub("", text))


def warn(text: str) -> None:
    print(CONTROLS.sub("", text), file=sys.stderr)


def say_json(value: "Model") -> None:
    print(inert_json(value.model_dump_json(indent=2)))


def inert_json(text: str) -> str:
    """The same value. JSON's own escapes stop short of the controls that lie past ASCII."""
    return CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.cells import cell_len, set_cell_size

    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(map(set_cell_size, row, widths)).rstrip())


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", visible=False)
        yield lambda doing, done, total: bar.update(task, description=doing, completed=done, total=total, visible=True)
