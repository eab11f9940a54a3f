"""A question as server-sent events: each stage as it ends, then the outcome once that is recorded."""

import asyncio
from collections.abc import AsyncIterator

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from konkyo.api.dispatch import Dispatcher, Endpoint, parse_object, read_body, request_id
from konkyo.api.problems import problem_of
from konkyo.base.model import Model
from konkyo.contract.asking import ASK, Answer
from konkyo.contract.streaming import STREAM_TYPE
from konkyo.contract.traces import Step

PAST_THE_INPUT = "S4"
"""Until this stage runs, a follow-up may yet turn out to name a trace that it cannot follow."""


def endpoint(dispatcher: Dispatcher) -> Endpoint:
    async def serve(http: Request) -> Response:
        caller = await dispatcher.identify(http)
        await dispatcher.authorise(ASK, caller)
        question = ASK.parse(parse_object(await read_body(http, ASK.max_bytes)))
        loop, steps = asyncio.get_running_loop(), asyncio.Queue[Step | None]()
        accepted = loop.create_future()

        def note(step: Step) -> None:
            steps.put_nowait(step)
            if not accepted.done() and (not question.previous_trace_id or step.stage == PAST_THE_INPUT):
                accepted.set_result(None)

        def watch(step: Step) -> None:
            loop.call_soon_threadsafe(note, step)

        run = asyncio.create_task(dispatcher.call(ASK, question, caller, request_id(http), watch))
        run.add_done_callback(lambda _: steps.put_nowait(None))
        await asyncio.wait([accepted, run], return_when=asyncio.FIRST_COMPLETED)
        if not accepted.done():
            # Nothing has been sent, so an error can still have its own status.
            run.result()
        return _Events(_events(steps, run), headers={"X-Accel-Buffering": "no"}, media_type=STREAM_TYPE)

    return serve


async def _events(steps: asyncio.Queue[Step | None], run: asyncio.Task[Answer]) -> AsyncIterator[str]:
    while step := await steps.get():
        yield _event("stage", step)
    try:
        yield _event("result", run.result())
    except Exception as error:
        yield _event("error", problem_of(error))


def _event(name: str, data: Model) -> str:
    # Some readers end a line at these too.
    line = data.model_dump_json().translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})
    return f"event: {name}\ndata: {line}\n\n"


class _Events(StreamingResponse):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """It outlasts a client that leaves, so that a server which is stopping waits for the record."""
        await self.stream_response(send)
