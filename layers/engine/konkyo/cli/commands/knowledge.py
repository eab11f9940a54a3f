"""konkyo knowledge"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from konkyo.base.errors import BadInput
from konkyo.cli.loading import load, upload_of, warn_skipped
from konkyo.cli.output import inert_json, progress_bar, say, say_json, say_table
from konkyo.cli.target import AsJson, Target, targeted

if TYPE_CHECKING:
    from konkyo.contract.history import Difference
    from konkyo.contract.knowledge import Change
    from konkyo.contract.operation import Operation

app = typer.Typer(
    name="knowledge", help="Load, sync, retire, roll back, compare and export documents.", no_args_is_help=True
)

GroupsOption = partial(typer.Option, metavar="GROUP")

Correction = Annotated[bool, typer.Option("--correction", help="For past days too, and not only from today.")]
Audience = Annotated[list[str] | None, GroupsOption(help="Who may read entries that state none.")]
AppliesTo = Annotated[list[str] | None, GroupsOption(help="For whom they are the answer.")]
Owner = Annotated[list[str] | None, GroupsOption(help="Whose editors review the questions near them.")]
SkipBad = Annotated[bool, typer.Option("--skip-bad", help="Go on without the files that cannot be read.")]
Names = Annotated[list[str], typer.Argument(metavar="NAME...")]


@app.command()
@targeted
def add(
    target: Target,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    validate_only: Annotated[
        bool, typer.Option("--validate-only", help="Check the files, show their passages and change nothing.")
    ] = False,
    show: Annotated[int, typer.Option(min=0, help="With --validate-only: how many passages of each file.")] = 10,
    valid_from: Annotated[str, typer.Option(metavar="DAY", help="The first day of entries that state none.")] = "",
    valid_until: Annotated[str, typer.Option(metavar="DAY", help="The last day of entries that state none.")] = "",
    correction: Correction = False,
    replace: Annotated[str | None, typer.Option(metavar="NAME", help="The loaded file that this one revises.")] = None,
    audience: Audience = None,
    applies_to: AppliesTo = None,
    owner: Owner = None,
    skip_bad: SkipBad = False,
    as_json: AsJson = False,
) -> None:
    """Load files. A file that is already loaded gets a new revision, which counts from today or its first day."""
    from konkyo.base.dates import parse_date
    from konkyo.base.text import counted
    from konkyo.contract.history import PREVIEW_KNOWLEDGE

    days = {"valid_from": valid_from, "valid_until": valid_until}
    options: dict[str, Any] = {field: parse_date(day) for field, day in days.items() if day}
    options |= {"skip_bad": skip_bad, "correction": correction, "replaces": replace}
    options |= _groups(audience, applies_to, owner)
    with target.for_loading(validate_only) as konkyo:
        if not validate_only:
            change = load(konkyo, paths, **options)
            return say_json(change) if as_json else say(change.summary())
        upload = upload_of(paths, **options)
        with progress_bar() as progress:
            preview = konkyo.call(PREVIEW_KNOWLEDGE, upload, progress=progress)
    if as_json:
        return say_json(preview)
    for file in preview.files:
        say(f"{file.name}: {counted(file.entries, 'entry', 'entries')}, {counted(file.passages, 'passage')}")
        if len(file.timeline) > 2 or not file.changes_today:
            say(f"  In force: {'; '.join(map(str, file.timeline))}")
        if file.starts:
            say(f"  It says that it starts on {file.starts}. Load it with --valid-from {file.starts} if so.")
        _say_differences(file.differences[:show])
        if len(file.differences) > show:
            say("  ... (--show gives more)")
        elif file.more:
            say("  ... (the rest is too long to show)")
        for finding in file.findings[:show]:
            say(f"! [{' | '.join(filter(None, (finding.kind, finding.place)))}] {finding.text}".rstrip())
        say()
    return say(preview.summary())


@app.command()
@targeted
def sync(
    target: Target,
    source: Annotated[str, typer.Argument(help="A git repository, or s3://BUCKET/PREFIX.")],
    ref: Annotated[str, typer.Option(help="The branch, tag or commit.")] = "HEAD",
    folder: Annotated[str, typer.Option(help="Only this folder of it.")] = "",
    allow_loss: Annotated[bool, typer.Option("--allow-loss", help="Retire them even if most files have gone.")] = False,
    audience: Audience = None,
    applies_to: AppliesTo = None,
    owner: Owner = None,
    skip_bad: SkipBad = False,
    as_json: AsJson = False,
) -> None:
    """Make the knowledge follow a repository or an S3 prefix. Run it again whenever that may have changed."""
    from konkyo.contract.knowledge import ADD_KNOWLEDGE
    from konkyo.sdk.sync import fetch

    upload, skipped = fetch(source, ref, folder)
    warn_skipped(skipped)
    options = {"allow_loss": allow_loss, "skip_bad": skip_bad, **_groups(audience, applies_to, owner)}
    with target.for_loading(validate_only=False) as konkyo, progress_bar() as progress:
        change = konkyo.call(ADD_KNOWLEDGE, ADD_KNOWLEDGE.parse(dict(upload) | options), progress=progress)
    say_json(change) if as_json else say(change.summary())


def _groups(audience: list[str] | None, applies_to: list[str] | None, owner: list[str] | None) -> dict[str, list[str]]:
    groups = {"audience": audience, "applies_to": applies_to, "owners": owner}
    return {field: ",".join(names).split(",") for field, names in groups.items() if names}


def _say_differences(differences: "list[Difference]") -> None:
    for difference in differences:
        for sign, passage in (("-", difference.before), ("+", difference.after)):
            if passage:
                days = (("from", passage.valid_from), ("until", passage.valid_until))
                dates = " ".join(f"{word} {day}" for word, day in days if day)
                about = (passage.id, passage.position, " > ".join(passage.headings), dates)
                say(f"{sign} [{' | '.join(filter(None, about))}]")
                say("\n".join(f"{sign}   {line}" for line in passage.content.splitlines()))


@app.command()
@targeted
def retire(
    target: Target,
    names: Names,
    correction: Correction = False,
    starting: Annotated[str | None, typer.Option(metavar="DAY", help="Only call off the revision of this day.")] = None,
) -> None:
    """Stop answering from files, or entries by their ids, from today. Earlier days keep them."""
    from konkyo.contract.knowledge import RETIRE_KNOWLEDGE

    _change(target, RETIRE_KNOWLEDGE, names=names, correction=correction, starting=starting)


@app.command()
@targeted
def restore(target: Target, names: Names, correction: Correction = False) -> None:
    """Undo the retirement of files, as a new version."""
    from konkyo.contract.knowledge import ROLL_BACK_KNOWLEDGE

    _change(target, ROLL_BACK_KNOWLEDGE, names=names, correction=correction)


@app.command()
@targeted
def rollback(
    target: Target,
    version: Annotated[str, typer.Argument(help="A version, or its number in the history.")],
    file: Annotated[list[str] | None, typer.Option(help="Only this file. Repeat it for more.")] = None,
    correction: Correction = False,
) -> None:
    """Bring back what an earlier version held, as a new version."""
    from konkyo.contract.knowledge import ROLL_BACK_KNOWLEDGE

    _change(target, ROLL_BACK_KNOWLEDGE, version=version, names=file or [], correction=correction)


@app.command()
@targeted
def original(
    target: Target,
    id: Annotated[str, typer.Argument(help="A file's name, or a passage's id as evidence gives it.")],
    out: Annotated[Path, typer.Argument(help="The new file to write.")],
    version: Annotated[str | None, typer.Option(help="The version that the answer used.")] = None,
) -> None:
    """Save a file as it was loaded."""
    from konkyo.sdk.originals import whole_original

    if out.exists():
        raise BadInput(f"{out} is there already. Name a new file.")
    with target.connect() as konkyo:
        found = whole_original(konkyo, id, version)
    out.write_bytes(found.data)
    say(f"Saved {found.name} as {out}." + (f" The passage starts on page {found.page}." if found.page else ""))


@app.command("confirm-pages")
@targeted
def confirm_pages(
    target: Target,
    name: Annotated[str, typer.Argument(help="A PDF's name.")],
    pages: Annotated[list[int], typer.Argument(metavar="PAGE...")],
) -> None:
    """Confirm that scanned pages were read rightly, so that their text can be asserted."""
    from konkyo.contract.originals import CONFIRM_PAGES

    _change(target, CONFIRM_PAGES, name=name, pages=pages)


def _change(target: Target, operation: "Operation[Any, Change]", **fields: object) -> None:
    with target.connect(amend=True) as konkyo, progress_bar() as progress:
        change = konkyo.call(operation, operation.parse(fields), progress=progress)
    say(change.summary())


@app.command()
@targeted
def timeline(target: Target, name: str, as_json: AsJson = False) -> None:
    """Show the days through which each text of a file counts."""
    from konkyo.contract.history import KNOWLEDGE_TIMELINE

    with target.connect() as konkyo:
        found = konkyo.call(KNOWLEDGE_TIMELINE, KNOWLEDGE_TIMELINE.parse({"file": name}))
    if as_json:
        return say_json(found)
    rows = []
    for each in found.periods:
        marks = {
            "today": each.holds(found.today),
            "before the first load": each.assumed,
            "unconfirmed": each.unconfirmed,
        }
        rows.append((str(each), each.entries, ", ".join(filter(marks.get, marks))))
    return say_table(("DAYS", "ENTRIES", ""), rows)


@app.command("list")
@targeted
def list_files(target: Target, as_json: AsJson = False) -> None:
    """List the loaded files."""
    from konkyo.contract.audiences import audiences_named
    from konkyo.contract.knowledge import LIST_KNOWLEDGE
    from konkyo.contract.operation import Nothing

    with target.connect() as konkyo:
        holdings = konkyo.call(LIST_KNOWLEDGE, Nothing())
    if as_json:
        return say_json(holdings)
    rows = ((file.name, file.entries, audiences_named(file.audiences)) for file in holdings.files)
    say_table(("FILE", "ENTRIES", "AUDIENCE"), rows)
    if older := [file.name for file in holdings.files if file.older_reader]:
        say(f"An older reader read {', '.join(older)}. Load them again to have them read better.")
    if holdings.retired:
        say(f"Retired, and kept for earlier days: {', '.join(holdings.retired)}")
    return say(f"Version {holdings.version or 'none'}{' (demo)' if holdings.demo else ''}")


@app.command()
@targeted
def export(
    target: Target,
    version: Annotated[str | None, typer.Option(help="An earlier version, or its number in the history.")] = None,
    as_of: Annotated[str | None, typer.Option(metavar="DAY", help="Only what is in force on this day.")] = None,
) -> None:
    """Print the entries as JSON, which `knowledge add` reads back."""
    from pydantic_core import to_json

    from konkyo.contract.knowledge import EXPORT_KNOWLEDGE, ExportQuery

    with target.connect() as konkyo:
        query = EXPORT_KNOWLEDGE.parse({"version": version, "as_of": as_of})
        page = konkyo.call(EXPORT_KNOWLEDGE, query)
        entries = list(page.entries)
        while page.next is not None:
            page = konkyo.call(EXPORT_KNOWLEDGE, ExportQuery(version=page.version, as_of=query.as_of, start=page.next))
            entries += page.entries
    print(inert_json(to_json(entries, indent=2).decode()))


@app.command()
@targeted
def history(
    target: Target,
    limit: Annotated[int, typer.Option(help="How many versions.")] = 20,
    before: Annotated[int | None, typer.Option(help="Only versions with a lower number.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the versions, newest first, with who changed what."""
    from konkyo.contract.history import KNOWLEDGE_HISTORY

    with target.connect() as konkyo:
        page = konkyo.call(KNOWLEDGE_HISTORY, KNOWLEDGE_HISTORY.parse({"limit": limit, "before": before}))
    if as_json:
        return say_json(page)
    rows = []
    for each in page.versions:
        groups = (("added", each.added), ("replaced", each.replaced), ("retired", each.retired))
        what = (
            f"{verb} {', '.join(names) if len(names) < 4 else f'{len(names):,} files'}"
            for verb, names in groups
            if names
        )
        source = [f"from {each.source.uri} {(each.source.commit or '')[:12]}".strip()] if each.source else []
        rows.append(
            (each.number, each.version[:12], f"{each.time:%Y-%m-%d %H:%M}Z", each.author, "; ".join((*what, *source)))
        )
    return say_table(("NUMBER", "VERSION", "TIME", "AUTHOR", "CHANGE"), rows)


@app.command()
@targeted
def diff(
    target: Target,
    old: Annotated[str | None, typer.Argument(help="A version or its number. The one before last if omitted.")] = None,
    new: Annotated[str | None, typer.Argument(help="The current one if omitted.")] = None,
    file: Annotated[str | None, typer.Option(help="Only this file.")] = None,
) -> None:
    """Show the passages that differ between two versions."""
    from konkyo.cli.paging import pages
    from konkyo.contract.history import DIFF_KNOWLEDGE, DiffQuery

    with target.connect() as konkyo:
        outline = konkyo.call(DIFF_KNOWLEDGE, DIFF_KNOWLEDGE.parse({"old": old, "new": new, "file": file}))
        for changed in outline.files:
            say(f"{changed.status.capitalize()}: {changed.name}")
            query = DiffQuery(old=outline.old or "0", new=outline.new or "0", file=changed.name)
            for page in pages(konkyo, DIFF_KNOWLEDGE, query, "start"):
                _say_differences(page.differences)
    if not outline.files:
        say("No differences.")
