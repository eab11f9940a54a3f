"""What the stages do about tools, the web and verbatim documents. With none configured, nothing."""

from functools import partial

from konkyo.answers.gather import passages_of
from konkyo.contract.asking import ToolCall
from konkyo.pipeline import documents
from konkyo.pipeline.context import Context
from konkyo.pipeline.state import State, need
from konkyo.sources.tools import consulting
from konkyo.sources.tools.calls import MAX_QUERY_CHARS, WebQuery
from konkyo.sources.tools.choosing import Picker
from konkyo.sources.tools.offers import Offer, decision_for, prevailing
from konkyo.sources.tools.reporting import report
from konkyo.sources.tools.settings import WEB
from konkyo.sources.tools.verbatim import EntryName, Whole, is_verbatim, read_whole
from konkyo.sources.tools.wording import say


def consult(state: State, context: Context) -> None:
    """S7."""
    if context.setup.servers and _is_about_today(state):
        glossary, picker = context.policy.glossary, _picker(state, context)
        state.consulted = consulting.consult(need(state.intent), context.setup, glossary, context.reach, picker)


def examine(state: State, context: Context) -> None:
    """S8."""
    if consulted := state.consulted:
        now, glossary = need(state.received).time, context.policy.glossary
        state.offer = report(need(state.intent), consulted, now, glossary, context.reach, _picker(state, context))


def search_web(state: State, context: Context) -> None:
    """S8. A question leaves for the web only when neither a tool nor the documents have anything for it."""
    intent = need(state.intent)
    if state.offer or not (context.setup.web and _is_about_today(state)) or len(intent.question) > MAX_QUERY_CHARS:
        return
    _, decision = documents.foreseen(state, context)
    if decision.decision_type == "defer":
        from konkyo.sources.tools.web import from_web

        found = context.reach.web(WebQuery(query=intent.question))
        # An LLM's review, which is part of `context.confidence`, was of the documents and not of these pages.
        unreviewed = context.policy.confidence.for_models(need(state.frozen).versions.models)
        state.offer, state.searched = from_web(intent, need(state.plan), found, unreviewed, context.sources), True


def settle(state: State, context: Context) -> None:
    """S10: `taken` is set if the response is to be other than the documents' quotation."""
    if not (state.offer or state.consulted or context.setup.verbatim):
        return
    decision, language = need(state.decision), need(state.intent).language
    quoted = documents.quoted(state, context)
    own = _in_full(quoted, state, context)
    taken = (state.offer and prevailing(state.offer, own, language)) or own
    if (consulted := state.consulted) and taken.kind == "defer":
        notes = [taken.text] if consulted.calls or state.searched else [taken.text, say("no call", language)]
        if consulted.unreachable and not taken.failed:
            notes.append(say("unreachable", language, servers=", ".join(consulted.unreachable)))
        taken = taken.model_copy(update={"text": "\n".join(notes)})
    if taken is not quoted:
        state.taken, state.decision = taken, decision_for(taken, decision, context.confidence)


def tool_calls(state: State, context: Context) -> list[ToolCall]:
    """S12. They are read from this trace's own observations, so no other question's can be among them."""
    calls = [
        ToolCall(**dict(call), **dict(context.reach.tool(call)))
        for call in (state.consulted.calls if state.consulted else ())
    ]
    if state.searched:
        query = WebQuery(query=need(state.intent).question)
        found = context.reach.web(query)
        result = None if found.error else [page.model_dump(include={"title", "url"}) for page in found.pages]
        arguments = {} if state.borrowed else dict(query)
        calls.append(ToolCall(server=WEB, tool="search", arguments=arguments, result=result, error=found.error))
    return calls


def _in_full(quoted: Offer, state: State, context: Context) -> Offer:
    if quoted.kind not in ("assert", "hedge"):
        return quoted
    passages, version = passages_of(need(state.gathered), context.sources), need(state.frozen).versions.knowledge
    evidence, marked = list(quoted.evidence), False
    for at, each in enumerate(quoted.evidence):
        if is_verbatim(passage := passages[each.id], context.setup.verbatim):
            name = EntryName(id=passage.entry_id, source_uri=passage.source_uri)
            read = partial(read_whole, context.engine.shelf, version, name)
            if (content := context.observer.observe("whole", name, Whole, read).content) is None:
                text = say("too long", need(state.intent).language, source=each.source_uri)
                return Offer(kind="defer", text=text, evidence=(each,))
            evidence[at], marked = each.model_copy(update={"content": content, "position": ""}), True
    if not marked:
        return quoted
    texts = list(dict.fromkeys(each.content for each in evidence))
    if len(texts) > 1:
        texts = [quoted.text.partition("\n")[0], *(f"[{n}] {each.content}" for n, each in enumerate(evidence, 1))]
    return quoted.model_copy(update={"text": "\n".join(texts), "evidence": tuple(evidence), "verbatim": True})


def _is_about_today(state: State) -> bool:
    """Tools and the web say what holds now, not what held on the day of an `as_of`."""
    received = need(state.received)
    return received.day == received.time.date()


def _picker(state: State, context: Context) -> Picker | None:
    trusted = "decisions" in context.providers
    if trusted or need(state.frozen).versions.models:
        return Picker(context.decide, need(state.intent).question, trusted)
    return None
