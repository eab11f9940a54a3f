"""What every decided request carries, whether it was a question or a rule check."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from konkyo.base.model import Model, added

Relation = Literal["contains", "supports", "contradicts", "supersedes", "suggests", "reads"]


class Versions(Model):
    """Everything that the result depended on. An empty string means that there was none."""

    engine: str
    knowledge: str
    rules: str
    policy: str
    models: dict[str, str]
    providers: dict[str, str] = Field({}, exclude_if=lambda ids: not ids, description="Outside models, by their use.")
    tools: str = Field("", exclude_if=lambda id: not id, description="The settings for tools, web and verbatim text.")
    evaluator: int = added(1, description="Which edition of the rule language's meaning a check follows.")


class Node(Model):
    id: str
    kind: Literal["source", "evidence", "claim", "rule", "fact", "decision"]
    label: str


class Edge(Model):
    source: str
    target: str
    relation: Relation


class Genealogy(Model):
    nodes: list[Node]
    edges: list[Edge]


class Decided(Model):
    success: Literal[True] = True
    trace_id: str
    time: datetime
    input_hash: str
    versions: Versions
    stage_path: list[str]
    genealogy: Genealogy
