"""konkyo people"""

from typing import Annotated

import typer

from konkyo.cli.output import say_json, say_table
from konkyo.cli.target import AsJson, Target, targeted

app = typer.Typer(name="people", help="People who have signed in, and who was turned away.", no_args_is_help=True)


@app.command("list")
@targeted
def list_people(target: Target, as_json: AsJson = False) -> None:
    """List them, with the name that each has in the audit log."""
    from konkyo.contract.people import LIST_PEOPLE

    with target.connect() as konkyo:
        found = konkyo.call(LIST_PEOPLE, LIST_PEOPLE.parse({}))
    if as_json:
        return say_json(found)
    rows = (
        (
            each.name,
            each.display_name,
            each.email,
            "blocked" if each.blocked else ",".join(sorted({*each.roles, *each.added_roles})),
            ",".join(sorted({*each.groups, *each.added_groups})),
        )
        for each in found.people
    )
    return say_table(("NAME", "CALLED", "E-MAIL", "ROLES", "GROUPS"), rows)


@app.command()
@targeted
def change(
    target: Target,
    name: str,
    role: Annotated[list[str] | None, typer.Option(help="Replaces the added roles; none clears them.")] = None,
    group: Annotated[list[str] | None, typer.Option(help="Replaces the added groups; everyone clears them.")] = None,
    block: Annotated[bool | None, typer.Option("--block/--unblock", help="It takes effect at once.")] = None,
    sign_out: Annotated[bool, typer.Option("--sign-out", help="End their sessions and unlink Slack.")] = False,
    forget: Annotated[bool, typer.Option("--forget", help="Also drop their display name and address.")] = False,
) -> None:
    """Give a person roles or groups beside those of the config, or shut them out."""
    from konkyo.contract.people import CHANGE_PERSON

    added = {"added_roles": [] if role == ["none"] else role, "added_groups": group}
    request = CHANGE_PERSON.parse({"name": name, **added, "blocked": block, "sign_out": sign_out, "forget": forget})
    with target.connect() as konkyo:
        say_json(konkyo.call(CHANGE_PERSON, request))


@app.command()
@targeted
def refusals(target: Target, limit: int = 50, as_json: AsJson = False) -> None:
    """List the latest refusals of a key, a token, a sign-in or a role."""
    from konkyo.contract.people import LIST_REFUSALS

    with target.connect() as konkyo:
        found = konkyo.call(LIST_REFUSALS, LIST_REFUSALS.parse({"limit": limit}))
    if as_json:
        return say_json(found)
    rows = ((each.time, each.caller, each.operation, each.message) for each in found.refusals)
    return say_table(("TIME", "CALLER", "OPERATION", "REASON"), rows)
