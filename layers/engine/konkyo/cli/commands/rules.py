"""konkyo rules"""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from konkyo.cli.output import say, say_json, say_table
from konkyo.cli.target import AsJson, Target, targeted

app = typer.Typer(name="rules", help="Load, approve, list, test and retire rules.", no_args_is_help=True)

Paths = Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", help="If omitted, the stored rules.")]
RuleId = Annotated[str, typer.Argument(metavar="RULE_ID")]
Revision = Annotated[int | None, typer.Option(help="The revision that you read. Fails if another has replaced it.")]
Correction = Annotated[bool, typer.Option("--correction", help="Replace the revision in force on all its days.")]
Filter = Annotated[str | None, typer.Option()]


@app.command()
@targeted
def add(
    target: Target,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders, or packs such as pack:hr.")],
    draft: Annotated[bool, typer.Option("--draft", help="Save them as drafts, for approval.")] = False,
    validate_only: Annotated[bool, typer.Option("--validate-only", help="Check the files and change nothing.")] = False,
    correction: Correction = False,
    as_json: AsJson = False,
) -> None:
    """Load rules from YAML, JSON or CSV, as effective. A rule whose id is known becomes its next revision."""
    from konkyo.contract.rules import LOAD_RULES, RuleLoad
    from konkyo.rules.files import collect

    given = RuleLoad(files=collect(paths), draft=draft, validate_only=validate_only, correction=correction)
    with target.for_loading(validate_only) as konkyo:
        change = konkyo.call(LOAD_RULES, given)
    say_json(change) if as_json else say(change.summary())


@app.command()
@targeted
def approve(target: Target, rule_id: RuleId, revision: Revision = None, correction: Correction = False) -> None:
    """Approve a rule's draft, if its examples pass."""
    from konkyo.contract.rules import APPROVE_RULE

    wanted = APPROVE_RULE.parse({"rule_id": rule_id, "revision": revision, "correction": correction})
    with target.connect() as konkyo:
        say(konkyo.call(APPROVE_RULE, wanted).summary())


@app.command()
@targeted
def reject(target: Target, rule_id: RuleId, revision: Revision = None) -> None:
    """Close a rule's draft unapproved."""
    from konkyo.contract.rules import REJECT_RULE

    with target.connect() as konkyo:
        say(konkyo.call(REJECT_RULE, REJECT_RULE.parse({"rule_id": rule_id, "revision": revision})).summary())


@app.command()
@targeted
def retire(
    target: Target,
    rule_ids: Annotated[list[str], typer.Argument(metavar="RULE_ID...")],
    revision: Annotated[int | None, typer.Option(help="End or call off only this revision.")] = None,
) -> None:
    """End rules from today. Earlier days keep them."""
    from konkyo.contract.rules import RETIRE_RULES

    with target.connect() as konkyo:
        say(konkyo.call(RETIRE_RULES, RETIRE_RULES.parse({"rule_ids": rule_ids, "revision": revision})).summary())


@app.command()
@targeted
def restore(
    target: Target,
    rule_id: RuleId,
    revision: Annotated[int | None, typer.Option(help="If omitted, the last one that was approved.")] = None,
) -> None:
    """Bring back a retired rule or an earlier revision, as a new revision that counts from today."""
    from konkyo.base.errors import NotFound
    from konkyo.contract.rules import LOAD_RULES, RULE_HISTORY, RuleLoad

    with target.connect() as konkyo:
        history = konkyo.call(RULE_HISTORY, RULE_HISTORY.parse({"rule_id": rule_id}))
        found = [each.rule for each in history.revisions if each.approved and revision in (None, each.revision)]
        if not found:
            raise NotFound(f"{rule_id} has no such approved revision.")
        days = (
            field for field in ("valid_from", "valid_until") if (getattr(found[0], field) or date.max) < history.today
        )
        say(konkyo.call(LOAD_RULES, RuleLoad(rules=[found[0].model_copy(update=dict.fromkeys(days))])).summary())


@app.command("name-value")
@targeted
def name_value(
    target: Target,
    fact: str,
    value: str,
    same_as: Annotated[str | None, typer.Option(metavar="VALUE", help="Make it an alias of this value.")] = None,
    scope: Annotated[str | None, typer.Option(metavar="KEY=VALUE", help="That of the check that had it.")] = None,
) -> None:
    """Declare one more value of a fact."""
    from konkyo.contract.rules import NAME_VALUE
    from konkyo.rules.batches import one_scope

    new = NAME_VALUE.parse({"fact": fact, "value": value, "same_as": same_as, "scope": scope and one_scope(scope)})
    with target.connect() as konkyo:
        say(konkyo.call(NAME_VALUE, new).summary())


@app.command()
@targeted
def confirm(target: Target, rule_ids: Annotated[list[str], typer.Argument(metavar="RULE_ID...")]) -> None:
    """Say that rules still hold, though their source clauses have changed."""
    from konkyo.contract.rules import CONFIRM_RULES

    with target.connect() as konkyo:
        say(konkyo.call(CONFIRM_RULES, CONFIRM_RULES.parse({"rule_ids": rule_ids})).summary())


