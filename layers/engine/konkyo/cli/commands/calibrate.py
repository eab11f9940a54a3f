"""konkyo calibrate"""

from pathlib import Path
from typing import Annotated

import typer

from konkyo.base.errors import BadInput
from konkyo.cli.output import progress_bar, say, say_json, say_table
from konkyo.cli.target import AsJson, Target, targeted

app = typer.Typer()


@app.command()
@targeted
def calibrate(
    target: Target,
    labels: Annotated[Path | None, typer.Argument(help="Labelled questions: a table, or JSON Lines.")] = None,
    marks: Annotated[
        str | None, typer.Option(metavar="owners|all", help="Use the answers that they marked right or wrong.")
    ] = None,
    risk: Annotated[
        float | None, typer.Option(help="The share of assertions that may be wrong. [default: 0.05]")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Store nothing; exit 1 if the policy misses its risk.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Fit and report, but store nothing.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the shipped confidence.")] = False,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the reliability plot as SVG.")] = None,
    as_json: AsJson = False,
) -> None:
    """Fit confidence and the Assert threshold to your own labelled questions."""
    from konkyo.answers import reliability
    from konkyo.answers.label_files import read_labels
    from konkyo.contract.calibration import CALIBRATE, CHECK_CALIBRATION, RESET_CALIBRATION, STALE
    from konkyo.contract.operation import Nothing

    if reset:
        if labels or marks or check or dry_run:
            raise BadInput("--reset goes alone: it takes no labels, and stores its result.")
        with target.connect(amend=True) as konkyo:
            standing = konkyo.call(RESET_CALIBRATION, Nothing())
        stale = standing.calibration == "stale"
        say_json(standing) if as_json else say(STALE if stale else "The shipped confidence holds again.")
        raise typer.Exit(int(stale))
    if check and risk is not None:
        raise BadInput("--check tests the risk that the policy was calibrated to. Leave out --risk.")
    fields = {"labels": read_labels(labels.name, labels.read_bytes()) if labels else [], "marks": marks}
    fitting = CALIBRATE.parse({**fields, "dry_run": dry_run} | ({} if risk is None else {"risk": risk}))
    with target.connect(amend=True, prepare=True) as konkyo, progress_bar() as progress:
        if check:
            report = konkyo.call(CHECK_CALIBRATION, CHECK_CALIBRATION.parse(fields), progress=progress)
        else:
            report = konkyo.call(CALIBRATE, fitting, progress=progress)
    if as_json:
        say_json(report)
    else:
        say(f"{report.verdict}\n")
        say(f"Precision: {report.precision}\nCoverage:  {report.coverage}")
        say(f"From {report.labels} labels{', held out' if report.passed and not check else ''}, with 95% intervals.\n")
        say_table(("Confidence", "Right", ""), reliability.rows(report))
        say(f"\nStored as policy version {report.policy_version}" if report.policy_version else "\nNothing was stored.")
    if plot:
        plot.write_text(reliability.plot(report), encoding="utf-8")
    raise typer.Exit(0 if report.passed else 1)
