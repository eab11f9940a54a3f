"""konkyo ask"""

import json
from typing import Annotated

import typer

from konkyo.cli.output import say, say_json, warn
from konkyo.cli.target import AsJson, Target, targeted

app = typer.Typer()


@app.command()
@targeted
def ask(
    target: Target,
    text: Annotated[str, typer.Argument(help="The question, in Japanese or English.")],
    as_of: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Use the entries valid on this day.")] = None,
    previous: Annotated[str | None, typer.Option(metavar="TRACE_ID", help="The answer that this follows up.")] = None,
    as_json: AsJson = False,
) -> None:
    """Ask one question."""
    from konkyo.contract.asking import ASK
    from konkyo.contract.calibration import STALE

    question = ASK.parse({"text": text, "as_of": as_of, "previous_trace_id": previous})
    with target.connect(amend=True, prepare=True) as konkyo:
        answer = konkyo.call(ASK, question)
    if answer.decision.calibration == "stale":
        warn(STALE)
    for warning in answer.warnings:
        warn(warning)
    if as_json:
        return say_json(answer)
    kind = answer.decision.decision_type
    answered = kind in ("assert", "hedge")
    say(kind.upper() + (f"  confidence {answer.decision.percent / 100:.2f}" if answered else ""))
    say(f"\n{answer.generated_response}\n")
    for item in answer.evidence:
        place = ", ".join(filter(None, (item.source_uri, item.position)))
        say(f"{'Lead' if kind == 'defer' else 'Source'}: {place} [{item.id}]")
    for call in answer.tool_calls:
        arguments = json.dumps(call.arguments, ensure_ascii=False)
        say(f"Call: {call.server} {call.tool} {arguments}" + (f" failed. {call.error}" if call.error else ""))
    return say(f"Trace: {answer.trace_id}")
