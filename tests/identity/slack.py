"""A stand-in for Slack: the Web API methods that the app calls, and the signed requests that Slack sends."""

import json
import time
from itertools import count
from queue import SimpleQueue
from urllib.parse import parse_qsl, urlencode

from slack_sdk.signature import SignatureVerifier
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

TOKEN, SIGNING_SECRET = "xoxb-for-tests", "a-signing-secret-for-tests"
USERS = {
    "UANN": {"profile": {"email": "ann@example.com"}},
    "UBOB": {"profile": {"email": "bob@example.com"}},
    "UGUEST": {"is_restricted": True},
    "UOTHER": {"team_id": "T2"},
}
CHANNELS = {"D1": {"is_im": True}, "C1": {}, "CSHARED": {"is_ext_shared": True}}


class Workspace:
    def __init__(self):
        self.app = Starlette(routes=[Route("/{method}", self._api, methods=["GET", "POST"])])
        self.posted = SimpleQueue()
        self._stamps = count(1)

    async def _api(self, request):
        assert request.headers["authorization"] == f"Bearer {TOKEN}"
        body, method = (await request.body()).decode(), request.path_params["method"]
        given = json.loads(body) if body.startswith("{") else dict(parse_qsl(body)) | dict(request.query_params)
        match method:
            case "auth.test":
                reply = {"team_id": "T1"}
            case "users.info":
                reply = {"user": {"id": given["user"], "team_id": "T1"} | USERS[given["user"]]}
            case "conversations.info":
                reply = {"channel": CHANNELS[given["channel"]]}
            case "chat.postMessage" | "chat.postEphemeral":
                self.posted.put(given | {"method": method})
                reply = {}
        return JSONResponse({"ok": True} | reply)

    def message(self, text, user="UANN", channel="D1", **fields):
        kind = {"type": "message", "channel_type": "im"} if channel == "D1" else {"type": "app_mention"}
        event = kind | {"user": user, "channel": channel, "text": text, "ts": f"{next(self._stamps)}.0"} | fields
        return json.dumps({"type": "event_callback", "team_id": "T1", "event": event})

    def press(self, button, user="UANN"):
        action = {**button, "block_id": "b", "action_ts": f"{next(self._stamps)}.0"}
        place = {"team": {"id": "T1"}, "user": {"id": user}, "channel": {"id": "D1"}, "container": {}}
        return urlencode({"payload": json.dumps({"type": "block_actions", "actions": [action], **place})})

    def reply(self):
        return self.posted.get(timeout=60)


def signed(body, secret=SIGNING_SECRET, age=0):
    stamp = str(int(time.time()) - age)
    return {
        "Content-Type": "application/json" if body.startswith("{") else "application/x-www-form-urlencoded",
        "X-Slack-Request-Timestamp": stamp,
        "X-Slack-Signature": SignatureVerifier(secret).generate_signature(timestamp=stamp, body=body),
    }


def buttons(reply):
    return {each["action_id"]: each for each in reply["blocks"][-1].get("elements", ())}
