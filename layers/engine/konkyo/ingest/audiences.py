"""Who may read an entry and whom it applies to, as a table or front matter gives them."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from konkyo.base.errors import BadInput
from konkyo.base.text import fold, tidy
from konkyo.contract.audiences import EVERYONE, Audience, groups_of
from konkyo.contract.entries import Entry
from konkyo.ingest.tables import Aliases
from konkyo.ingest.tables.table import fold_header
from konkyo.language.terms import slips

AUDIENCE_FIELDS: Aliases = {"audience": ("audiences", "閲覧グループ"), "applies_to": ("適用グループ",)}

_NAMES_READERS = """access access_level access_control access_group access_groups acl allowed_groups allowed_roles
    readers read_access visibility visible_to restricted_to permissions confidentiality sensitivity security_level
    security_classification data_classification 公開範囲 公開先 公開区分 公開対象 開示範囲 閲覧範囲 閲覧権限 閲覧者
    閲覧可能者 アクセス権 アクセス権限 機密区分 機密レベル 秘密区分"""
_SAYS_RESTRICTED = "confidential restricted private secret 機密 社外秘 部外秘 非公開 閲覧制限 アクセス制限"
_OPEN = EVERYONE | {"public", "all", "公開", "全社", "全社員"}
_NO = frozenset({"false", "no", "n", "0", "-", "なし", "無", "いいえ"})
_SEPARATOR = re.compile(r"[,;|、\n]")


class UnclearEntry(Entry):
    """It states no audience, but something that looks like one. Whoever loads it has to say who may read it."""

    label: str


def read_groups(fields: Mapping[str, str]) -> dict[str, Audience]:
    """The values of `audience` and `applies_to`, by field."""
    found = {}
    for field in AUDIENCE_FIELDS:
        written = tidy(fields.get(field, "")).strip()
        names = [name.strip().strip("\"'") for name in _SEPARATOR.split(written.removeprefix("[").removesuffix("]"))]
        try:
            if any(": " in name or set(name) & set("[]{}") for name in names):
                raise ValueError("write the names of groups with commas between them")
            found[field] = groups_of(filter(None, names))
        except ValueError as error:
            raise BadInput(f"{field}: {error}.") from None
    return found


def with_groups(entry: Entry, fields: Mapping[str, str], others: Iterable[tuple[str, str]]) -> Entry:
    """`others` are all the labels and values that the entry came with."""
    if any(map(fields.get, AUDIENCE_FIELDS)):
        given = read_groups(fields)
        entry = entry.model_copy(update={field: getattr(entry, field) or given[field] for field in given})
    if entry.audience or fields.get("audience"):
        return entry
    label = next((label for label, value in others if value and _restricts(label, value)), None)
    return UnclearEntry(**(dict(entry) | {"label": label})) if label else entry


def _restricts(label: str, value: str) -> bool:
    harmless = _harmless_values().get(fold_header(label[:100]))
    return harmless is not None and fold(value).strip("[]\"' ") not in harmless


@cache
def _harmless_values() -> dict[str, frozenset[str]]:
    """For each label that looks like a restriction, the values with which it is none."""
    readers = (*_NAMES_READERS.split(), "audience", *AUDIENCE_FIELDS["audience"], *slips("audience"))
    return dict.fromkeys(map(fold_header, readers), _OPEN) | dict.fromkeys(_SAYS_RESTRICTED.split(), _NO)
