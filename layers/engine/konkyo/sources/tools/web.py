"""S8: web pages, judged as the documents are. They are never asserted: nobody in the organisation vouches for them."""

from urllib.parse import urlsplit

from konkyo.answers.coverage import bag
from konkyo.answers.decide import decide
from konkyo.answers.gather import gather
from konkyo.answers.intent import Intent
from konkyo.answers.judge import judge
from konkyo.answers.merge import merge
from konkyo.answers.plan import Plan
from konkyo.answers.respond import respond
from konkyo.answers.sources import Sources
from konkyo.contract.entries import Entry
from konkyo.ingest.passages import split
from konkyo.knowledge.search import Fetched, Found, Hit, Query, Wanted, in_context, terms_of
from konkyo.models.pairs import Pairs, Scores
from konkyo.policy.confidence import Policy
from konkyo.sources.tools.calls import Page, Pages
from konkyo.sources.tools.offers import Offer, evidence_of
from konkyo.sources.tools.wording import say

_MOST_JUDGED = 8


class _PagesAsSources:
    """The service's order stands in for a search of our own."""

    def __init__(self, pages: tuple[Page, ...], models: Sources) -> None:
        self._models = models
        # Numbered, so that a tie goes to the page that the service ranks higher.
        entries = (
            Entry(id=f"web:{rank:02}", content=page.content, source_uri=page.url, title=page.title, place="page")
            for rank, page in enumerate(pages, 1)
        )
        self._passages = {passage.id: passage for entry in entries for passage in split(entry)}

    def search(self, query: Query) -> Found:
        wanted = terms_of(query.concepts)
        bags = {id: bag(in_context(passage)) for id, passage in self._passages.items()}
        shared = {id: len(held.intersection(wanted)) for id, held in bags.items()}
        hits = tuple(
            Hit(id=id, score=count + 1 / (1 + at)) for at, (id, count) in enumerate(shared.items(), 1) if count
        )
        frequencies = tuple(sum(term in held for held in bags.values()) for term in wanted)
        return Found(
            keyword=hits, vector=(), size=len(bags), frequencies=frequencies, slips=(None,) * len(query.concepts)
        )

    def passages(self, wanted: Wanted) -> Fetched:
        return Fetched(passages=tuple(self._passages[id] for id in wanted.ids))

    def rerank(self, pairs: Pairs) -> Scores:
        return self._models.rerank(pairs)

    def assess(self, pairs: Pairs) -> Scores:
        return self._models.assess(pairs)


def from_web(intent: Intent, plan: Plan, found: Pages, policy: Policy, models: Sources) -> Offer:
    if found.error:
        return Offer(kind="defer", text=say("web failed", intent.language, error=found.error))
    sources, assessing = _PagesAsSources(found.pages, models), plan.models
    # The confidence that is fitted with models needs vectors, which pages lack. So words judge, and a model may veto.
    plan = plan.model_copy(update={"candidates": _MOST_JUDGED, "models": False})
    gathered = gather(intent, plan, sources)
    merged = merge(intent, gathered, judge(intent, plan, gathered, policy, sources), policy, sources)
    decision = decide(merged, policy)
    response = respond(intent, gathered, merged, decision, sources)
    evidence = tuple(
        each.model_copy(update={"source": "web", "position": "", "score": min(each.score, policy.hedge_at)})
        for each in evidence_of(response)
    )
    answers = decision.decision_type in ("assert", "hedge")
    if answers and assessing:
        quoted = Pairs(
            language=intent.language, question=intent.question, texts=(in_context(response.evidence[0].passage),)
        )
        answers = sources.assess(quoted).logits[0] > 0
    if not answers:
        return Offer(kind="defer", text=say("web silent", intent.language), evidence=evidence)
    sites = ", ".join(dict.fromkeys(urlsplit(each.source_uri).hostname or "" for each in evidence[:2]))
    text = f"{say('web', intent.language, site=sites)}\n{response.text}"
    return Offer(kind="hedge", text=text, evidence=evidence, confidence=decision.confidence)
