"""Clients that do the rarer things, beside the usual load."""

import time

from tests.files_support import docx, paragraph
from tests.pdf_support import line, pdf
from tests.soak.clients import Client, file
from tests.soak.server import PATIENCE

CHORES = ("claim", "secret", "hold", "audit", "sheet")
CAP = 10_000
MEALS = {"domain": "meals"}
MEAL_RULE = {"id": "R-2", "statement": "Meals are capped.", "scope": MEALS, "expression": f"so_far <= {CAP}"}
MEAL_RULE |= {"totals": {"so_far": {"sum": "amount", "by": "who", "claim": "voucher"}}}
SECRET_WORD = "quatloo"


class Clerk(Client):
    def claim(self):
        number = next(self._told.numbers)
        data = {"amount": 3000, "who": f"person {number // 500}", "voucher": f"v{number}"}
        self._decide("claim", "/api/v1/evaluate", {"kind": "meal", "scope": MEALS, "data": data})

    def secret(self):
        """A file for one group is loaded, asked about and purged."""
        number = next(self._told.numbers)
        text = f"The vault of the canteen opens with {SECRET_WORD}{number}x."
        kinds = {"docx": lambda: docx(paragraph(text)), "pdf": lambda: pdf(line(text, 700))}
        name = f"vault-{number}.{(kind := self._chance.choice(sorted(kinds)))}"
        if self._waited("load", "/api/v1/knowledge", {"files": [file(name, kinds[kind]())], "audience": ["hr"]}, name):
            self.send("POST", "/api/v1/ask", {"text": f"What does the vault of the canteen open with? ({number})"})
            self._waited("purge", "/api/v1/audit/purge", {"name": name}, f"{SECRET_WORD}{number}x")

    def hold(self):
        name = f"case {next(self._told.numbers)}"
        if self.send("POST", "/api/v1/audit/holds", {"name": name, "caller": "user1"})[0] == 200:
            self._waited("hold", "/api/v1/audit/holds/release", {"name": name}, name)

    def audit(self):
        """A store that is being written must never look altered."""
        status, found = self.send("GET", "/api/v1/audit/verify")
        if status == 200 and found["complete"]:
            self._told.acknowledged["audit"].append(found["records"])
            self._told.wrong += [f"Verification found {each}" for each in found["problems"]]
        time.sleep(1)

    def sheet(self):
        rows = "".join(f"{next(self._told.numbers)},{hours}\n" for hours in (1, 999))
        body = {"file": file("hours.csv", f"number,hours\n{rows}".encode()), "scope": {"domain": "hr"}}
        self._waited("sheet", "/api/v1/sheets/check", body, rows)

    def _waited(self, kind, path, body, about):
        self._job(kind, path, body, about)
        assert self.follow(PATIENCE), "a job never ended"
        return about in self._told.acknowledged[kind]
