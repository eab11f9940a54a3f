"""The everyday operations as plain methods, for the client and the in-process engine alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, Self
from warnings import warn

from konkyo.contract import agents, audit, history, intents, knowledge, proofs, rules
from konkyo.contract.asking import ASK, Answer, Question
from konkyo.contract.corrections import Correction
from konkyo.contract.evaluating import EVALUATE, Verdict
from konkyo.contract.operation import Operation, Progress, Q, R, quietly
from konkyo.contract.originals import OriginalPart
from konkyo.contract.replay import REPLAY, REPLAY_LIVE, ReplayResult
from konkyo.contract.rule_definition import VerdictName
from konkyo.contract.traces import GET_TRACE, LIST_TRACES, Step, Trace, TraceSummary
from konkyo.sdk.originals import whole_original

Day = date | str | None
Person = Mapping[str, Any] | None
"""Such as {"id": "u7", "groups": ["hr"]}. Only a delegate's key may name one."""


class Methods(ABC):
    """Each raises a KonkyoError for bad input or a failure. Repeating a `request_id` gives the first outcome again."""

    @abstractmethod
    def call(
        self, operation: Operation[Q, R], request: Q, *, request_id: str | None = None, progress: Progress = quietly
    ) -> R:
        """Any operation in konkyo.contract. One that runs as a job is waited for."""

    @abstractmethod
    def _stream(self, question: Question, request_id: str | None) -> Iterator[Step | Answer]: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ask(
        self,
        text: str,
        *,
        as_of: Day = None,
        previous_trace_id: str | None = None,
        on_behalf_of: Person = None,
        request_id: str | None = None,
    ) -> Answer:
        """Look at `decision.decision_type` before you use the response."""
        return self._do(
            ASK, request_id, text=text, as_of=as_of, previous_trace_id=previous_trace_id, on_behalf_of=on_behalf_of
        )

    def stream(
        self,
        text: str,
        *,
        as_of: Day = None,
        previous_trace_id: str | None = None,
        on_behalf_of: Person = None,
        request_id: str | None = None,
    ) -> Iterator[Step | Answer]:
        """A Step as each stage ends, and last the Answer."""
        question = ASK.parse(
            {"text": text, "as_of": as_of, "previous_trace_id": previous_trace_id, "on_behalf_of": on_behalf_of}
        )
        return self._stream(question, request_id)

    def translate(self, text: str) -> intents.Envelope:
        return self._do(intents.TRANSLATE, text=text)

    def run(
        self,
        envelope: intents.Envelope,
        *,
        as_of: Day = None,
        on_behalf_of: Person = None,
        request_id: str | None = None,
    ) -> Answer:
        return self._do(intents.RUN, request_id, envelope=envelope, as_of=as_of, on_behalf_of=on_behalf_of)

    def evaluate(
        self,
        kind: str,
        data: Mapping[str, Any],
        *,
        scope: Mapping[str, str] | None = None,
        as_of: Day = None,
        on_behalf_of: Person = None,
        request_id: str | None = None,
    ) -> Verdict:
        """Go ahead only if `may_proceed`. A Decimal or an int in `data` keeps every digit."""
        return self._do(EVALUATE, request_id, kind=kind, data=data, scope=scope, as_of=as_of, on_behalf_of=on_behalf_of)

    def search_rules(self, words: str | None = None, *, scope: str | None = None, start: int = 0) -> rules.RulePage:
        return self._do(rules.SEARCH_RULES, q=words, scope=scope, start=start)

    def explain_rule(self, rule_id: str) -> agents.Explanation:
        return self._do(agents.EXPLAIN_RULE, rule_id=rule_id)

    def propose_correction(
        self, trace_id: str, verdict: VerdictName, reason: str, *, rule_id: str | None = None
    ) -> Correction:
        """Only a suggestion: the verdict stands."""
        return self._do(agents.PROPOSE_CORRECTION, trace_id=trace_id, verdict=verdict, reason=reason, rule_id=rule_id)

    def trace(self, trace_id: str) -> Trace:
        return self._do(GET_TRACE, trace_id=trace_id)

    def traces(self, *, caller: str | None = None) -> Iterator[TraceSummary]:
        """Newest first, fetched a page at a time."""
        before = None
        while True:
            page = self._do(LIST_TRACES, caller=caller, before=before)
            yield from page.traces
            if not (before := page.next):
                return

    def replay(self, trace_id: str, *, live: bool = False) -> ReplayResult:
        return self._do(REPLAY_LIVE, trace_id=trace_id) if live else self._do(REPLAY, trace_id=trace_id)

    def receipt(self, trace_id: str) -> proofs.Receipt:
        """`konkyo audit check` reads what its `model_dump_json()` gives."""
        return self._do(proofs.RECEIPT, trace_id=trace_id)

    def verify(self) -> audit.Verification:
        return self._do(audit.VERIFY)

    def add_knowledge(
        self,
        *paths: Path | str,
        audience: Sequence[str] | None = None,
        applies_to: Sequence[str] | None = None,
        correction: bool = False,
        validate_only: bool = False,
        progress: Progress = quietly,
    ) -> knowledge.Change:
        """Files or folders on this machine. A file in a folder that is of no kind that can be read gives a warning."""
        from konkyo.ingest.uploads import collect

        upload, skipped = collect(map(Path, paths))
        for path in skipped:
            warn(f"Not loaded, as this kind of file is not read: {path}", stacklevel=2)
        wanted = knowledge.Upload.checked(
            dict(upload) | {"audience": audience, "applies_to": applies_to, "correction": correction}
        )
        if validate_only:
            return self.call(history.PREVIEW_KNOWLEDGE, wanted, progress=progress)
        return self.call(knowledge.ADD_KNOWLEDGE, wanted, progress=progress)

    def retire_knowledge(self, *names: str) -> knowledge.Change:
        """By file name or entry id."""
        return self._do(knowledge.RETIRE_KNOWLEDGE, names=names)

    def original(self, id: str, version: str | None = None) -> OriginalPart:
        """The whole file that a passage came from, as one part. `id` may also be the file's name."""
        return whole_original(self, id, version)

    def add_rules(self, *paths: Path | str, draft: bool = False) -> rules.RulesChanged:
        """Files, folders, or names such as pack:hr. Unless they are drafts, they take effect."""
        from konkyo.rules.files import collect

        return self._do(rules.LOAD_RULES, files=collect(map(Path, paths)), draft=draft)

    def _do(self, operation: Operation[Any, R], request_id: str | None = None, /, **fields: object) -> R:
        return self.call(operation, operation.parse(fields), request_id=request_id)
