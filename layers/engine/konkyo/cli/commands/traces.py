"""konkyo traces"""

from typing import Annotated, get_args

import typer

from konkyo.cli.output import say, say_json, say_table
from konkyo.cli.target import AsJson, Target, targeted

app = typer.Typer()


@app.command()
@targeted
def traces(
    target: Target,
    words: Annotated[
        str | None, typer.Argument(metavar="[WORDS]", help="Words that must all be in the request or its reply.")
    ] = None,
    caller: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    outcome: Annotated[str | None, typer.Option(help="Such as defer or DENY.")] = None,
    before: Annotated[str | None, typer.Option(metavar="TRACE_ID", help="Go on with older ones.")] = None,
    as_json: AsJson = False,
) -> None:
    """List past questions and checks, newest first."""
    from konkyo.contract.rule_definition import VerdictName
    from konkyo.contract.traces import LIST_TRACES

    if outcome:
        outcome = outcome.upper() if outcome.upper() in get_args(VerdictName) else outcome.lower()
    query = LIST_TRACES.parse({"q": words, "caller": caller, "outcome": outcome, "before": before})
    with target.connect() as konkyo:
        page = konkyo.call(LIST_TRACES, query)
    if as_json:
        return say_json(page)
    rows = (
        (
            each.trace_id,
            f"{each.time[:19]}Z",
            each.caller,
            f"{each.outcome} → {each.override.verdict} by {each.override.by}" if each.override else each.outcome,
            " ".join(each.text.split())[:60],
        )
        for each in page.traces
    )
    say_table(("TRACE", "TIME", "CALLER", "OUTCOME", "REQUEST"), rows)
    return say(f"Older ones remain: --before {page.next}") if page.next else None
