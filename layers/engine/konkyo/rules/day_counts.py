"""A day's verdicts, by caller and by rule."""

from collections import Counter
from collections.abc import Iterable

from pydantic_core import from_json

from konkyo.audit.checks import open_parts
from konkyo.audit.tallies import Tally
from konkyo.base.errors import KonkyoError
from konkyo.base.model import Model
from konkyo.contract.rule_definition import VerdictName
from konkyo.storage.protocols import Store, Stored


class CallerCounts(Model):
    witness: str
    """One of the caller's traces. The name is read from it, and so goes when it is erased."""
    verdicts: Counter[VerdictName]
    rules: dict[str, Counter[VerdictName]]


class DayCounts(Tally):
    NAME = "verdicts"
    TYPES = ("verdict",)

    callers: list[CallerCounts] = []

    def by_caller(self, store: Store) -> dict[str, CallerCounts]:
        return {name: each for each in self.callers if (name := caller_of(store, each.witness))}

    def add(self, store: Store, records: Iterable[Stored]) -> None:
        callers = self.by_caller(store)
        for stored in records:
            try:
                reply = from_json(open_parts(stored)["exchange"])["reply"]
            except KonkyoError:
                continue
            if stored.payload:
                if (name := stored.payload.caller) not in callers:
                    callers[name] = CallerCounts(witness=stored.record.id, verdicts=Counter(), rules={})
                    self.callers.append(callers[name])
                callers[name].verdicts[reply["verdict"]] += 1
                for result in reply["results"]:
                    callers[name].rules.setdefault(result["rule_id"], Counter())[result["verdict"]] += 1


def caller_of(store: Store, trace_id: str) -> str:
    """Empty once the trace is erased."""
    stored = store.log.find(trace_id)
    return stored.payload.caller if stored and stored.payload else ""
