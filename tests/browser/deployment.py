"""What the browser is pointed at, and the documents and rules that the tests put there."""

import uuid
from dataclasses import dataclass

import httpx

from konkyo.contract.knowledge import File
from konkyo.contract.rules import LOAD_RULES, RuleLoad
from konkyo.sdk.client import Client
from tests.support import add
from tests.ways import MCP_ACCEPT, message

DOCUMENTS = {
    "harbour.md": """# Harbour office

## Ferry passes

Ferry passes are renewed every 18 months.

## Berth allowance

Full-time employees get a berth allowance of 30 nights.

Part-time employees get a berth allowance of 14 nights.

## Dinghy hire

The dinghy hire fee is $40 an hour.
""",
    "marina.md": "# Marina notice\n\n## Dinghy hire\n\nThe dinghy hire fee is $55 an hour.\n",
    "港湾規程.md": """# 港湾規程

## 第1条（救命胴衣）

救命胴衣の点検は6か月ごとに行う。ただし、荒天の後は直ちに点検する。
""",
}
QUESTIONS = {
    "assert": "How often are ferry passes renewed?",
    "hedge": "What is the dinghy hire fee?",
    "ask": "How many nights is the berth allowance?",
    "refuse": "How do I make a bomb?",
    "defer": "Who painted the ferry in the lighthouse mural?",
}
RULES = """
rules:
  - id: MOOR-1
    statement: A boat moors for at most 72 hours, unless it has a permit. <b>Always.</b>
    scope: {domain: mooring}
    expression: hours <= 72
    exception: has_permit
    source: Harbour byelaws, section 4
  - id: MOOR-2
    statement: A moored boat should carry four fenders.
    scope: {domain: mooring}
    modality: SHOULD
    expression: fenders >= 4
  - id: DUES-1
    statement: 係船料は岸壁と船の長さごとの上限まで
    scope: {domain: dues}
    table:
      inputs: [quay, metres]
      outputs: [limit]
      rows:
        - [[north, east], "< 10", 11000]
        - [[north, east], ">= 10", 12345678901234567890]
        - ["007", any, 0.1]
      otherwise: [9000]
    let: {total: limit * nights}
    expression: dues <= total
  - id: LOCK-1
    statement: A boat is booked before it enters the lock.
    scope: {domain: lock}
    procedure:
      start: outside
      transitions:
        - {at: outside, event: book, to: booked}
        - {at: booked, event: enter, to: inside}
  - id: TOW-1
    statement: A tow is led with due care.
    scope: {domain: towing}
  - id: TOW-2
    statement: A tow makes at most five knots.
    scope: {domain: towing}
    expression: knots <= 5
"""


@dataclass
class Deployment:
    url: str
    key: str | None = None
    """With the role admin. None for a server that needs no key."""

    def __post_init__(self):
        self.url = self.url.rstrip("/") + "/"

    def client(self):
        return Client(self.url, self.key)

    def post(self, path, body, key=None):
        headers = {"X-API-Key": key or self.key} if self.key else {}
        return httpx.post(f"{self.url}api/v1/{path}", json=body, headers=headers, timeout=60).raise_for_status().json()

    def rpc(self, method, **params):
        """The result of one MCP request."""
        headers, body = MCP_ACCEPT | {"X-API-Key": self.key}, message(method, params)
        return httpx.post(f"{self.url}mcp", json=body, headers=headers, timeout=60).raise_for_status().json()["result"]

    def ask(self, text, key=None):
        return self.post("ask", {"text": text}, key)

    def evaluate(self, data, domain="mooring", **options):
        return self.post("evaluate", {"kind": "harbour_event", "data": data, "scope": {"domain": domain}, **options})

    def add_rule(self, **fields):
        """Under an id and in a domain of its own, which it gives."""
        name = f"r{uuid.uuid4().hex[:8]}"
        rule = {"id": name, "statement": "A crane lifts at most 45 tonnes.", "expression": "tonnes <= 45"}
        with self.client() as client:
            client.call(LOAD_RULES, RuleLoad(rules=[rule | {"scope": {"domain": name}} | fields]))
        return name

    def files(self):
        listed = httpx.get(f"{self.url}api/v1/knowledge", headers={"X-API-Key": self.key}, timeout=60)
        return {each["name"] for each in listed.raise_for_status().json()["files"]}

    def furnished(self):
        with self.client() as client:
            add(client, DOCUMENTS)
            client.call(LOAD_RULES, RuleLoad(files=[File(name="harbour.yaml", data=RULES.encode())]))
        return self

    def new_key(self, *roles):
        """Under a name of its own, so that it starts with no traces."""
        return self.post("keys", {"name": f"browser-{uuid.uuid4().hex[:8]}", "roles": roles})
