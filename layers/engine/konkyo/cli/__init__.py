"""The command line. Commands import the engine only when they run, so that help is instant."""

import atexit
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules
from typing import Annotated, cast

import typer

from konkyo.base.errors import KonkyoError
from konkyo.cli import commands
from konkyo.cli.output import say, warn

app = typer.Typer(
    help="Answer questions from your own documents, with evidence and a tamper-evident record.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in iter_modules(commands.__path__):
    app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from konkyo.base.version import build

        say(build())
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version, as traces pin it.")
    ] = False,
) -> None:
    pass


def _tune() -> None:
    """Only for a process that is Konkyo's own."""
    # Imports and large replies make many objects and next to no cycles, and nothing needs collecting at exit.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    # numpy's idle threads spin, on the cores that the models and other requests need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main() -> None:
    _tune()
    # Japanese has to come out whatever the locale.
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    try:
        app()
    except KonkyoError as error:
        warn(f"Error: {error.message}" + (f" (trace {error.trace_id})" if error.trace_id else ""))
        sys.exit(2 if error.status < 500 else 1)
    except OSError as error:
        warn(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")
        sys.exit(2)
