"""konkyo evaluate"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from konkyo.base.errors import BadInput, KonkyoError
from konkyo.cli.output import say, say_json, warn
from konkyo.cli.target import AsJson, Target, targeted

if TYPE_CHECKING:
    from konkyo.contract.evaluating import Verdict
    from konkyo.contract.operation import Backend
    from konkyo.rules.asides import Aside
    from konkyo.rules.batches import Item

app = typer.Typer()

THREADS = 4
ROWS_AT_ONCE = 64
ERROR = "ERROR"
SKIPPED = "SKIPPED"

Checked = tuple[int, "Verdict | Aside | KonkyoError"]


@app.command()
@targeted
def evaluate(
    target: Target,
    file: Annotated[Path, typer.Argument(help="A subject in JSON, or a batch in CSV or JSON Lines. - reads JSON.")],
    scope: Annotated[str | None, typer.Option(metavar="KEY=VALUE", help="For subjects that give none.")] = None,
    as_of: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Likewise.")] = None,
    kind: Annotated[str, typer.Option(help="Likewise.")] = "subject",
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
) -> None:
    """Check subjects against the rules. Exits with 0 only if every one may proceed."""
    from konkyo.contract.evaluating import EVALUATE, Subject
    from konkyo.contract.rules import LIST_FACTS, FactQuery
    from konkyo.ingest.tables import TABLE_SUFFIXES
    from konkyo.rules.batches import Item, json_subjects, one_scope, table_subjects

    if as_json and as_csv:
        raise BadInput("Give --json or --csv, not both.")
    content = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
    defaults = {"kind": kind, "scope": one_scope(scope) if scope else None, "as_of": as_of}
    with target.connect(amend=True) as konkyo:
        given: Subject | Iterator[Item]
        if file.suffix.lower() in (*TABLE_SUFFIXES, ".txt"):
            given = table_subjects(file.name, content, konkyo.call(LIST_FACTS, FactQuery(ever=True)).facts, defaults)
        else:
            given = json_subjects(file.name, content, defaults)
        if isinstance(given, Subject) and not as_csv:
            verdict = konkyo.call(EVALUATE, given)
            say_json(verdict) if as_json else _explain(verdict)
            raise typer.Exit(int(not verdict.may_proceed))
        items = iter([Item(1, given)]) if isinstance(given, Subject) else given
        raise typer.Exit(_report(_check(konkyo, items), as_json, as_csv))


def _explain(verdict: "Verdict") -> None:
    from konkyo.contract.evaluating import RuleResult

    say(verdict.verdict + "  (advisory)" * verdict.advisory + "  (may proceed: outage)" * verdict.error_allowed + "\n")
    if verdict.verdict == "NOT_APPLICABLE" or not verdict.results:
        say(verdict.reason)
    for result in verdict.results:
        told = (
            f"{result.modality} {result.status}  {result.reason}" if isinstance(result, RuleResult) else result.verdict
        )
        say(f"{result.rule_id}  {told}")
    say(f"\nMissing: {', '.join(verdict.missing)}" if verdict.missing else "")
    say(f"Trace: {verdict.trace_id}")


def _check(konkyo: "Backend", items: Iterator["Item"]) -> Iterator[Checked]:
    """In the file's order. Each row is a request of its own, with its own trace."""
    from concurrent.futures import ThreadPoolExecutor

    from konkyo.contract.evaluating import EVALUATE, Subject

    def check(item: "Item") -> Checked:
        try:
            return item.row, konkyo.call(EVALUATE, item.subject) if isinstance(item.subject, Subject) else item.subject
        except KonkyoError as error:
            return item.row, error

    with ThreadPoolExecutor(THREADS) as pool:
        while some := list(islice(items, ROWS_AT_ONCE)):
            yield from pool.map(check, some)


def _report(checked: Iterator[Checked], as_json: bool, as_csv: bool) -> int:
    import csv

    from pydantic_core import to_json

    from konkyo.audit.sheet import inert
    from konkyo.base.text import counted
    from konkyo.rules.asides import Aside

    counts: Counter[str] = Counter()
    code, sheet = 0, csv.writer(sys.stdout, lineterminator="\n")
    if as_json:
        print("[", end="")
    elif as_csv:
        # With the mark, Excel reads the file as UTF-8.
        sheet.writerow(("\ufeffrow", "verdict", "missing", "warnings", "reason", "trace_id"))
    for row, outcome in checked:
        if isinstance(outcome, KonkyoError):
            fields = {"row": row, "error": outcome.message}
            cells = (ERROR, "", "", outcome.message, outcome.trace_id or "")
            code = max(code, 2 if outcome.status < 500 else 1)
        elif isinstance(outcome, Aside):
            fields = {"row": row, "skipped": outcome.message}
            cells = (SKIPPED, "", "", outcome.message, "")
        else:
            fields = {"row": row, **dict(outcome)}
            listed = ", ".join(outcome.missing), ", ".join(outcome.warnings)
            cells = (outcome.verdict, *listed, outcome.reason, outcome.trace_id)
            code = max(code, int(not outcome.may_proceed))
        if as_json:
            print("," * bool(counts), to_json(fields).decode(), sep="\n", end="")
        elif as_csv:
            sheet.writerow((row, *map(inert, cells)))
        else:
            say(f"{row:>6}  {cells[0]:<18}  {cells[3]}")
        counts[cells[0]] += 1
    if as_json:
        print("\n]")
    warn(
        counted(counts.total(), "row") + "".join(f", {count:,} {name}" for name, count in sorted(counts.items())) + "."
    )
    return code
