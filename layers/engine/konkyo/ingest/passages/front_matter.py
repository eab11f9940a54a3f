"""The settings at the top of a Markdown document."""

import re

from konkyo.base.errors import BadInput
from konkyo.contract.entries import Entry
from konkyo.ingest.audiences import AUDIENCE_FIELDS, with_groups
from konkyo.ingest.tables import match_columns
from konkyo.ingest.validity import VALIDITY_FIELDS, read_validity

_FIELDS = {"title": ("タイトル", "題名"), **VALIDITY_FIELDS}
_FENCED = re.compile(r"\s*(---|\+\+\+)[ \t]*\r?\n(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.DOTALL)
# Read by the line, because one unquoted colon in a title would make a YAML parser give up on the dates too.
_SETTING = re.compile(r"""["']?(\w[\w -]{0,60})["']?[:=：](.*)""")
_QUOTED = re.compile(r"""(["'])(.{0,1000})\1(?: {1,40}#.*)?""")


def without_front_matter(text: str) -> str:
    """Blank lines take its place, so that line numbers hold."""
    found = _find(text)
    return "\n" * found[0].count("\n") + text[found.end() :] if found else text


def with_front_matter(entry: Entry) -> Entry:
    """The entry, with the title and dates that it lacks taken from its front matter."""
    if entry.format != "markdown" or not (found := _find(entry.content)):
        return entry
    settings = [setting for line in found[2].splitlines() if (setting := _SETTING.match(line))]
    try:
        columns = match_columns([setting[1] for setting in settings], _FIELDS)
        fields = {field: _value(settings[column][2].strip()) for field, column in columns.items()}
        valid_from, valid_until = read_validity(fields)
    except BadInput as error:
        raise BadInput("\n".join(f"front matter: {line}" for line in error.message.splitlines())) from None
    given = {"title": fields.get("title", ""), "valid_from": valid_from, "valid_until": valid_until}
    return entry.model_copy(update={field: getattr(entry, field) or value for field, value in given.items()})


def with_stated_groups(entry: Entry) -> Entry:
    """The entry, with the audience and `applies_to` of its front matter.

    A slip elsewhere in the block, or a name that ends in .txt, must not open a document to everyone.
    """
    closed = _FENCED.match(entry.content)
    if not closed and not entry.content.lstrip().startswith(("---", "+++")):
        return entry
    block = closed[2] if closed else entry.content.lstrip().replace("\r", "").partition("\n\n")[0]
    settings: list[tuple[str, list[str]]] = []
    nested = []
    for line in filter(None, map(str.rstrip, block.splitlines())):
        if setting := _SETTING.match(line):
            settings.append((setting[1], [setting[2]]))
        elif settings and line[0] in " \t-]" and not line.lstrip().startswith("#"):
            settings[-1][1].append(line.strip().removeprefix("- "))
        if not setting and (inner := _SETTING.match(line.lstrip(" \t-"))):
            nested.append((inner[1], inner[2].strip() or "..."))
    values = [(label, "\n".join(filter(None, map(_item, lines)))) for label, lines in settings]
    try:
        columns = match_columns([label for label, _ in values], AUDIENCE_FIELDS)
        return with_groups(entry, {field: values[column][1] for field, column in columns.items()}, values + nested)
    except BadInput as error:
        raise BadInput(f"front matter: {error.message}") from None


def _item(text: str) -> str:
    return _value(f" {text.strip()}")


def _find(text: str) -> re.Match[str] | None:
    """A document may also open with a horizontal rule; then what follows it is not all settings."""
    found = _FENCED.match(text)
    lines = [line for line in found[2].splitlines() if line[:1].strip() and line[0] not in "#-[]"] if found else []
    return found if lines and all(map(_SETTING.match, lines)) else None


def _value(text: str) -> str:
    if quoted := _QUOTED.fullmatch(text[:1000]):
        return quoted[2]
    text = text.partition(" #")[0].strip()
    return "" if text in ("null", "~", ">", "|", ">-", "|-") else text
