"""konkyo replay"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from konkyo.base.errors import BadInput
from konkyo.cli.output import inert_json, progress_bar, say_json, warn
from konkyo.cli.target import AsJson, ModelChoice, Target, read_config, targeted

app = typer.Typer()


@app.command()
@targeted
def replay(
    target: Target,
    trace_id: Annotated[str | None, typer.Argument(metavar="[TRACE_ID]", help="The trace to run again.")] = None,
    live: Annotated[bool, typer.Option("--live", help="Call the sources and models again.")] = False,
    scenario: Annotated[
        str | None, typer.Option(metavar="NAME", help="A built-in fault to inject and diagnose, or `all`.")
    ] = None,
    as_json: AsJson = True,
) -> None:
    """Run a trace again and print where the runs differ, as JSON. Exits with 1 if they do."""
    if (trace_id is None) == (scenario is None):
        raise BadInput("Give a trace id or --scenario NAME, and not both.")
    if scenario is not None:
        raise typer.Exit(0 if _play(scenario) else 1)
    from konkyo.contract.replay import REPLAY, REPLAY_LIVE
    from konkyo.contract.traces import TraceId

    wanted = REPLAY.parse({"trace_id": trace_id})
    with target.connect() as konkyo, progress_bar() as progress:
        result = (
            konkyo.call(REPLAY_LIVE, TraceId(trace_id=wanted.trace_id), progress=progress)
            if live
            else konkyo.call(REPLAY, wanted)
        )
    say_json(result)
    raise typer.Exit(0 if result.result == "deterministic" else 1)


def _play(name: str) -> bool:
    """Whether each scenario reported what a sound engine does."""
    from pydantic_core import to_json

    from konkyo.replay import rig, scenarios
    from konkyo.sdk.embedded import open_service

    chosen = scenarios.named(name)
    with (
        tempfile.TemporaryDirectory() as folder,
        open_service(Path(folder), read_config(None, ModelChoice.NONE)) as own,
    ):
        rig.load(own.engine)
        results = {each: scenario.play(own.engine) for each, scenario in chosen.items()}
    listed = [{"scenario": each, **dict(result)} for each, result in results.items()]
    print(inert_json(to_json(listed if name == "all" else results[name], indent=2).decode()))
    wrong = [each for each, result in results.items() if not chosen[each].expects(result)]
    if wrong:
        warn(f"Not what a sound engine reports: {', '.join(wrong)}")
    return not wrong
