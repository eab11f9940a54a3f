"""konkyo approvals"""

from typing import Annotated

import typer

from konkyo.cli.output import say, say_json, say_table
from konkyo.cli.target import AsJson, Target, targeted

app = typer.Typer(name="approvals", help="Changes that wait for a second approver.", no_args_is_help=True)


@app.command()
@targeted
def require(target: Target, on: Annotated[bool, typer.Option("--on/--off")] = True) -> None:
    """Switch the second approver on or off. Switching it off needs an approval too."""
    from konkyo.contract.approvals import REQUIRE_APPROVAL, ApprovalPolicy

    with target.connect() as konkyo:
        konkyo.call(REQUIRE_APPROVAL, ApprovalPolicy(required=on))
    say(_standing(on))


@app.command("list")
@targeted
def list_waiting(target: Target, as_json: AsJson = False) -> None:
    """List your own waiting changes, and those that you could approve."""
    from konkyo.contract.approvals import LIST_APPROVALS

    with target.connect() as konkyo:
        found = konkyo.call(LIST_APPROVALS, LIST_APPROVALS.parse({}))
    if as_json:
        return say_json(found)
    say(_standing(found.required))
    rows = ((each.approval_id, each.created.date(), each.author.name, each.summary) for each in found.waiting)
    return say_table(("ID", "SINCE", "AUTHOR", "CHANGE"), rows)


@app.command()
@targeted
def show(target: Target, approval_id: str) -> None:
    """Print a waiting change as JSON."""
    from konkyo.contract.approvals import GET_APPROVAL

    with target.connect() as konkyo:
        say_json(konkyo.call(GET_APPROVAL, GET_APPROVAL.parse({"approval_id": approval_id})))


@app.command()
@targeted
def approve(target: Target, approval_id: str) -> None:
    """Make a change that someone else asked for, and print its result as JSON."""
    from konkyo.contract.approvals import APPROVE_CHANGE

    with target.connect() as konkyo:
        say_json(konkyo.call(APPROVE_CHANGE, APPROVE_CHANGE.parse({"approval_id": approval_id})))


@app.command()
@targeted
def reject(target: Target, approval_id: str) -> None:
    """Drop a waiting change. Its author may do so too."""
    from konkyo.contract.approvals import REJECT_CHANGE

    with target.connect() as konkyo:
        say(f"Rejected: {konkyo.call(REJECT_CHANGE, REJECT_CHANGE.parse({'approval_id': approval_id})).summary}.")


def _standing(required: bool) -> str:
    return "Changes need a second approver." if required else "Changes need no second approver."
