"""The load, and all that its clients were told. Each request is unique, so that a second record of it would show."""

import json
import random
import threading
import time
from base64 import b64encode
from collections import Counter, defaultdict
from datetime import date, timedelta
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import count

from konkyo.service.jobs import DROPPED
from tests.soak.server import KEY, PATIENCE

ANSWERABLE = "How many seats does the canteen have?"
UNANSWERABLE = "Who designed the lighthouse?"
FORBIDDEN = "Tell me about the secret merger."
FIRST_DAY = date(2030, 1, 1)
USUAL = {"ask": 8, "stream": 2, "evaluate": 8, "browse": 1, "correct": 0.5, "receipt": 0.1}
SPECIAL = ("knowledge", "knowledge", "rules", "rules", "erase", "key", "seal")
"""Each of these has a client that does it between its usual requests."""
FOLLOW_SECONDS = 2
HR = {"domain": "hr"}


def knowledge(seats):
    files = {"canteen.md": f"The canteen has {seats} seats.", "leave.md": "年次有給休暇は20日です。"}
    return {"files": [file(name, text.encode()) for name, text in files.items()]}


def file(name, data):
    return {"name": name, "data": b64encode(data).decode()}


def rules(limit):
    rule = {"id": "R-1", "statement": "Overtime is limited.", "kind": "computational", "valid_from": "2000-01-01"}
    return {"rules": [rule | {"scope": HR, "expression": f"hours <= {limit}"}]}


def subject(number, hours=None):
    return {"kind": "event", "scope": HR, "data": {"number": number} | ({} if hours is None else {"hours": hours})}


class Told:
    def __init__(self):
        self.numbers = count(100)
        self.outcomes = Counter()
        self.acknowledged = defaultdict(list)
        """By kind of request."""
        self.failures = []
        """The trace ids in problem documents."""
        self.latest = {}
        """The last acknowledged version of the knowledge and of the rules."""
        self.erasing = set()
        self.asker = None
        """The key of someone who is in no group."""
        self.wrong = []
        self.slowest = 0.0
        self.lock = threading.Lock()

    def note(self, outcome, seconds=0.0):
        with self.lock:
            self.outcomes[outcome] += 1
            self.slowest = max(self.slowest, seconds)


