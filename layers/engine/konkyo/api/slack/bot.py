"""Answering a message: who wrote it and where, then the question or the mark, then a reply that only they can see."""

import logging
from contextlib import suppress
from datetime import timedelta
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler

from konkyo.api.dispatch import Dispatcher
from konkyo.api.problems import problem_of
from konkyo.api.slack import Message, replies
from konkyo.api.slack.events import QUIET
from konkyo.api.slack.links import Links
from konkyo.base import clock
from konkyo.base.canonical import fingerprint
from konkyo.base.errors import Forbidden, Gone, Unauthenticated
from konkyo.base.logs import log_safely
from konkyo.base.model import Model
from konkyo.base.text import Language, language_of
from konkyo.contract.asking import ASK
from konkyo.contract.marks import MARK_ANSWER
from konkyo.contract.operation import Caller, Nothing
from konkyo.contract.review import MY_ANSWERED
from konkyo.identity.settings import Slack
from konkyo.storage.protocols import Item, Rejected, revision_after

SPACE = "work/slack"
KEPT = timedelta(days=30)
TIMEOUT_SECONDS = 5
NOT_STAFF = ("is_restricted", "is_ultra_restricted", "is_stranger", "is_bot", "deleted")
SHARED = ("is_ext_shared", "is_pending_ext_shared")

log = logging.getLogger(__name__)


class _Thread(Model):
    format: Literal[1] = 1
    trace_id: str


class _Asker(NamedTuple):
    caller: Caller
    console: str | None = None
    """Where they can open their traces, once linked."""
    link: str | None = None


class Bot:
    def __init__(self, dispatcher: Dispatcher, settings: Slack) -> None:
        self._service, self._sessions = dispatcher.service, dispatcher.sessions
        self._catalog = dispatcher.service.engine.store.catalog
        self._read_secret, self._settings = dispatcher.read_secret, settings

    def answer(self, message: Message) -> None:
        """At most once, however often Slack or the host delivers it."""
        try:
            if self._is_first(message.channel, message.ts):
                self._answer(message, self._client())
        except SlackApiError as error:
            log.error("Slack refused a call (%s). Check the app's scopes and token.", error.response.get("error"))
        except Exception as error:
            log_safely(error, "a Slack message")

    def _answer(self, message: Message, slack: WebClient) -> None:
        user = slack.users_info(user=message.user, include_locale=True)["user"]
        channel = slack.conversations_info(channel=message.channel)["channel"]
        spoken: Language = "ja" if user.get("locale", "").startswith("ja") else "en"
        language = language_of(message.text) if message.text else spoken
        send = partial(_send, slack, message, direct=bool(channel.get("is_im")))
        try:
            asker = self._asker(user, channel)
            reply = self._mark(message, asker, language) if message.trace_id else self._ask(message, asker, language)
        except Exception as error:
            return send(replies.notice("failed", language, problem_of(error).detail))
        send(reply)
        for late in self._service.call(MY_ANSWERED, Nothing(), caller=asker.caller).answers:
            if self._is_first("told", late.trace_id):
                send(replies.answered_late(late, language))
        return None

    def _is_first(self, *what: str) -> bool:
        try:
            self._catalog.put(Item(SPACE, fingerprint(what), "{}"), clock.now() + KEPT)
        except Rejected:
            return False
        return True

    def _asker(self, user: dict[str, Any], channel: dict[str, Any]) -> _Asker:
        account = f"slack:{user.get('team_id')}:{user['id']}"
        unlinked = Caller(name=account, roles=frozenset({"ask"}))
        with self._service.refusals.recorded(account, "slack"):
            if any(map(user.get, NOT_STAFF)) or not self._is_ours(user):
                raise Forbidden("Konkyo answers only full members of this workspace.")
            if any(map(channel.get, SHARED)):
                raise Forbidden("Konkyo does not answer where another organisation is present. Write to it directly.")
            if not self._sessions:
                return _Asker(unlinked)
            url, links = self._sessions.provider.settings.url, Links(self._read_secret(self._settings.signing_secret))
            try:
                person = self._sessions.caller(links.session_secret(account))
            except Unauthenticated:
                ticket = links.ticket(account, user.get("profile", {}).get("email", ""))
                return _Asker(unlinked, link=f"{url}/#/slack?ticket={ticket}")
            ASK.authorise(person)
        # An auditor's right to read everything stays in the console.
        return _Asker(person.model_copy(update={"roles": unlinked.roles}), console=url)

    def _is_ours(self, user: dict[str, Any]) -> bool:
        team, enterprise = self._workspace
        in_enterprise = enterprise and user.get("enterprise_user", {}).get("enterprise_id") == enterprise
        return bool(user.get("team_id") == team or in_enterprise)

    def _ask(self, message: Message, asker: _Asker, language: Language) -> replies.Reply:
        if not message.text:
            return replies.notice("empty", language)
        thread = fingerprint([asker.caller.name, message.channel, message.thread or message.ts])
        row = self._catalog.get(SPACE, thread)
        earlier = _Thread.model_validate_json(row.value).trace_id if row else None
        question = ASK.parse({"text": message.text, "previous_trace_id": earlier})
        try:
            answer = self._service.call(ASK, question, caller=asker.caller)
        except Gone:
            if not earlier:
                raise
            # An earlier turn was erased, so the thread starts afresh.
            answer = self._service.call(ASK, ASK.parse({"text": message.text}), caller=asker.caller)
        with suppress(Rejected):
            latest = _Thread(trace_id=answer.trace_id).model_dump_json()
            self._catalog.put(Item(SPACE, thread, latest, revision_after(row)), clock.now() + KEPT)
        trace_url = asker.console and f"{asker.console}/#/traces/{answer.trace_id}"
        return replies.answered(answer, language, trace_url, asker.link)

    def _mark(self, message: Message, asker: _Asker, language: Language) -> replies.Reply:
        mark = MARK_ANSWER.parse({"trace_id": message.trace_id, "right": message.right})
        self._service.call(MARK_ANSWER, mark, caller=asker.caller)
        return replies.notice("marked", language)

    @cached_property
    def _workspace(self) -> tuple[str, str | None]:
        us = self._client().auth_test()
        return us["team_id"], us.get("enterprise_id")

    def _client(self) -> WebClient:
        """It does not send a call again after a broken connection, which could post a reply twice."""
        return WebClient(
            self._read_secret(self._settings.bot_token),
            base_url=self._settings.api_url,
            timeout=TIMEOUT_SECONDS,
            logger=QUIET,
            retry_handlers=[RateLimitErrorRetryHandler()],
        )


def _send(slack: WebClient, message: Message, reply: replies.Reply, *, direct: bool) -> None:
    sent: dict[str, Any] = {"channel": message.channel, **reply._asdict()}
    if direct and not message.trace_id:
        slack.chat_postMessage(**sent, thread_ts=message.thread or message.ts, unfurl_links=False)
    else:
        # Even what all staff may read: a channel can have guests.
        slack.chat_postEphemeral(**sent, thread_ts=message.thread, user=message.user)
