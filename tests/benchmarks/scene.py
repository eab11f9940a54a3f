"""A store as one interface sees it, and the things that a feature needs there before the clock starts."""

import json
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from konkyo.contract.asking import ASK
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.knowledge import ADD_KNOWLEDGE
from konkyo.contract.operation import Backend
from konkyo.contract.rules import LOAD_RULES
from konkyo.ingest.uploads import collect
from konkyo.models.prepare import cache_folder
from tests.benchmarks import inputs, traffic
from tests.support import server

QUESTIONS = inputs.questions()
"""One series for the whole run, so that no cache has met a question lately."""
SERIAL = count(1)
KEY = "a-key-for-the-benchmarks"


@dataclass
class Scene:
    size: inputs.Size
    models: str
    scratch: Path
    data: Path | None = None
    backend: Backend | None = None
    http: Any = None
    page: Any = None
    peak_megabytes: int = 0

    @property
    def variables(self):
        """An installed package has its bytecode, so commands get to keep theirs."""
        bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(cache_folder() / "bytecode")}
        return bytecode | {"KONKYO_MODELS": self.models, "KONKYO_DATA": str(self.data)}

    def server(self) -> AbstractContextManager:
        return server(self.data, KONKYO_API_KEY=KEY, **self.variables)

    def call(self, operation, **fields):
        return self.backend.call(operation, operation.parse(fields))

    def question(self):
        return next(QUESTIONS)

    def asked(self):
        return self.call(ASK, text=self.question()).trace_id

    @cached_property
    def answer(self):
        return traffic.answered(self.backend, QUESTIONS)

    def unconfirmed(self):
        return self.call(EVALUATE, **traffic.shift(12)).trace_id

    def name(self):
        return f"timed-{next(SERIAL)}"

    def file(self, name, text):
        (self.scratch / name).write_text(text, encoding="utf-8")
        return self.scratch / name

    def revised_document(self):
        text = (self.size.documents / "site-0.md").read_text(encoding="utf-8")
        return self.file("site-0.md", f"{text}\n\nThe gate code is {next(SERIAL)}.")

    def revision(self):
        return collect([self.revised_document()])[0]

    def notice(self):
        """The name of a file that has just been loaded."""
        path = self.file(f"{self.name()}.md", f"# Notice\n\nThe gate code is {next(SERIAL)}.")
        return self.backend.call(ADD_KNOWLEDGE, collect([path])[0]).added[0]

    def revised_rules(self):
        return [rule | {"statement": f"Keep within limit {next(SERIAL)}."} for rule in self.size.rules]

    @cached_property
    def crowded(self):
        """The scope of 100 rules, with ten times the size's own number of others beside them."""
        self.call(LOAD_RULES, rules=inputs.rules(100, name="gift") + inputs.rules(self.size.of(1000), name="loan"))
        return {"domain": "gifts"}

    def json_file(self, name, value):
        return self.file(name, json.dumps(value))
