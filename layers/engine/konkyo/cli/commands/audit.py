"""konkyo audit"""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer

from konkyo.base.errors import BadInput
from konkyo.cli import holds
from konkyo.cli.output import progress_bar, say, say_json, warn
from konkyo.cli.target import AsJson, Target, targeted

app = typer.Typer(name="audit", help="Verify, prove and erase what the audit log holds.", no_args_is_help=True)
app.add_typer(holds.app)

DAYS = ["%Y-%m-%d", "%Y/%m/%d"]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write an export's traces for a spreadsheet.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


@app.command()
@targeted
def verify(
    target: Target,
    since: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A checkpoint or receipt: the log must only have grown since.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check every record, payload and seal. Exits 1 if one was altered."""
    from konkyo.cli import proofs
    from konkyo.contract.audit import Verification

    kept = proofs.kept_checkpoint(since) if since else None
    with target.connect() as konkyo:
        result = Verification.of(proofs.parts(konkyo))
        if kept and (problems := proofs.growth_problems(konkyo, kept)):
            result = result.model_copy(update={"ok": False, "problems": problems + result.problems})
    if as_json:
        say_json(result)
    else:
        say(result.summary())
        if kept and result.ok:
            say("The log has only grown since that checkpoint.")
    raise typer.Exit(0 if result.ok else 1)


@app.command()
@targeted
def status(target: Target) -> None:
    """Print what the scheduled verification last found. Exits 1 on a break or a stale seal."""
    from konkyo.contract.audit import STATUS
    from konkyo.contract.operation import Nothing

    with target.connect() as konkyo:
        say_json(result := konkyo.call(STATUS, Nothing()))
    raise typer.Exit(1 if result.ok is False else 0)


@app.command()
@targeted
def seal(target: Target) -> None:
    """Seal the log now, and print its signed checkpoint."""
    from konkyo.contract.audit import SEAL
    from konkyo.contract.operation import Nothing

    with target.connect() as konkyo:
        result = konkyo.call(SEAL, Nothing())
    for problem in result.problems:
        warn(f"{problem}.")
    if result.problems:
        raise typer.Exit(1)
    warn(f"Sealed {result.sealed:,} new records.")
    print(result.checkpoint, end="")


@app.command("public-key")
@targeted
def public_key(target: Target) -> None:
    """Print the key that checks receipts, exports and checkpoints."""
    from konkyo.cli.proofs import key_of

    with target.connect() as konkyo:
        say(str(key_of(konkyo)))


@app.command()
@targeted
def receipt(target: Target, trace_id: str) -> None:
    """Print the proof of one question and its answer."""
    from konkyo.contract.proofs import RECEIPT

    with target.connect() as konkyo:
        say_json(konkyo.call(RECEIPT, RECEIPT.parse({"trace_id": trace_id})))


@app.command()
@targeted
def export(
    target: Target,
    first: Annotated[
        datetime | None, typer.Option("--from", formats=DAYS, metavar="DAY", help="In local time.")
    ] = None,
    last: Annotated[datetime | None, typer.Option("--to", formats=DAYS, metavar="DAY", help="Included.")] = None,
    caller: Annotated[str | None, typer.Option(metavar="NAME", help="All of one person's, and nobody else's.")] = None,
    on_behalf_of: Annotated[str | None, typer.Option(metavar="ID", help="The person, if --caller is a bot.")] = None,
    csv: Csv = None,
) -> None:
    """Print the proof of every trace in a period, or of one person's records, as JSON Lines."""
    from konkyo.cli import proofs
    from konkyo.contract.disclosure import EXPORT_PERSON
    from konkyo.contract.proofs import EXPORT

    of_one = caller is not None or on_behalf_of is not None
    if of_one and (first or last):
        raise BadInput("One person's export covers every day. Leave --from and --to out.")
    try:
        start = first.astimezone() if first else datetime.fromtimestamp(0, UTC)
        end = (last + timedelta(days=1)).astimezone() if last else datetime.now(UTC) + timedelta(minutes=5)
    except (OverflowError, ValueError):
        raise BadInput("That day is out of range. Leave --from or --to out for an open end.") from None
    query = EXPORT.parse({"start": start, "end": end})
    with target.connect() as konkyo:
        if of_one:
            person = EXPORT_PERSON.parse({"caller": caller, "on_behalf_of": on_behalf_of})
            lines, check_lines = proofs.person_lines(konkyo, person), proofs.check_person
        else:
            lines, check_lines = proofs.export_lines(konkyo, query), proofs.check_export

        def printed() -> Iterator[bytes]:
            for line in lines:
                sys.stdout.buffer.write(line)
                yield line

        try:
            warn(check_lines(printed(), proofs.key_of(konkyo), csv))
        finally:
            # An export that fails its check is evidence too, so it is printed whole.
            sys.stdout.buffer.writelines(lines)


@app.command("in-force")
@targeted
def in_force(target: Target, day: Annotated[str, typer.Argument(metavar="DAY")]) -> None:
    """Print a signed copy of the documents and rules in force on a day, as JSON Lines."""
    from konkyo.base.dates import parse_date
    from konkyo.cli import proofs
    from konkyo.contract.in_force import CopyQuery

    with target.connect() as konkyo:
        sys.stdout.buffer.writelines(proofs.copy_lines(konkyo, CopyQuery(day=parse_date(day))))


@app.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A receipt or an export.")],
    public_key: Annotated[Path, typer.Option(metavar="FILE", help="As `audit public-key` printed it.")],
    csv: Csv = None,
) -> None:
    """Check a receipt or an export, with no store and no network. Exits 1 if it does not hold."""
    from konkyo.audit.checkpoints import PublicKey
    from konkyo.audit.offline import check_receipt
    from konkyo.cli import proofs

    trusted = PublicKey.parse(proofs.read_text(public_key))
    if check_lines := proofs.export_check(file):
        with file.open("rb") as lines:
            return say(check_lines(lines, trusted, csv))
    if csv:
        raise BadInput(f"--csv needs an export, and {file} is not one.")
    record = check_receipt(proofs.read_text(file).encode(), trusted).record
    return say(f"OK: trace {record.id} was recorded at {record.time} as the receipt shows it.")


