"""konkyo evaluate"""

import gc
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from konkyo.base.errors import BadInput
from konkyo.base.text import counted
from konkyo.cli.output import inert_json, progress_bar, say, say_json, warn
from konkyo.cli.target import AsJson, Target, targeted

if TYPE_CHECKING:
    from konkyo.contract.evaluating import Verdict
    from konkyo.contract.operation import Backend
    from konkyo.contract.sheets import CheckedRow, CheckedSheet

app = typer.Typer()

OBJECTS_BETWEEN_COLLECTIONS = 100_000


@app.command()
@targeted
def evaluate(
    target: Target,
    file: Annotated[Path, typer.Argument(help="A subject in JSON, or a batch: a table or JSON Lines. - reads JSON.")],
    scope: Annotated[str | None, typer.Option(metavar="KEY=VALUE", help="For subjects that give none.")] = None,
    as_of: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Likewise.")] = None,
    kind: Annotated[str, typer.Option(help="Likewise.")] = "subject",
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the result to a new .xlsx or .csv.")
    ] = None,
    language: Annotated[str | None, typer.Option(metavar="en|ja", help="[default: that of the header]")] = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
) -> None:
    """Check subjects against the rules. Exits with 0 only if every one may proceed."""
    from konkyo.contract.evaluating import EVALUATE, Subject
    from konkyo.contract.sheets import CHECK_SHEET
    from konkyo.rules.batches import is_table, json_subjects, one_scope

    if as_json + as_csv + bool(output) > 1:
        raise BadInput("Give only one of --json, --csv and --output.")
    if output and (output.suffix.lower() not in (".xlsx", ".csv") or output.exists() or not output.parent.is_dir()):
        raise BadInput(f"--output {output}: name a new .xlsx or .csv file, in a folder that exists.")
    content = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
    defaults = {"kind": kind, "scope": one_scope(scope) if scope else None, "as_of": as_of}
    single = None if as_csv or output or is_table(file.name) else json_subjects(file.name, content, defaults)
    with target.connect(amend=True) as konkyo:
        if isinstance(single, Subject):
            verdict = konkyo.call(EVALUATE, single)
            say_json(verdict) if as_json else _explain(verdict)
            raise typer.Exit(int(not verdict.may_proceed))
        request = CHECK_SHEET.parse(defaults | {"file": {"name": file.name, "data": content}, "language": language})
        # A row makes more objects than the collector's usual threshold, and frees them all by itself.
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        with progress_bar() as progress:
            sheet = konkyo.call(CHECK_SHEET, request, progress=progress)
        _print_json(konkyo, sheet) if as_json else _write(sheet, output, as_csv)
    raise typer.Exit(_summarise(sheet))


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


def _write(sheet: "CheckedSheet", output: Path | None, as_csv: bool) -> None:
    from konkyo.rules.results import columns

    if output and output.suffix.lower() == ".xlsx":
        from konkyo.rules.results.workbook import as_workbook

        output.write_bytes(as_workbook(sheet))
    elif output:
        output.write_bytes(columns.as_csv(sheet))
    elif as_csv:
        sys.stdout.buffer.write(columns.as_csv(sheet))
    else:
        for row in sheet.rows:
            reasons = f"\n{'':28}".join(columns.reasons(row))
            say(f"{row.row:>6}  {columns.verdict_code(row):<18}  {reasons}".rstrip())


def _print_json(konkyo: "Backend", sheet: "CheckedSheet") -> None:
    """Each verdict whole, as it was recorded."""
    from pydantic_core import to_json

    from konkyo.contract.traces import GET_TRACE, TraceId

    def fields(row: "CheckedRow") -> dict[str, object]:
        if row.outcome in ("ERROR", "SKIPPED"):
            return {row.outcome.lower(): row.notes[0]}
        reply = konkyo.call(GET_TRACE, TraceId.checked({"trace_id": row.trace_id})).reply
        return reply.model_dump(mode="json") if reply else {}

    for number, row in enumerate(sheet.rows):
        line = inert_json(to_json({"row": row.row, **fields(row)}).decode())
        print("," if number else "[", line, sep="\n", end="")
    print("\n]")


def _summarise(sheet: "CheckedSheet") -> int:
    """Gives the exit code."""
    from konkyo.rules.results.columns import verdict_code

    counts = sorted(Counter(map(verdict_code, sheet.rows)).items())
    warn(counted(len(sheet.rows), "row") + "".join(f", {count:,} {name}" for name, count in counts) + ".")
    if any(row.status and row.status < 500 for row in sheet.rows):
        return 2
    return int(any(not row.may_proceed and row.outcome != "SKIPPED" for row in sheet.rows))
