"""S11: draw what the decision rests on: source → evidence → claim → decision; or rule → fact → verdict."""

from konkyo.answers.gather import passages_of
from konkyo.answers.respond import citations
from konkyo.contract.decisions import Edge, Genealogy, Node, Relation
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.sources.tools.offers import Offer

CLAIM_CHARS = 600


class Graph:
    def __init__(self, decision: str) -> None:
        self._nodes = {"decision": Node(id="decision", kind="decision", label=decision)}
        self._edges: list[Edge] = []

    def link(self, node: Node, relation: Relation, target: str) -> None:
        self._nodes[node.id] = node
        self._edges.append(Edge(source=node.id, relation=relation, target=target))

    def drawn(self) -> Genealogy:
        return Genealogy(nodes=list(self._nodes.values()), edges=self._edges)


def run(state: State, context: Context) -> None:
    graph = Graph(state.ruling.verdict if state.ruling else need(state.decision).decision_type)
    if refusal := state.refusal:
        graph.link(Node(id=f"rule:{refusal.rule_id}", kind="rule", label=refusal.rule_id), "supports", "decision")
    for link in checks.links(state, context):
        graph.link(*link)
    if state.taken:
        _draw_offer(graph, state.taken)
    elif state.merged:
        passages = passages_of(need(state.gathered), context.sources)
        for number, cited in enumerate(citations(state.merged, need(state.decision)), 1):
            uri = passages[cited.id].source_uri
            evidence = Node(id=f"evidence:{cited.id}", kind="evidence", label=cited.id)
            graph.link(Node(id=f"source:{uri}", kind="source", label=uri), "contains", evidence.id)
            if cited.relation == "lead":
                graph.link(evidence, "suggests", "decision")
                continue
            start, end = next(each.sentence for each in state.merged.ranked if each.id == cited.id)
            claim = Node(id=f"claim:{number}", kind="claim", label=passages[cited.id].content[start:end].strip())
            graph.link(evidence, "supports", claim.id)
            graph.link(claim, cited.relation, "decision" if cited.relation == "supports" else "claim:1")
    state.genealogy = graph.drawn()


def _draw_offer(graph: Graph, offer: Offer) -> None:
    claim = Node(id="claim:1", kind="claim", label=offer.text[:CLAIM_CHARS])
    answered = offer.kind in ("assert", "hedge")
    for each in offer.evidence:
        evidence = Node(id=f"evidence:{each.id}", kind="evidence", label=each.id)
        graph.link(Node(id=f"source:{each.source_uri}", kind="source", label=each.source_uri), "contains", evidence.id)
        graph.link(evidence, "supports" if answered else "suggests", claim.id if answered else "decision")
    if answered:
        graph.link(claim, "supports", "decision")
