"""konkyo impact"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from konkyo.cli.loading import upload_of
from konkyo.cli.output import progress_bar, say, say_json, say_table
from konkyo.cli.target import AsJson, Target, targeted

if TYPE_CHECKING:
    from konkyo.contract.impact import Impact, Outcome

app = typer.Typer()


@app.command()
@targeted
def impact(
    target: Target,
    knowledge: Annotated[list[Path] | None, typer.Option(metavar="PATH", help="Proposed files or folders.")] = None,
    rules: Annotated[list[Path] | None, typer.Option(metavar="PATH", help="Proposed rule files or folders.")] = None,
    as_of: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Compare on this day alone.")] = None,
    limit: Annotated[int, typer.Option(help="The most requests to rerun, newest first.")] = 1000,
    before: Annotated[str | None, typer.Option(metavar="TRACE_ID", help="Go on with older requests.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the past answers and verdicts that a proposed version would change, and who got them. Publishes nothing."""
    from konkyo.contract.impact import IMPACT
    from konkyo.rules.files import collect

    proposed = {
        "knowledge": upload_of(knowledge) if knowledge else None,
        "rules": {"files": collect(rules)} if rules else None,
    }
    proposal = IMPACT.parse({**proposed, "as_of": as_of, "limit": limit, "before": before})
    with target.connect() as konkyo, progress_bar() as progress:
        found = konkyo.call(IMPACT, proposal, progress=progress)
    say_json(found) if as_json else _report(found)


def _report(found: "Impact") -> None:
    for change in found.changes:
        say(f"{change.trace_id}  {change.time[:19]}Z  {change.caller}")
        _line("Request", change.request)
        if change.given.differs_from(change.current):
            _line("Given", _words(change.given))
        _line("Current", _words(change.current))
        _line("Proposed", _words(change.proposed) + ("" if change.day == found.days[0] else f" (on {change.day})"))
        say()
    if found.changes:
        say_table(("CALLER", "WOULD CHANGE"), Counter(change.caller for change in found.changes).most_common())
        say()
    days = ", ".join(map(str, found.days))
    say(f"{found.changed:,} of {found.examined:,} requests would change, compared on {days}. Nothing was published.")
    if withheld := found.changed - len(found.changes):
        say(f"{withheld:,} of those are other callers'. Listing them needs a key with the role audit.")
    if found.skipped:
        say(f"{found.skipped:,} more could not be rerun: they, or the turns that they follow, were erased or altered.")
    if found.next:
        say(f"Older requests remain. Go on with --before {found.next}")


def _line(label: str, text: str) -> None:
    say(f"  {label:<9} {' '.join(text.split())}")


def _words(outcome: "Outcome") -> str:
    lists = (("missing", outcome.missing), ("warnings", outcome.warnings))
    notes = "".join(f" [{label}: {', '.join(names)}]" for label, names in lists if names)
    return f"{outcome.decision.upper()}: {outcome.response}{notes}"