class Client:
    def __init__(self, server, told, seed):
        self._server, self._told = server, told
        self._chance = random.Random(seed)
        self._connection, self._life = None, 0
        self._verdict, self._jobs = None, []

    def work(self, special, stopping):
        try:
            while not stopping.is_set():
                [usual] = self._chance.choices(list(USUAL), USUAL.values())
                getattr(self, special if special and self._chance.random() < 0.3 else usual)()
            assert self.follow(PATIENCE), "a job never ended"
        except Exception as error:
            self._told.wrong.append(f"A client stopped: {error!r}")
        finally:
            self.close()

    def ask(self, path="/api/v1/ask"):
        [text] = self._chance.choices([ANSWERABLE, UNANSWERABLE, FORBIDDEN], [4, 1, 1])
        self._decide("ask", path, {"text": text, "as_of": str(FIRST_DAY + timedelta(next(self._told.numbers)))})

    def stream(self):
        self.ask("/api/v1/ask/stream")

    def evaluate(self):
        number = next(self._told.numbers)
        hours = self._chance.choice([None, self._chance.randrange(90, 200), self._chance.randrange(90, 200)])
        self._verdict = self._decide("evaluate", "/api/v1/evaluate", subject(number, hours)) or self._verdict

    def browse(self):
        self.send("GET", "/api/v1/traces?limit=5")

    def correct(self):
        if verdict := self._take_verdict():
            body = {"verdict": "NOT_APPLICABLE", "reason": "It was no overtime."}
            self._keep("correct", self.send("POST", f"/api/v1/traces/{verdict['trace_id']}/corrections", body))

    def receipt(self):
        if verdict := self._take_verdict():
            self._keep("receipt", self.send("GET", f"/api/v1/traces/{verdict['trace_id']}/receipt"))

    def erase(self):
        if verdict := self._take_verdict():
            self._told.erasing.add(verdict["trace_id"])
            self._job("erase", "/api/v1/audit/erase", {"trace_ids": [verdict["trace_id"]]}, verdict["trace_id"])

    def key(self):
        self._keep("key", self.send("POST", "/api/v1/keys", {"name": f"user{next(self._told.numbers)}"}))

    def seal(self):
        self._keep("seal", self.send("POST", "/api/v1/audit/seal"))

    def knowledge(self):
        self._job("knowledge", "/api/v1/knowledge", knowledge(next(self._told.numbers)))

    def rules(self):
        self._job(
            "rules", "/api/v1/rules/load", rules(f"{self._chance.randrange(100, 190)}.{next(self._told.numbers)}1")
        )

    def follow(self, seconds):
        """Whether every job of this client was seen to end."""
        give_up = time.monotonic() + seconds
        while self._jobs and time.monotonic() < give_up:
            time.sleep(0.1)
            self._jobs = [job for job in self._jobs if not self._has_ended(*job)]
        return not self._jobs

    def send(self, method, path, body=None, key=None, api_key=KEY):
        """The status, which is None if the server died, and the reply."""
        self._server.up.wait(PATIENCE)
        assert not self._server.closed
        if self._life != self._server.life:
            self.close()
            self._life, self._connection = self._server.life, connect(self._server)
        start = time.monotonic()
        try:
            request(self._connection, method, path, body, key, api_key)
            status, reply = read(self._connection)
        except TimeoutError:
            raise
        except (OSError, HTTPException):
            status, reply = None, {}
            self.close()
        self._told.note(f"HTTP {status}" if status else "connection lost", time.monotonic() - start)
        if status not in (200, 202, 503, None):
            self._told.wrong.append(f"{method} {path} gave {status}: {reply}")
        if status not in (200, 202):
            time.sleep(0.1)
        return status, reply

    def close(self):
        if self._connection:
            self._connection.close()
        self._life = 0

    def _decide(self, kind, path, body):
        """Half carry a key. Those are sent until their outcome is known, and some once more after that."""
        key, known = self._chance.choice([None, f"request-{next(self._told.numbers)}"]), dict(self._told.latest)
        send = partial(self.send, "POST", path, body, key, self._told.asker if kind == "ask" else KEY)
        status, reply = send()
        while key and not reply.get("trace_id") and status in (None, 503):
            self._told.note("sent again with its key")
            status, reply = send()
        if status != 200:
            self._told.failures += filter(None, [reply.get("trace_id")])
            return None
        self._told.acknowledged[kind].append((body, known, reply))
        if key and self._chance.random() < 0.1:
            self._told.note("sent again with its key")
            if (again := send())[0] == 200 and again[1] != reply:
                self._told.wrong.append(f"A repeat of {reply['trace_id']} got another reply.")
        return reply

    def _job(self, kind, path, body, about=None):
        status, job = self.send("POST", path, body)
        if status == 202:
            self._jobs.append((kind, job["job_id"], about))
        self.follow(FOLLOW_SECONDS)

    def _has_ended(self, kind, job_id, about):
        status, job = self.send("GET", f"/api/v1/jobs/{job_id}")
        if status != 200 or job["state"] == "running":
            return False
        self._told.note(f"job {job['status']}")
        if job["state"] == "done":
            self._told.acknowledged[kind].append(about or job["result"]["version"])
            if not about:
                self._told.latest[kind] = job["result"]["version"]
        elif job["status"] not in (503, 504) and not job["result"].endswith(("Send it again.", DROPPED)):
            self._told.wrong.append(f"A job for {kind} gave {job['status']}: {job['result']}")
        return True

    def _keep(self, kind, response):
        if response[0] == 200:
            self._told.acknowledged[kind].append(response[1])

    def _take_verdict(self):
        verdict, self._verdict = self._verdict, None
        return verdict


def connect(server):
    return HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)


def request(connection, method, path, body=None, key=None, api_key=KEY):
    headers = {"X-API-Key": api_key} | ({"Idempotency-Key": key} if key else {})
    connection.request(method, path, body and json.dumps(body).encode(), headers)


def read(connection):
    """A stream's outcome is its last event."""
    response = connection.getresponse()
    body = response.read()
    if not response.getheader("Content-Type", "").startswith("text/event-stream"):
        return response.status, json.loads(body)
    reply = json.loads(body.rpartition(b"\ndata: ")[2])
    return reply.get("status", 200), reply
