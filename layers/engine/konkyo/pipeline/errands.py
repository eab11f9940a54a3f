"""How each source is asked, and which judge reads what it gave. Whatever goes by words or models is an observation."""

from functools import partial
from typing import cast

from konkyo.answers.judgement import Judgement
from konkyo.contract.asking import Question, ToolCall
from konkyo.language.question import Asked
from konkyo.models.llm.settings import Tier
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.sources.candidate import Errand, Pool
from konkyo.sources.searching import Searchable, gather
from konkyo.sources.tools import results
from konkyo.sources.tools.calls import WebQuery
from konkyo.sources.tools.choosing import Picker
from konkyo.sources.tools.consulting import Consulted, consult
from konkyo.sources.tools.facts import Reader
from konkyo.sources.tools.settings import WEB


class Trip:
    """One errand in one run."""

    def __init__(self, errand: Errand, state: State, context: Context) -> None:
        self._errand = Errand(origin=errand.origin, question=errand.question)
        self._state, self._context = state, context
        self._asked: Asked = need(state.questions)[errand.question]
        self._received, self._effort = need(state.received), need(state.plan).effort

    def pool(self) -> Pool:
        """S7."""
        context, errand = self._context, self._errand
        match errand.origin:
            case "knowledge":
                pool = self._gather(context.documents)
                return self._with_all_caveats(pool) if context.setup.verbatim else pool
            case "rule":
                return context.observer.observe("statements", errand, Pool, self._statements)
            case "tool":
                reader = Reader(self._received.time, self._asked.language)
                return results.pool_of(errand.question, self._consulted(), context.reach, reader)
            case "web":
                from konkyo.sources.web import pages_of

                found = context.reach.web(self._query)
                return self._gather(pages_of(found)).model_copy(update={"error": found.error})

    def judgement(self, pool: Pool) -> Judgement:
        """S8."""
        return self._context.observer.observe("judgement", self._errand, Judgement, partial(self._judge, pool))

    def calls(self) -> list[ToolCall]:
        """S12. They are read from this trace's own observations, so no other question's can be among them."""
        reach = self._context.reach
        if self._errand.origin == "tool":
            return [ToolCall(**dict(call), **dict(reach.tool(call))) for call in self._consulted().calls]
        if self._errand.origin != "web":
            return []
        found = reach.web(self._query)
        result = None if found.error else [page.model_dump(include={"title", "url"}) for page in found.pages]
        arguments = dict(self._query) if self._query.query == self._asked.text or not self._asked.before else {}
        return [ToolCall(server=WEB, tool="search", arguments=arguments, result=result, error=found.error)]

    @property
    def _query(self) -> WebQuery:
        return WebQuery(query=self._asked.standing_alone)

    def _gather(self, base: Searchable) -> Pool:
        return gather(self._errand.origin, self._errand.question, self._asked, base, self._received.day, self._effort)

    def _with_all_caveats(self, pool: Pool) -> Pool:
        from konkyo.sources.verbatim import Caveats, EntryName, caveats_of, with_all_caveats

        context = self._context

        def read(name: EntryName) -> Caveats:
            return context.observer.observe("caveats", name, Caveats, lambda: caveats_of(name, context.live_sources()))

        return with_all_caveats(pool, context.setup.verbatim, read)

    def _statements(self) -> Pool:
        from konkyo.sources.statements import statements_of

        rules = self._context.engine.rules.open(need(self._state.frozen).versions.rules)
        return self._gather(statements_of(rules.stated(self._received.day), self._state.request.reader))

    def _consulted(self) -> Consulted:
        context = self._context

        def fetch() -> Consulted:
            return consult(self._asked, context.setup, context.policy.glossary, context.reach, self._picker())

        return context.observer.observe("consulted", self._errand, Consulted, fetch)

    def _judge(self, pool: Pool) -> Judgement:
        from konkyo.answers.judges.passages import judge_documents, judge_unindexed
        from konkyo.answers.judges.tools import judge_results

        context, asked, policy = self._context, self._asked, self._context.confidence
        match pool.origin:
            case "knowledge":
                local = judge_documents(asked, pool, self._state.request.groups, policy, self._effort, context.scorers)
                return self._reviewed(pool, local) if "small" in context.providers else local
            case "tool":
                now, glossary = self._received.time, context.policy.glossary
                return judge_results(
                    asked, self._consulted(), pool, now, glossary, policy, context.reach, self._picker()
                )
            case _:
                return judge_unindexed(asked, pool, policy, self._effort, context.scorers)

    def _reviewed(self, pool: Pool, local: Judgement) -> Judgement:
        from konkyo.answers.judges.llm.judge import LlmJudge
        from konkyo.answers.judges.llm.reading import Brief, Reading, read
        from konkyo.pipeline.qualifying import standing_of

        context, request = self._context, self._state.request
        if (settings := context.engine.providers.llm) is None:
            return local
        # A question's own message is in this trace. Whatever else came before it is not.
        follows = bool(cast(Question, request.input).previous_trace_id and self._asked.before)

        def observed(tier: Tier, brief: Brief) -> Reading:
            fetch = partial(
                read, need(context.engine.reasoner.llm(tier)), brief._replace(follows=follows), context.deadline
            )
            return context.observer.observe("reading", self._errand, Reading, fetch)

        standings = {
            tier: standing_of(each, context.policy, self._received.time) for tier, each in settings.tiers.items()
        }
        trust = {tier: need(each.result).confidence for tier, each in standings.items() if each.qualified}
        return LlmJudge(self._asked, pool, request.groups, local, context.confidence).judgement(
            settings, trust, observed
        )

    def _picker(self) -> Picker | None:
        trusted = "decisions" in self._context.providers
        return (
            Picker(self._context.decide, self._asked.standing_alone, trusted)
            if trusted or self._effort.models
            else None
        )
