"""konkyo backup, konkyo restore"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from konkyo.base.errors import BadInput
from konkyo.cli.output import say, warn
from konkyo.cli.target import ConfigFile, Data, ModelChoice, Models, data_folder, read_config

if TYPE_CHECKING:
    from konkyo.contract.audit import Verification

app = typer.Typer()

PASSPHRASE = "KONKYO_KEY_PASSPHRASE"


@app.command()
def backup(file: Annotated[Path, typer.Argument(metavar="FILE", help="A new zip file.")], data: Data = None) -> None:
    """Copy an embedded store to a file, while it is in use."""
    from konkyo.sdk.backups import back_up

    _clear_beside(file)
    verification = back_up(folder := data_folder(data), file, lambda: _passphrase(twice=True))
    say(f"Backed {folder} up to {file}. Only the signing key is encrypted: keep the file as private as the store.")
    _conclude(verification)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `konkyo backup` wrote.")],
    data: Data = None,
    old: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The store that was backed up, if it has moved.")
    ] = None,
    old_is_lost: Annotated[
        bool, typer.Option("--old-is-lost", help="Go ahead without it. What was erased since the backup comes back.")
    ] = False,
    config: ConfigFile = None,
    models: Models = ModelChoice.LOCAL,
) -> None:
    """Make a new store of a backup, and erase again what has been erased since."""
    from konkyo.sdk import backups

    if old and old_is_lost:
        raise BadInput("Give --old or --old-is-lost, not both.")
    _clear_beside(folder := data_folder(data))
    done = backups.restore(file, folder, read_config(config, models), _passphrase, old, old_is_lost)
    say(f"Restored the backup of {done.backup.time.astimezone():%F %R} to {folder}.")
    if done.old:
        say(f"Followed the seals in {done.old}, and erased {done.epoch.erased:,} records again.")
        say("Serve only the new store or the old, and delete the other: no erasure will reach it.")
    else:
        warn("Erasures and purges since the backup are unknown. Make them again.")
    if not done.carried_over:
        warn("Keys and the retention period are as they were then. Check `konkyo keys list`.")
    _conclude(done.verification)


def _clear_beside(target: Path) -> None:
    from konkyo.sdk.backups import clear_beside

    for draft in clear_beside(target):
        warn(f"Removed {draft}, a copy of a store that an interrupted backup or restore left.")


def _passphrase(*, twice: bool = False) -> str:
    if given := os.environ.get(PASSPHRASE):
        return given
    if not sys.stdin.isatty():
        raise BadInput(f"A backup holds the signing key under a passphrase. Set {PASSPHRASE}.")
    return str(typer.prompt("Passphrase for the signing key", hide_input=True, confirmation_prompt=twice, err=True))


def _conclude(verification: "Verification") -> None:
    say(verification.summary())
    raise typer.Exit(0 if verification.ok else 1)
