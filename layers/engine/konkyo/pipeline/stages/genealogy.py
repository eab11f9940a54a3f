"""S11: draw what the decision rests on: source → evidence → claim → decision; or rule → fact → verdict."""

from konkyo.answers.citations import Citation, citations
from konkyo.contract.decisions import Edge, Genealogy, Node, Relation
from konkyo.pipeline import checks
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.sources.candidate import Candidate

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
    if state.tally:
        state.genealogy = checks.genealogy(state, context)
        return
    graph = Graph(state.ruling.verdict if state.ruling else need(state.decision).decision_type)
    if refusal := state.refusal:
        graph.link(Node(id=f"rule:{refusal.rule_id}", kind="rule", label=refusal.rule_id), "supports", "decision")
    if state.merged:
        _draw_answers(graph, citations(state.merged, context.confidence), state.candidates)
    state.genealogy = graph.drawn()


def _draw_answers(graph: Graph, cited: list[Citation], candidates: dict[str, Candidate]) -> None:
    supported = "decision"
    for number, each in enumerate(cited, 1):
        passage = candidates[each.id].passage
        evidence = Node(id=f"evidence:{each.id}", kind="evidence", label=each.id)
        source = Node(id=f"source:{passage.source_uri}", kind="source", label=passage.source_uri)
        graph.link(source, "contains", evidence.id)
        if each.relation == "lead" or each.span is None:
            graph.link(evidence, "suggests", "decision")
            continue
        claim = Node(id=f"claim:{number}", kind="claim", label=each.span.narrowed().text_in(passage)[:CLAIM_CHARS])
        graph.link(evidence, "supports", claim.id)
        graph.link(claim, each.relation, "decision" if each.relation == "supports" else supported)
        supported = claim.id if each.relation == "supports" else supported
