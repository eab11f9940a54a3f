"""konkyo doctor"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from konkyo.base.errors import BadInput
from konkyo.cli.output import say, say_json
from konkyo.cli.target import AsJson, Target, targeted

if TYPE_CHECKING:
    from konkyo.sdk.checkup import Finding

app = typer.Typer()


@app.command()
@targeted
def doctor(
    target: Target,
    stack: Annotated[str | None, typer.Option(metavar="NAME", help="A stack on AWS. [default: konkyo]")] = None,
    region: Annotated[str | None, typer.Option(metavar="NAME", help="[default: your AWS profile's]")] = None,
    as_json: AsJson = False,
) -> None:
    """Check an AWS account before a deploy, and use a deployment, server or store once. Exits 1 if a check fails."""
    from konkyo.sdk.checkup import Checkup, exercise

    def report(findings: Iterable["Finding"]) -> Checkup:
        found = []
        for finding in findings:
            found.append(finding)
            if not as_json:
                say(str(finding))
        return Checkup(findings=found)

    if (stack or region) and (target.url or target.data):
        raise BadInput("Give --stack and --region, or --url, or --data.")
    if stack or region or not (target.server or target.data):
        checkup = report(_on_aws(stack or "konkyo", region))
    else:
        with target.connect(prepare=True) as konkyo:
            checkup = report(exercise(konkyo))
    if as_json:
        say_json(checkup)
    raise typer.Exit(1 if checkup.failed else 0)


def _on_aws(name: str, region: str | None) -> Iterator["Finding"]:
    from konkyo.aws.account import Account
    from konkyo.aws.health import examine_stack
    from konkyo.aws.stack import Stack
    from konkyo.sdk.checkup import Finding

    account = Account(region)
    yield from (found := list(account.examine(name)))
    if any(each.result == "failed" and each.check != "tools" for each in found):
        return
    if stack := Stack.find(account.clients, name):
        yield from examine_stack(account.clients, stack)
    else:
        yield Finding(check="stack", detail=f"{name} is not there yet. `konkyo deploy` creates it")
