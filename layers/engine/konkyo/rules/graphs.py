"""What a verdict rests on: source → rule → fact → verdict."""

from functools import lru_cache

from konkyo.contract.audiences import Reader
from konkyo.contract.decisions import Edge, Genealogy, Node, Relation
from konkyo.rules.compiled import Compiled
from konkyo.rules.expressions.nodes import Show
from konkyo.rules.values import Facts

OUTLINES_KEPT = 32


class Graphs:
    """Each selection of rules has its own, so that the outlines keep no earlier version's rules in memory."""

    def __init__(self) -> None:
        self._outline = lru_cache(OUTLINES_KEPT)(_outline)

    def draw(self, verdict: str, rules: tuple[Compiled, ...], facts: Facts, reader: Reader) -> Genealogy:
        drawn, edges = self._outline(verdict, rules, reader)
        nodes = [Node(id=id, kind="fact", label=each(facts)) if callable(each) else each for id, each in drawn.items()]
        return Genealogy(nodes=nodes, edges=edges)


def _outline(verdict: str, rules: tuple[Compiled, ...], reader: Reader) -> tuple[dict[str, Node | Show], list[Edge]]:
    """All but the facts' values, which many subjects therefore share."""
    nodes: dict[str, Node | Show] = {"decision": Node(id="decision", kind="decision", label=verdict)}
    edges = []

    def link(id: str, node: Node | Show, relation: Relation, target: str) -> None:
        nodes[id] = node
        edges.append(Edge(source=id, relation=relation, target=target))

    for each in rules:
        rule, told = (
            Node(id=f"rule:{each.rule.id}", kind="rule", label=each.rule.id),
            reader.may_read(each.rule.audience),
        )
        if told and (source := each.rule.source):
            link(f"source:{source}", Node(id=f"source:{source}", kind="source", label=str(source)), "contains", rule.id)
        if not (told and each.facts):
            link(rule.id, rule, "supports", "decision")
            continue
        for name, fact in each.readers.items():
            link(rule.id, rule, "reads", f"fact:{name}")
            if f"fact:{name}" not in nodes:
                link(f"fact:{name}", fact.show, "supports", "decision")
    return nodes, edges
