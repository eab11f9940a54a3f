"""Rules in YAML or JSON: a list under `rules`, a bare list, or one rule."""

from collections.abc import Iterator
from typing import Any

from konkyo.base.errors import BadInput
from konkyo.base.exact import parse_json
from konkyo.ingest.tables import decode
from konkyo.rules.files.plain_yaml import Mapping, read_yaml


def yaml_entries(name: str, data: bytes) -> Iterator[tuple[str, Any]]:
    text = decode(name, data)
    try:
        documents = read_yaml(text)
    except BadInput as error:
        raise BadInput(f"{name}, {error.message}") from None
    for document in filter(None, documents):
        yield from _entries(name, document)


def json_entries(name: str, data: bytes) -> Iterator[tuple[str, Any]]:
    return _entries(name, parse_json(decode(name, data), name))


def _entries(name: str, document: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(document, dict) and "rules" in document:
        # Anything else here might be meant to hold for every rule, and must not be dropped unseen.
        if other := [key for key in document if key != "rules" and not key.startswith("_")]:
            raise BadInput(f"{name}: `{other[0]}` is not read beside `rules`. Put it in each rule, or begin it with _.")
        document = document["rules"] or []
    elif isinstance(document, dict):
        document = [document]
    if not isinstance(document, list):
        raise BadInput(f"{name}: write the rules as a list under `rules:`.")
    for number, fields in enumerate(document, 1):
        yield f"line {fields.line}" if isinstance(fields, Mapping) else f"item {number}", fields