@app.command("list")
@targeted
def list_rules(
    target: Target,
    words: Annotated[str | None, typer.Argument(help="Words that must all occur, or their synonyms.")] = None,
    status: Annotated[str | None, typer.Option(help="Such as draft, retired or any. [default: not ended]")] = None,
    scope: Filter = None,
    kind: Filter = None,
    modality: Filter = None,
    severity: Filter = None,
    tag: Filter = None,
    as_of: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Those in force on this day.")] = None,
    as_json: AsJson = False,
) -> None:
    """List or search the rules."""
    from konkyo.cli.paging import as_one_page
    from konkyo.contract.rules import SEARCH_RULES

    fields = {"scope": scope, "kind": kind, "modality": modality, "severity": severity, "tag": tag, "as_of": as_of}
    query = SEARCH_RULES.parse({"q": words, "status": status, "limit": 1000, **fields})
    with target.connect() as konkyo:
        page = as_one_page(konkyo, SEARCH_RULES, query, "rules")
    if as_json:
        return say_json(page)
    rows = (
        (e.rule.id, e.revision, e.status, e.open_draft or "", e.rule.modality, " ".join(e.rule.statement.split())[:80])
        for e in page.rules
    )
    return say_table(("ID", "REVISION", "STATUS", "DRAFT", "MODALITY", "STATEMENT"), rows)


@app.command()
@targeted
def show(target: Target, rule_id: RuleId) -> None:
    """Print every revision of a rule as JSON, with who wrote, approved and ended it."""
    from konkyo.contract.rules import RULE_HISTORY

    with target.connect() as konkyo:
        say_json(konkyo.call(RULE_HISTORY, RULE_HISTORY.parse({"rule_id": rule_id})))


@app.command()
@targeted
def test(target: Target, paths: Paths = None, as_json: AsJson = False) -> None:
    """Run each rule's examples."""
    from konkyo.base.text import counted
    from konkyo.contract.rules import TEST_RULES, GivenRules
    from konkyo.rules.files import collect

    given = GivenRules(files=collect(paths or ()))
    with target.for_loading(validate_only=True) if paths else target.connect() as konkyo:
        report = konkyo.call(TEST_RULES, given)
    lines = [f"{each.rule_id}, example {each.example}: {each.problem}" for each in report.failures]
    lines.append(
        f"{counted(report.rules, 'rule')}, {counted(report.examples, 'example')}, {len(report.failures):,} failed."
    )
    say_json(report) if as_json else say("\n".join(lines))
    raise typer.Exit(int(bool(report.failures)))


@app.command()
@targeted
def lint(target: Target, paths: Paths = None, as_json: AsJson = False) -> None:
    """Find likely slips in tables and formulas, and source clauses that have changed."""
    from konkyo.base.text import counted
    from konkyo.contract.rules import LINT_RULES, GivenRules
    from konkyo.rules.files import collect

    given = GivenRules(files=collect(paths or ()))
    with target.for_loading(validate_only=True) if paths else target.connect() as konkyo:
        report = konkyo.call(LINT_RULES, given)
    lines = [f"{each.rule_id}: {each.message}" for each in report.findings]
    lines.append(f"{counted(report.rules, 'rule')}, {counted(len(report.findings), 'finding')}.")
    say_json(report) if as_json else say("\n".join(lines))
    raise typer.Exit(int(bool(report.findings)))


@app.command()
@targeted
def metrics(
    target: Target,
    since: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="[default: 30 days]")] = None,
    until: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD")] = None,
    period: Annotated[str, typer.Option(help="day, week or month.")] = "day",
    rule: Filter = None,
    caller: Filter = None,
    as_json: AsJson = False,
) -> None:
    """Count verdicts and corrections over time, by rule and by caller."""
    from konkyo.contract.metrics import RULE_METRICS

    query = RULE_METRICS.parse({"since": since, "until": until, "period": period, "rule_id": rule, "caller": caller})
    with target.connect() as konkyo:
        found = konkyo.call(RULE_METRICS, query)
    if as_json:
        return say_json(found)
    groups = {period: found.periods.items(), "rule": found.rules.items(), "caller": found.callers.items()}
    rows = (
        (
            by,
            name,
            mix.total,
            *mix.verdicts.values(),
            f"{mix.needs_confirmation_rate:.1%}",
            f"{mix.correction_rate:.1%}",
        )
        for by, mixes in ({"all": [("", found.overall)]} | groups).items()
        for name, mix in mixes
        if mix.total or by == "all"
    )
    return say_table(("BY", "", "TOTAL", *found.overall.verdicts, "TO CONFIRM", "CORRECTED"), rows)


@app.command()
def packs(name: Annotated[str | None, typer.Argument(help="Print this pack's rules, to adapt.")] = None) -> None:
    """List the domain packs."""
    from konkyo.rules.packs import installed, manifest, read

    if name:
        return say(read(name, "rules.yaml").decode())
    manifests = map(manifest, sorted(installed()))
    return say_table(("PACK", "VERSION", "HOLDS"), ((each.name, each.version, each.description) for each in manifests))
