"""konkyo compose"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from konkyo.base.errors import BadInput
from konkyo.base.text import counted
from konkyo.cli.output import progress_bar, say, say_json
from konkyo.cli.target import AsJson, Target, targeted

if TYPE_CHECKING:
    from konkyo.contract.rule_definition import Rule

app = typer.Typer()


@app.command()
@targeted
def compose(
    target: Target,
    statement: Annotated[str | None, typer.Argument(metavar="[STATEMENT]", help="The rule in plain words.")] = None,
    file: Annotated[Path | None, typer.Option(help="A rule file instead, which can give ids and examples.")] = None,
    document: Annotated[
        str | None, typer.Option(metavar="NAME", help="A loaded document instead: a rule for each of its obligations.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Have the configured LLM draft a rule's expression or table, for a person to approve."""
    from konkyo.contract.models import COMPOSE_RULE
    from konkyo.rules.files import collect, read_rules

    if [statement, file, document].count(None) != 2:
        raise BadInput("Give either a statement or --file, or else --document.")
    if document is not None:
        _compose_document(target, document, as_json)
        return
    rules = [each.compiled.rule for each in read_rules(collect([file]), ())] if file else [statement]
    requests = [COMPOSE_RULE.parse({"rule": rule}) for rule in rules]
    with target.connect(amend=True, create=True) as konkyo:
        for request in requests:
            composed = konkyo.call(COMPOSE_RULE, request)
            if as_json:
                say_json(composed)
                continue
            _say_rule(composed.rule)
            approval = f"konkyo rules approve {composed.rule.id} --revision {composed.revision}"
            say(f"Its examples pass. It is a draft until: {approval}")


def _compose_document(target: Target, document: str, as_json: bool) -> None:
    from konkyo.contract.models import COMPOSE_RULES

    with target.connect(amend=True) as konkyo, progress_bar() as progress:
        done = konkyo.call(COMPOSE_RULES, COMPOSE_RULES.parse({"document": document}), progress=progress)
    if as_json:
        say_json(done)
    else:
        plain = [f"{each.rule.id} ({each.rule.source}): {each.problems[0]}" for each in done.drafts if each.problems]
        for each in done.drafts:
            _say_rule(each.rule)
        for title, lines in (
            ("Left as plain statements", plain),
            ("No obligation found in", done.without_obligation),
            ("Not read, or not wholly", done.unread),
        ):
            say("\n  ".join((f"{title}:", *(lines or ["none"]))))
        say(
            f"{counted(len(done.drafts), 'draft')}, {len(done.drafts) - len(plain)} with a formula whose examples pass."
        )
        say("Read each against its clause. It takes effect with: konkyo rules approve RULE_ID")
    if done.unread:
        raise typer.Exit(1)


def _say_rule(rule: "Rule") -> None:
    import yaml

    say(yaml.safe_dump([rule.model_dump(mode="json", exclude_defaults=True)], allow_unicode=True, sort_keys=False))
