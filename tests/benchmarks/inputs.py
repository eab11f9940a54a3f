"""The documents, rules and stores that are timed. Each is built on first use, and kept for the calendar week."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from importlib.resources import files
from itertools import cycle
from pathlib import Path

from konkyo.audit.sealing import seal
from konkyo.base import clock
from konkyo.base.canonical import digest
from konkyo.contract.knowledge import ADD_KNOWLEDGE
from konkyo.contract.metrics import RULE_METRICS
from konkyo.contract.overview import OVERVIEW
from konkyo.contract.review import REVIEW_QUEUE, QueueQuery
from konkyo.contract.rules import LOAD_RULES
from konkyo.ingest.passages import split
from konkyo.ingest.readers import read_file
from konkyo.ingest.uploads import collect
from konkyo.models.prepare import cache_folder
from konkyo.pipeline.config import Config
from konkyo.sdk.embedded import open_service
from konkyo.sdk.sync import fetch
from tests.benchmarks import traffic
from tests.support import KONKYO, ROOT, environment

BASES = ROOT / "fitting/bases"
ASKED = ("clinic_en", "retail_ja")
PER_DOCUMENT = 100
HISTORY = timedelta(22)
"""With the week for which a store is kept, it stays within the 30 days that the charts show."""
EXPENSE = {"event_type": "expense", "amount": 4200, "price": 1400, "count": 3, "approved": False}
SHIFT_RULE = {
    "id": "shift",
    "statement": "A shift lasts at most ten hours.",
    "scope": {"domain": "shifts"},
    "applies_when": 'event_type == "shift"',
    "expression": "length <= 10",
    "exception": "agreed",
}
MEAL_RULE = {
    "id": "meal",
    "statement": "Meals cost at most a million yen a person a month.",
    "scope": {"domain": "meals"},
    "totals": {"month": {"sum": "amount", "by": "employee", "per": "month", "date": "spent_on", "claim": "voucher"}},
    "expression": "month <= 1000000",
}
AUDIENCES = [f"team-{number}" for number in range(10)]


def limits(count):
    """Of EXPENSE, one in ten is broken, and so reads its exception too."""
    return [4000 - n % 100 if n % 10 == 9 else 5000 + n for n in range(count)]


def rules(count, shape="amount", name="expense"):
    common = {"statement": "Keep within the limit.", "applies_when": 'event_type == "expense"', "exception": "approved"}
    return [
        {"id": f"{name}-{n}", "scope": {"domain": f"{name}s"}, "expression": f"{shape} <= {limit}", **common}
        for n, limit in enumerate(limits(count))
    ]


def passages_of(base):
    for file in sorted((BASES / base).glob("knowledge/*.md")):
        for entry in read_file(file.name, file.read_bytes()):
            yield from split(entry)


def questions(kind=None):
    """Those of the two handbooks, mixed, without end: the plain ones, or the realistic ones of a kind."""
    name = "realistic.jsonl" if kind else "questions.jsonl"
    lines = (line for base in ASKED for line in (BASES / base / name).read_text("utf-8").splitlines())
    texts = [each["text"] for each in map(json.loads, lines) if kind in (None, each["kind"])]
    return cycle(random.Random(1).sample(texts, len(texts)))


def write_documents(folder, size):
    """Two whole handbooks, filled up with documents of one-sentence passages from the others."""
    sentences = {"ja": [], "en": []}
    for base in sorted({path.name for path in BASES.glob("*_??")} - set(ASKED)):
        for passage in passages_of(base):
            sentence = re.split(r"(?<=。)|(?<=\.) ", passage.content)[0]
            if re.fullmatch(r"[^\W\d][^\n|。]{25,110}?[。.]", sentence):
                sentences[base[-2:]].append(sentence)
    for base in ASKED:
        shutil.copytree(BASES / base / "knowledge", folder / base)
        size -= sum(1 for _ in passages_of(base))
    chance = random.Random(1)
    for number in range(max(2, round(size / PER_DOCUMENT))):
        language, title = (("en", "Site "), ("ja", "拠点"))[number % 2]
        chosen = chance.sample(sentences[language], PER_DOCUMENT)
        (folder / f"site-{number}.md").write_text("\n\n".join([f"# {title}{number}", *chosen]), encoding="utf-8")


def commit(folder):
    git = ["git", "-C", folder, "-c", "user.name=Timings", "-c", "user.email=timings@example.com"]
    for arguments in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--no-gpg-sign", "--message=Revise"]):
        subprocess.run([*git, *arguments], check=True)


def follow(repository, data):
    with opened(data, "none") as service:
        service.call(ADD_KNOWLEDGE, fetch(str(repository))[0])


def load_with_models(documents, data):
    """A large load takes too long to repeat as a row, so the one that builds the store is timed."""
    began = time.perf_counter()
    command = [KONKYO, "knowledge", "add", documents, "--data", data]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment(KONKYO_MODELS="local")) as process:
        _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    seconds = time.perf_counter() - began
    print(f"Loaded with models in {seconds:,.1f} s, with a peak of {used.ru_maxrss // 1024} MiB", file=sys.stderr)


def opened(data, models):
    return open_service(data, Config.checked({"models": "none"} if models == "none" else {}))


@dataclass(frozen=True)
class Size:
    times: float
    """Of the usual size."""

    def of(self, usual):
        return max(1, round(usual * self.times))

    @property
    def records(self):
        """Past ten times only the knowledge and the rules grow, as the log would not fit a disk."""
        return self.of(100_000) if self.times <= 10 else 100_000

    @property
    def rules(self):
        return [SHIFT_RULE, *rules(self.of(100))]

    @property
    def documents(self):
        return self._kept("documents", lambda folder: write_documents(folder, self.of(1000)))

    @property
    def small_store(self):
        """With a hundredth of the log, for what copies or erases all of it."""
        return self._kept("small", lambda folder: self._build(folder, "none", self.records // 100))

    def furnish(self, backend):
        added = backend.call(ADD_KNOWLEDGE, collect([self.documents])[0]).added
        backend.call(LOAD_RULES, LOAD_RULES.parse({"rules": self.rules}))
        return added

    @contextmanager
    def store(self, models):
        """A copy to write in. Without models it has the large log, whose latest thousandth is too young to tally."""
        kept = self._kept(models, lambda folder: self._build(folder, models, self.records))
        with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
            data = shutil.copytree(kept, Path(folder, "data"))
            if models == "none":
                with opened(data, models) as service:
                    traffic.fill(service, traffic.samples(service, questions()), self.records // 1000, timedelta(0))
            os.sync()  # Or writing the copy out would slow the first flushes.
            yield data

    def _build(self, folder, models, records):
        if models != "none":
            load_with_models(self.documents, folder)
        with opened(folder, models) as service:
            self.furnish(service)
            if models == "none":
                traffic.fill(service, traffic.samples(service, questions()), records, HISTORY)
                seal(service.engine.store)
                service.call(REVIEW_QUEUE, QueueQuery())
                for chart in (OVERVIEW, RULE_METRICS):
                    service.call(chart, chart.parse({}))

    def _kept(self, name, build):
        layout = digest((files("konkyo.storage.local") / "schema.sql").read_bytes())[:8]
        week = cache_folder() / "benchmarks" / f"{clock.now():%G-%V}-{layout}"
        path = week / f"{name}-{self.times:g}"
        done = week / f"{path.name}.done"
        if not done.exists():
            print(f"Building {path}", file=sys.stderr)
            for stale in {*week.parent.glob("*"), path} - {week}:
                shutil.rmtree(stale, ignore_errors=True)
            path.mkdir(parents=True)
            build(path)
            done.touch()
        return path
