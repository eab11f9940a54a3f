"""konkyo audit hold"""

from typing import Annotated

import typer

from konkyo.base.text import counted
from konkyo.cli.output import progress_bar, say, say_json, say_table, warn
from konkyo.cli.target import AsJson, Target, targeted

app = typer.Typer(name="hold", help="Keep records from being erased, purged or expired.", no_args_is_help=True)


@app.command()
@targeted
def add(
    target: Target,
    name: Annotated[str, typer.Argument(help="Such as a case number.")],
    caller: Annotated[str | None, typer.Option(metavar="NAME", help="Only this caller's records.")] = None,
    first: Annotated[str, typer.Option("--from", metavar="DAY")] = "",
    last: Annotated[str, typer.Option("--to", metavar="DAY", help="Included.")] = "",
) -> None:
    """Place a legal hold. With no option it holds everything."""
    from konkyo.base.dates import parse_date
    from konkyo.contract.holds import ADD_HOLD
    from konkyo.contract.traces import LIST_TRACES, TraceQuery

    days = {field: parse_date(day) for field, day in (("first_day", first), ("last_day", last)) if day}
    wanted = ADD_HOLD.parse({"name": name, "caller": caller, **days})
    with target.connect() as konkyo:
        konkyo.call(ADD_HOLD, wanted)
        if caller and not konkyo.call(LIST_TRACES, TraceQuery(caller=caller[:64], limit=1)).traces:
            warn(f"No caller named {caller} has a trace. Unless it is an id that a delegate gives, check the spelling.")
    say(f"Placed the hold {name} on the records of {caller or 'everyone'}.")


@app.command("list")
@targeted
def list_holds(target: Target, as_json: AsJson = False) -> None:
    """List the holds, released ones too."""
    from konkyo.contract.holds import LIST_HOLDS
    from konkyo.contract.operation import Nothing

    with target.connect() as konkyo:
        found = konkyo.call(LIST_HOLDS, Nothing())
    if as_json:
        return say_json(found)
    rows = (
        (
            each.name,
            each.caller or "everyone",
            each.first_day or "",
            each.last_day or "",
            f"released {each.released:%Y-%m-%d %H:%M}Z" if each.released else "in force",
        )
        for each in found.holds
    )
    say_table(("NAME", "CALLER", "FROM", "TO", "STATE"), rows)
    return say(f"Waiting for a release: {counted(found.purges_waiting, 'purge')}.") if found.purges_waiting else None


@app.command()
@targeted
def release(target: Target, name: str) -> None:
    """End a hold. Purges that waited for it are carried out now, and retention catches up."""
    from konkyo.contract.holds import RELEASE_HOLD

    with target.connect() as konkyo, progress_bar() as progress:
        done = konkyo.call(RELEASE_HOLD, RELEASE_HOLD.parse({"name": name}), progress=progress)
    say(f"Released the hold {name}.")
    if done.purges:
        say(f"Carried out {counted(done.purges, 'purge')}, and erased the text of {counted(done.records, 'record')}.")
