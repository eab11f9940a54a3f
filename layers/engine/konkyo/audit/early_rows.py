"""Version 0.1.0 did not list a record's rows, nor name a row's record. Both follow from what its records do hold."""

import re
from contextlib import suppress

from pydantic_core import from_json, to_json

from konkyo.audit.rows import Written
from konkyo.base.record import Record
from konkyo.storage.protocols import AuditLog, Item

EDITIONS = ("knowledge", "rules", "policy")
ATTACHMENTS = ("correction", "mark")
UNNAMED = ("key", "retention")
"""Their rows give no way to find them."""
TYPES = (*EDITIONS, *ATTACHMENTS, *UNNAMED)
KEY_HASH = re.compile(r',"sha256":"[0-9a-f]{64}"(?=}$)')
"""It was kept out of the record."""


def written(item: Item) -> Written:
    return Written.of(item._replace(value=KEY_HASH.sub("", item.value)) if item.space == "keys" else item)


def rows_of(log: AuditLog, record: Record, parts: dict[str, bytes]) -> list[Written]:
    kind, items = record.type, []
    if (value := parts.get("edition" if kind in EDITIONS else kind, b"").decode()) and kind in TYPES:
        fields = from_json(value)
        if kind in EDITIONS:
            number = fields["number"]
            items = [Item("current", kind, value, number), Item(f"editions/{kind}", f"{number:010}", value)]
        elif kind == "key":
            items = [Item("keys", fields["key_id"], f'{{"format":1,"key":{value}}}', 2 if fields["revoked"] else 1)]
        elif kind == "retention":
            items = [Item(kind, "period", value, 1 + sum(1 for _ in log.recent([kind], before=record.id)))]
        else:
            items = [Item(f"attached/{fields['trace_id']}", record.id, "{}")]
        if kind == "correction":
            del fields["reason"]
            items.append(Item("corrections", f"{fields['trace_id']}/{record.id}", to_json(fields).decode()))
    return list(map(Written.of, items))


def is_attachment(item: Item) -> bool:
    return item.space.partition("/")[0] in ("attached", "corrections")


def record_of(item: Item) -> str:
    """Empty if the row does not say."""
    if is_attachment(item):
        return item.key.rpartition("/")[2]
    with suppress(ValueError, LookupError, TypeError):
        return str(from_json(item.value)["record_id"])
    return ""
