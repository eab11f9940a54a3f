"""A store as one interface sees it, and the things that a feature needs there before the clock starts."""

import json
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from konkyo.cli.commands import backup
from konkyo.contract.asking import ASK
from konkyo.contract.evaluating import EVALUATE
from konkyo.contract.keys import CREATE_KEY, WHO_AM_I
from konkyo.contract.knowledge import ADD_KNOWLEDGE
from konkyo.contract.operation import Backend, Caller
from konkyo.contract.rules import LOAD_RULES
from konkyo.ingest.uploads import collect
from konkyo.models.prepare import cache_folder
from konkyo.sdk.client import Client
from tests.benchmarks import inputs, traffic
from tests.identity.support import open_site
from tests.support import server

QUESTIONS = cache(inputs.questions)
"""One series of each kind for the whole run, so that no cache has met a question lately."""
SERIAL = count(1)
KEY = "a-key-for-the-benchmarks"
PASSPHRASE = "a passphrase for the benchmarks"


class Bot(NamedTuple):
    name: str
    backend: Backend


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
    kept: ExitStack = field(default_factory=ExitStack)
    """What is closed once the interface's rows are done."""
    _made: dict = field(default_factory=dict)

    @property
    def variables(self):
        """An installed package has its bytecode, so commands get to keep theirs."""
        bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(cache_folder() / "bytecode")}
        return bytecode | {"KONKYO_MODELS": self.models, "KONKYO_DATA": str(self.data), backup.PASSPHRASE: PASSPHRASE}

    def server(self) -> AbstractContextManager:
        return server(self.data, KONKYO_API_KEY=KEY, **self.variables)

    def call(self, operation, **fields):
        return self.backend.call(operation, operation.parse(fields))

    def once(self, make):
        """What `make` gave when this line of code first asked for it."""
        if make.__code__ not in self._made:
            self._made[make.__code__] = make()
        return self._made[make.__code__]

    def question(self, kind=None):
        return next(QUESTIONS(kind))

    def asked(self):
        return self.call(ASK, text=self.question()).trace_id

    @cached_property
    def answer(self):
        return traffic.answered(self.backend, QUESTIONS(None))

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

    @cached_property
    def embedded(self):
        """The store itself, whichever interface is being timed."""
        return self.kept.enter_context(inputs.opened(self.data, self.models)) if self.http else self.backend

    @cached_property
    def bot(self):
        """A delegate for ten audiences, each of which has a hundredth as many passages as are open to all."""
        rows = (
            f"{group}-{n},Locker {n} of {group} has the code {7000 + n}.,{group}"
            for group in inputs.AUDIENCES
            for n in range(self.size.of(10))
        )
        lockers = self.file("lockers.csv", "\n".join(("id,content,audience", *rows)))
        self.backend.call(ADD_KNOWLEDGE, collect([lockers])[0])
        fields = {"name": self.name(), "roles": ["ask"], "groups": inputs.AUDIENCES, "delegate": True}
        if self.http:
            client = Client(str(self.http.base_url), self.call(CREATE_KEY, **fields).key)
            return Bot(fields["name"], self.kept.enter_context(client))
        return Bot(fields["name"], SimpleNamespace(call=partial(self.backend.call, caller=Caller.checked(fields))))

    @cached_property
    def site(self):
        """A server of its own that trusts a real OpenID provider, and has seen the size's number of people."""
        (folder := self.scratch / self.name()).mkdir()
        site = self.kept.enter_context(open_site(folder))
        for name in map("person-{}".format, range(self.size.of(20))):
            bearer = {"Authorization": f"Bearer {site.token('bob', sub=name)}"}
            site.http.get(WHO_AM_I.path, headers=bearer).raise_for_status()
        return site

    def json_file(self, name, value):
        return self.file(name, json.dumps(value))
