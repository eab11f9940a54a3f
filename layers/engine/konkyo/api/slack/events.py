"""From a signed request of Slack's to the messages that need an answer."""

import logging
import re
from contextlib import suppress
from functools import cache
from typing import Any

from slack_bolt import Ack, App, BoltContext, BoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.signature import SignatureVerifier

from konkyo.api.slack import Message
from konkyo.base.errors import BadInput, Unauthenticated

WRITTEN = (None, "file_share", "thread_broadcast")
"""The subtypes of a message that someone has just written. The others are edits, deletions and notices."""
_MARKUP = re.compile(r"<([^<>]*)>")

QUIET = logging.Logger("slack", logging.CRITICAL + 1)
"""Bolt and the SDK would log whole requests, with their questions."""
QUIET.disabled = True


def receive(body: bytes, headers: dict[str, str], signing_secret: str) -> tuple[str, list[Message]]:
    """Gives the acknowledgement's body too."""
    if not _is_signed(body, headers, signing_secret):
        raise Unauthenticated("The request is not signed by Slack, or is over five minutes old.")
    messages: list[Message] = []
    with suppress(ValueError, TypeError, AttributeError):
        request = BoltRequest(body=body.decode(), headers=dict(headers), context={"messages": messages})
        response = _app().dispatch(request)
        if response.status in (200, 404):
            # Slack would send an event that we have no use for again, and in the end switch events off.
            return response.body if response.status == 200 else "", messages
    raise BadInput("The request is not one that Slack sends.")


def plain(text: str) -> str:
    """Mentions go, and a link leaves its label."""

    def unmarked(found: re.Match[str]) -> str:
        target, _, label = found[1].partition("|")
        return "" if target.startswith(("@", "!")) else label or target

    return _MARKUP.sub(unmarked, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def _is_signed(body: bytes, headers: dict[str, str], signing_secret: str) -> bool:
    """Here and not in Bolt, which parses a stranger's body before it checks."""
    try:
        return SignatureVerifier(signing_secret).is_valid_request(body, headers)
    except (ValueError, TypeError, OverflowError):
        return False


@cache
def _app() -> App:
    app = App(
        logger=QUIET,
        # Bolt gives QUIET's settings to the logger of this name, so it must not be the engine's.
        name="slack-app",
        process_before_response=True,
        request_verification_enabled=False,
        ignoring_self_events_enabled=False,
        # The default asks Slack who we are, which an acknowledgement has no time for.
        authorize=lambda team_id: AuthorizeResult(enterprise_id=None, team_id=team_id),
    )

    @app.event("app_mention")
    @app.event("message", matchers=[lambda event: event.get("channel_type") == "im"])
    def written(event: dict[str, Any], context: BoltContext) -> None:
        if event.get("subtype") in WRITTEN and not event.get("bot_id"):
            place = {"user": event["user"], "channel": event["channel"], "thread": event.get("thread_ts")}
            context["messages"].append(Message(**place, ts=event["ts"], text=plain(event.get("text", ""))))

    @app.action(re.compile("^(right|wrong)$"))
    def pressed(ack: Ack, body: dict[str, Any], action: dict[str, Any], context: BoltContext) -> None:
        ack()
        place = {"user": body["user"]["id"], "channel": body["channel"]["id"]}
        thread, right = body["container"].get("thread_ts"), action["action_id"] == "right"
        context["messages"].append(
            Message(**place, thread=thread, ts=action["action_ts"], trace_id=action["value"], right=right)
        )

    return app
