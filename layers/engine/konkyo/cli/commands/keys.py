"""konkyo keys"""

from typing import Annotated

import typer

from konkyo.cli.output import say, say_json, say_table, warn
from konkyo.cli.target import AsJson, Target, targeted

app = typer.Typer(name="keys", help="Create, list, rotate and revoke API keys.", no_args_is_help=True)

Roles = Annotated[
    list[str] | None, typer.Option("--role", help="ask (a new key's default), book, edit, audit or admin. Repeatable.")
]
Groups = Annotated[list[str] | None, typer.Option("--group", help="A group whose documents it reads. Repeatable.")]
Expires = Annotated[str | None, typer.Option(metavar="DAY", help="The last day on which it works.")]
DELEGATE = "It may ask for other people, in those of their groups that it has too."


@app.command()
@targeted
def create(
    target: Target,
    name: Annotated[str, typer.Argument(help="The caller's name in the audit log. It is never used again.")],
    role: Roles = None,
    group: Groups = None,
    delegate: Annotated[bool, typer.Option("--delegate", help=DELEGATE)] = False,
    expires: Expires = None,
    as_json: AsJson = False,
) -> None:
    """Create a key and print it. Once a store has a key, its server asks every caller for one."""
    from konkyo.base import clock
    from konkyo.contract.keys import CREATE_KEY

    request = CREATE_KEY.parse(
        {"name": name, "roles": role or ["ask"], "groups": group or (), "delegate": delegate, "expires": expires}
    )
    with target.connect(create=True) as konkyo:
        created = konkyo.call(CREATE_KEY, request)
    warn(f"Created key {created.key_id} for {created.name}. It is shown only this once.")
    if created.has_expired(clock.today()):
        warn(f"It has already expired. `konkyo keys rotate {name} --expires DAY` gives one that works.")
    if "admin" not in request.roles:
        warn("A server with any key asks every caller for one. To keep editing, have one made with --role admin.")
    say_json(created) if as_json else say(created.key)


@app.command()
@targeted
def rotate(
    target: Target,
    name: str,
    expires: Expires = None,
    overlap: Annotated[int, typer.Option(metavar="HOURS", help="How long the old key goes on working.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Give the holder of a name a new key in place of the old. Roles, groups and traces stay theirs."""
    from konkyo.contract.keys import ROTATE_KEY

    request = ROTATE_KEY.parse({"name": name, "expires": expires, "overlap_hours": overlap})
    with target.connect() as konkyo:
        created = konkyo.call(ROTATE_KEY, request)
    warn(f"Key {created.key_id} replaces that of {created.name}. It is shown only this once.")
    say_json(created) if as_json else say(created.key)


@app.command()
@targeted
def change(
    target: Target,
    name: str,
    role: Roles = None,
    group: Groups = None,
    delegate: Annotated[bool | None, typer.Option(help=DELEGATE)] = None,
) -> None:
    """Replace a key's roles or its groups. `--group everyone` leaves it in no group."""
    from konkyo.contract.keys import CHANGE_KEY

    request = CHANGE_KEY.parse({"name": name, "roles": role, "groups": group, "delegate": delegate})
    with target.connect() as konkyo:
        key = konkyo.call(CHANGE_KEY, request)
    say(f"{key.name} has the roles {', '.join(key.roles)}, and the groups {', '.join(key.groups) or '(none)'}.")


@app.command("list")
@targeted
def list_keys(target: Target, as_json: AsJson = False) -> None:
    """List keys."""
    from konkyo.contract.keys import LIST_KEYS
    from konkyo.contract.operation import Nothing

    with target.connect() as konkyo:
        found = konkyo.call(LIST_KEYS, Nothing())
    if as_json:
        return say_json(found)
    rows = (
        (
            each.key_id,
            each.name,
            ",".join([*each.roles, *["delegate"] * each.delegate]),
            ",".join(each.groups),
            each.created.date(),
            each.expires or "",
            each.revoked.date() if each.revoked else "",
        )
        for each in found.keys
    )
    return say_table(("ID", "NAME", "ROLES", "GROUPS", "CREATED", "EXPIRES", "REVOKED"), rows)


@app.command()
@targeted
def revoke(target: Target, key_id: str) -> None:
    """Revoke a key, by the id that `keys list` shows."""
    from konkyo.contract.keys import REVOKE_KEY

    with target.connect() as konkyo:
        revoked = konkyo.call(REVOKE_KEY, REVOKE_KEY.parse({"key_id": key_id}))
    say(f"Revoked key {revoked.key_id} of {revoked.name}.")
