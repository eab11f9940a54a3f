"""Mixed load on a real server, through one fault after another. A phase lasts until its fault has had an effect."""

import select
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager

from konkyo.api import lanes
from konkyo.contract.keys import CREATE_KEY, KeyRequest
from konkyo.contract.knowledge import ADD_KNOWLEDGE, Upload
from konkyo.contract.rules import LOAD_RULES
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from tests.soak import checks, clients, office
from tests.soak.server import PATIENCE, Server

CLIENTS = 32
FAILURE_RATE = 0.1
FLOOD = lanes.RUNNING + lanes.WAITING + 8
INJECTED = ("write failed before taking effect", "write failed after taking effect", "read failed")
KINDS = ("ask", "evaluate", "correct", *clients.SPECIAL)
SPECIALS = (*clients.SPECIAL, *office.CHORES)
CONFIG = {"models": "none", "taboo": {"rules": [{"id": "merger", "description": "M&A", "phrases": ["secret merger"]}]}}


class Soak:
    def __init__(self, folder, seed, models="none"):
        self.server, self.told, self._seed = Server(folder, seed, models), clients.Told(), seed
        self.faults = self.server.faults

    @contextmanager
    def load(self):
        with open_service(self.server.data, Config.checked(CONFIG)) as service:
            service.call(ADD_KNOWLEDGE, Upload.model_validate(clients.knowledge(99)))
            service.call(LOAD_RULES, LOAD_RULES.parse({"rules": [*clients.rules(150)["rules"], office.MEAL_RULE]}))
            self.told.asker = service.call(CREATE_KEY, KeyRequest(name="asker")).key
        stopping, specials = threading.Event(), dict(enumerate(SPECIALS))
        threads = [
            threading.Thread(target=self._client(n).work, args=(specials.get(n), stopping), daemon=True)
            for n in range(CLIENTS)
        ]
        with closing(self.server):
            self.server.start()
            for thread in threads:
                thread.start()
            try:
                yield
            finally:
                stopping.set()
            for thread in threads:
                thread.join()
            self.server.stop()

    def calm(self, seconds=0, kinds=KINDS):
        """Every kind of request must succeed again."""
        before = {kind: len(self.told.acknowledged[kind]) for kind in kinds}
        self._until(seconds, lambda: all(len(self.told.acknowledged[kind]) > before[kind] for kind in kinds))

    def failing(self, seconds=0):
        before = self.faults.copy()
        self.server.order(f"fail {FAILURE_RATE}")
        self._until(seconds, lambda: all(self.faults[fault] >= before[fault] + 10 for fault in INJECTED))
        self.server.order("fail 0")

    def full_disk(self, seconds=0, *, fill=False, kill=False):
        with self.server.filled() if fill else self.server.unwritable():
            self.faults["disk filled" if fill else "every file write refused"] += 1
            before = self.told.outcomes["HTTP 503"]
            self._until(seconds, lambda: self.told.outcomes["HTTP 503"] >= before + CLIENTS)
            if kill:
                self.faults["SIGKILL on a full disk"] += 1
                self.server.kill("now")
        if kill:
            self.server.start()

    def kill(self, moment):
        self.server.kill(moment)
        self.faults["SIGKILL" if moment == "now" else f"SIGKILL just {moment} a write to the log"] += 1
        self.server.start()

    def overload(self):
        """While no write returns, more verdicts are asked for than the queue holds. The rest must be turned away."""
        self.faults["flood while writes stall"] += 1
        self.server.order("stall")
        flood = {clients.connect(self.server): clients.subject(next(self.told.numbers), 1000) for _ in range(FLOOD)}
        answered = select.poll()
        for connection, body in flood.items():
            clients.request(connection, "POST", "/api/v1/evaluate", body)
            answered.register(connection.sock, select.POLLIN)
        assert answered.poll(1000 * PATIENCE), "An overloaded server turned nobody away."
        with closing(self._client("health")) as client:
            assert client.send("GET", "/healthz")[0] == 200
        self.server.order("flow")
        statuses = Counter()
        for connection, body in flood.items():
            with closing(connection):
                status, reply = clients.read(connection)
            statuses[status] += 1
            self.told.note(f"HTTP {status}")
            if status == 200:
                self.told.acknowledged["evaluate"].append((body, {}, reply))
        assert statuses.keys() == {200, 503}, statuses

    def problems(self):
        tracebacks = [line for line in self.server.said if "Traceback" in line]
        with open_service(self.server.data, Config.checked(CONFIG)) as service:
            found = [*checks.problems(service, self.told), *checks.purged_text(self.server.data, self.told)]
        return self.told.wrong + tracebacks + found

    def _client(self, name):
        return office.Clerk(self.server, self.told, f"{self._seed}/{name}")

    def _until(self, seconds, done):
        end = time.monotonic() + seconds
        while time.monotonic() < end or not done():
            assert time.monotonic() < end + PATIENCE, (self.told.outcomes, self.told.wrong[:5], self.server.said[-20:])
            time.sleep(0.02)
