"""Slack. A request is acknowledged at once, and answered afterwards. Nothing loads the SDK until Slack calls."""

import logging
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from starlette.background import BackgroundTasks
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from konkyo.api.dispatch import Dispatcher, read_body
from konkyo.base.errors import Unavailable
from konkyo.base.model import Model
from konkyo.identity.settings import Slack

if TYPE_CHECKING:
    from konkyo.api.slack.bot import Bot

PATH = "/slack/events"
MAX_BYTES = 2**20

log = logging.getLogger(__name__)


class Message(Model):
    """What someone wrote to the app, or a press of Right or Wrong."""

    user: str
    channel: str
    ts: str
    """With the channel, what makes it this message and no other."""
    thread: str | None = None
    text: str = ""
    trace_id: str | None = None
    right: bool = False


HandOver = Callable[[Message], None]
"""Has `SlackApp.answer` called elsewhere, for a host that stops a process once it has responded."""


class SlackApp:
    def __init__(self, dispatcher: Dispatcher, settings: Slack, hand_over: HandOver | None) -> None:
        self._dispatcher, self._settings, self._hand_over = dispatcher, settings, hand_over
        self._bot = cache(self._new_bot)

    async def serve(self, http: Request) -> Response:
        body = await read_body(http, MAX_BYTES)
        return await run_in_threadpool(self._acknowledge, body, dict(http.headers))

    def answer(self, message: Message) -> None:
        self._bot().answer(message)

    def _acknowledge(self, body: bytes, headers: dict[str, str]) -> Response:
        from konkyo.api.slack.events import receive

        with self._dispatcher.service.refusals.recorded(operation="slack"):
            reply, messages = receive(body, headers, self._dispatcher.read_secret(self._settings.signing_secret))
        afterwards = BackgroundTasks()
        for message in messages:
            if self._hand_over:
                self._hand_over(message)
            else:
                afterwards.add_task(self._in_lane, message)
        return Response(reply, media_type="application/json" if reply else None, background=afterwards)

    async def _in_lane(self, message: Message) -> None:
        try:
            await self._dispatcher.lanes.run("slack", lambda: self.answer(message))
        except Unavailable:
            log.error("The server was too busy to answer a Slack message.")

    def _new_bot(self) -> "Bot":
        from konkyo.api.slack.bot import Bot

        return Bot(self._dispatcher, self._settings)
