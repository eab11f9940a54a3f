"""Reading past requests. Without the audit role, callers see only their own."""

from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import partial
from itertools import islice, takewhile

from konkyo.audit.register import time_zone
from konkyo.base import clock
from konkyo.base.errors import Altered, Forbidden, Gone, KonkyoError
from konkyo.base.text import fold
from konkyo.contract.asking import MAX_QUESTION_CHARS, Answer
from konkyo.contract.traces import (
    GET_TRACE,
    LIST_TRACES,
    TRACE_TYPES,
    ChainPlace,
    Override,
    Trace,
    TracedStep,
    TraceId,
    TracePage,
    TraceQuery,
    TraceSummary,
)
from konkyo.pipeline.recording import Gist, Recording
from konkyo.pipeline.table import BY_ID
from konkyo.rules import corrections
from konkyo.service.core import Call, handles
from konkyo.service.corrections import as_told
from konkyo.service.former_readers import may_see_working
from konkyo.storage.protocols import Store, Stored

MAX_EXAMINED = 1000
"""How many traces one page of a filtered list looks at."""
MAX_RESPONSE_CHARS = 3000
MILLISECOND = timedelta(milliseconds=1)
LATEST_RECORD = timedelta(hours=1)
"""An id is made when its request arrives, and so is older than its record, by less than this."""


@handles(LIST_TRACES)
def list_traces(call: Call, query: TraceQuery) -> TracePage:
    if call.sees_only and query.caller not in (None, call.sees_only):
        raise Forbidden("Reading another caller's traces needs a key with the role audit.")
    store = call.engine.store
    start, end = _moment(store, query.start, 0), _moment(store, query.end, 1)
    newest = clock.first_id(end, MILLISECOND) if end else None
    before = min(filter(None, (query.before, newest)), default=None)
    oldest = clock.first_id(start, -LATEST_RECORD) if start else ""
    recent = store.log.recent(TRACE_TYPES, call.sees_only or query.caller, before)
    found = takewhile(lambda stored: stored.record.id >= oldest, recent)
    traces, last = [], None
    for stored in islice(found, MAX_EXAMINED):
        last, time = stored.record.id, datetime.fromisoformat(stored.record.time)
        if (not start or start <= time) and (not end or time < end) and (summary := _if_wanted(store, stored, query)):
            traces.append(summary.model_copy(update={"override": _override(call, summary)}))
        if len(traces) == query.limit:
            break
    return TracePage(traces=traces, next=last if next(found, None) else None)


@handles(GET_TRACE)
def get_trace(call: Call, wanted: TraceId) -> Trace:
    recording = Recording.find(call.engine.store.log, wanted.trace_id, call.sees_only)
    working, shown = recording.working(), may_see_working(call, recording)
    outputs = working.outputs if shown else {}
    stages = [
        TracedStep(
            **dict(step),
            output={field: outputs[field] for field in BY_ID[step.stage].writes if field in outputs},
        )
        for step in working.steps
    ]
    return Trace(
        **dict(recording.exchange()),
        trace_id=wanted.trace_id,
        caller=recording.caller,
        on_behalf_of=recording.on_behalf_of,
        record=ChainPlace.of(recording.record),
        stages=stages,
        observations=recording.observations() if shown else {},
        withheld=not shown,
    )


def _moment(store: Store, given: date | None, days_later: int) -> datetime | None:
    if given is None or isinstance(given, datetime):
        return given
    day = min(max(given, date(2, 1, 1)), date(9998, 1, 1)) + timedelta(days_later)
    return clock.midnight(day, time_zone(store.catalog))


def _override(call: Call, summary: TraceSummary) -> Override | None:
    """One that has been altered is for verification to name, and must not take the list away."""
    with suppress(Altered):
        found = corrections.of_trace(call.engine.store, summary.trace_id) if summary.type == "verdict" else ()
        for each in as_told(call, found):
            if each.overrides:
                return Override.model_validate(dict(each), extra="ignore")
    return None


def _if_wanted(store: Store, stored: Stored, query: TraceQuery) -> TraceSummary | None:
    record, words = stored.record, fold(query.q or "").split()
    summary = partial(TraceSummary, trace_id=record.id, time=record.time, type=record.type)
    try:
        recording = Recording(stored)
    except KonkyoError as error:
        outcome = "erased" if isinstance(error, Gone) else "altered"
        return summary(outcome=outcome) if query.outcome in (None, outcome) and not words else None
    gist = recording.gist()
    if query.outcome not in (None, gist.outcome):
        return None
    text, response = gist.input.text[:MAX_QUESTION_CHARS], _response(gist)
    follows = [each.gist().input.text for each in recording.earlier(store.log)] if gist.follows else []
    if words and not all(map(fold("\n".join((text, response, *follows))).__contains__, words)):
        return None
    person = recording.on_behalf_of
    return summary(
        outcome=gist.outcome,
        caller=recording.caller,
        on_behalf_of=person.id if person else None,
        text=text,
        follows=tuple(reversed(follows)),
        response=response if len(response) <= MAX_RESPONSE_CHARS else f"{response[: MAX_RESPONSE_CHARS - 1]}…",
        source=_source(recording) if gist.outcome in ("assert", "hedge") else "",
        confidence=gist.reply.decision.confidence if gist.reply and gist.reply.decision else None,
    )


def _response(gist: Gist) -> str:
    return gist.reply.generated_response or gist.reply.reason if gist.reply else ""


def _source(recording: Recording) -> str:
    answer = recording.exchange().reply
    cited = answer.evidence[:1] if isinstance(answer, Answer) else []
    return ", ".join(part for each in cited for part in (each.source_uri, each.position) if part)