@app.command()
@targeted
def erase(
    target: Target,
    trace_ids: Annotated[list[str] | None, typer.Argument(metavar="[TRACE_ID]...")] = None,
    caller: Annotated[str | None, typer.Option(metavar="NAME", help="Erase every trace of this caller.")] = None,
    yes: Yes = False,
) -> None:
    """Erase the text of traces for good. Their records stay, and the log still verifies."""
    from konkyo.contract.erasure import ERASE

    order = ERASE.parse({"trace_ids": trace_ids or [], "caller": caller})
    with target.connect() as konkyo:
        if caller and not yes:
            found = konkyo.call(ERASE, order.model_copy(update={"dry_run": True}))
            _confirm(f"This erases {found.records:,} traces of {caller} for good.")
        done = konkyo.call(ERASE, order)
    say(f"Erased the text of {done.records:,} records.")
    if done.held:
        warn(f"A legal hold keeps {done.held:,} more. Erase them once it is released.")
        raise typer.Exit(1)


@app.command()
@targeted
def purge(
    target: Target,
    name: Annotated[str, typer.Argument(help="The file's name, as `knowledge list` shows or showed it.")],
    yes: Yes = False,
) -> None:
    """Remove a file from every version of the knowledge, and erase the traces that hold its passages."""
    from konkyo.contract.erasure import PURGE

    order = PURGE.parse({"name": name})
    with target.connect() as konkyo:
        if not yes:
            found = konkyo.call(PURGE, order.model_copy(update={"dry_run": True}))
            _confirm(
                f"This removes {found.revisions:,} revisions of {name} and erases {found.records:,} traces for good."
            )
        with progress_bar() as progress:
            done = konkyo.call(PURGE, order, progress=progress)
    if done.waits_for:
        return say(f"Withdrew {name}. The legal hold {done.waits_for} keeps it, and it will be erased on release.")
    return say(f"Purged {done.revisions:,} revisions of {name}, and erased the text of {done.records:,} records.")


@app.command()
@targeted
def retention(
    target: Target, days: Annotated[str | None, typer.Argument(metavar="[DAYS|off]")] = None, yes: Yes = False
) -> None:
    """Show or set how long the text of traces is kept."""
    from konkyo.contract.erasure import GET_RETENTION, SET_RETENTION
    from konkyo.contract.operation import Nothing

    if days not in (None, "off") and not str(days).isdecimal():
        raise BadInput("Give a whole number of days, or off.")
    with target.connect() as konkyo:
        if days is None:
            period = konkyo.call(GET_RETENTION, Nothing())
        else:
            period = SET_RETENTION.parse({"days": None if days == "off" else int(days)})
            if period.days and not yes:
                _confirm(f"This erases for good every trace older than {period.days:,} days, now and from now on.")
            konkyo.call(SET_RETENTION, period)
    say(f"Text is erased after {period.days:,} days." if period.days else "Text is kept until it is erased.")


@app.command()
@targeted
def restored(target: Target) -> None:
    """After restoring a backup: apply its forgotten erasures again, and sign an epoch that names what was lost."""
    from konkyo.contract.audit import RESTORED
    from konkyo.contract.operation import Nothing

    with target.connect() as konkyo:
        epoch = konkyo.call(RESTORED, Nothing())
    for gap in epoch.gaps:
        say(f"{gap}.")
    say(f"Started an epoch, and erased {epoch.erased:,} records again." if epoch.gaps else "No sealed record was lost.")


def _confirm(consequence: str) -> None:
    if not sys.stdin.isatty():
        raise BadInput(f"{consequence} Add --yes to go ahead.")
    typer.confirm(f"{consequence} Go ahead?", abort=True, err=True)
