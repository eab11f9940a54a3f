"""Replaying a trace. Without the audit role, callers replay only their own."""

from konkyo.base.errors import Forbidden
from konkyo.contract.replay import REPLAY, REPLAY_LIVE, Replay, ReplayResult
from konkyo.contract.traces import TraceId
from konkyo.pipeline.recording import Recording
from konkyo.replay import traces
from konkyo.service.core import Call, handles
from konkyo.service.former_readers import may_search_again, may_see_working
from konkyo.service.waiting import as_job

FOR_OTHERS = "Some of what went into this trace is for others. Replaying it needs the role audit."


@handles(REPLAY)
def replay(call: Call, wanted: Replay) -> ReplayResult:
    recording = _recording(call, wanted.trace_id)
    if wanted.live:
        return as_job(call, REPLAY_LIVE, TraceId(trace_id=wanted.trace_id), wanted.trace_id)
    return traces.replay(call.engine, recording)


@handles(REPLAY_LIVE)
def replay_live(call: Call, wanted: TraceId) -> ReplayResult:
    recording = _recording(call, wanted.trace_id)
    if not may_search_again(call, recording):
        raise Forbidden(FOR_OTHERS)
    return traces.replay_live(call.engine, recording, call.progress)


def _recording(call: Call, trace_id: str) -> Recording:
    recording = Recording.find(call.engine.store.log, trace_id, call.sees_only)
    if not may_see_working(call, recording):
        raise Forbidden(FOR_OTHERS)
    return recording
