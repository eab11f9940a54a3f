"""Which items of the review queue are a reviewer's: those of the documents and rules that they own."""

from contextlib import suppress
from functools import cached_property

from konkyo.base.errors import Gone, NotFound
from konkyo.contract.asking import Answer, Evidence
from konkyo.contract.audiences import Audience
from konkyo.contract.entries import owner_of, statement_id
from konkyo.contract.evaluating import RuleResult, Verdict
from konkyo.contract.review import Nearest
from konkyo.feedback.queue import Remit
from konkyo.knowledge.versions import Held, Terms
from konkyo.pipeline.recording import Recording
from konkyo.rules.ledger import audiences_of
from konkyo.service.core import Call


def owns_file(call: Call, name: str, *, is_restricted: bool) -> bool:
    """A file is its owners'; with none, its audience's or that of the editor who added it; or else any editor's."""
    terms = call.access.files.get(name, Terms())
    if owners := terms.applied.get("owners"):
        return call.reader.may_read(owners)
    return is_restricted or terms.loader in ("", call.caller.name)


class Reviewer(Remit):
    def __init__(self, call: Call) -> None:
        self._call = call
        self._entries: dict[Held, dict[str, Audience]] = {}
        self._places: dict[str, dict[str, Nearest]] = {}

    def find(self, trace_id: str) -> Recording:
        """Another owner's trace is as good as absent."""
        recording = Recording.find(self._call.engine.store.log, trace_id)
        if not self.covers(recording):
            raise NotFound(f"There is no trace {trace_id}.")
        return recording

    def knows_asker(self, recording: Recording) -> bool:
        return self._call.sees_only in (None, recording.caller)

    def may_read(self, recording: Recording) -> bool:
        """A tool's result may be about the asker alone."""
        reply = recording.exchange().reply
        if isinstance(reply, Verdict):
            return not any(
                each.rule_id in self._call.hidden_rules
                for each in reply.results
                if each.verdict == reply.verdict or (isinstance(each, RuleResult) and each.missing)
            )
        if reply is None:
            return False
        shown = reply.evidence[:1] if reply.decision.decision_type == "defer" else reply.evidence
        return all(each.source == "web" or self._place(reply, each) for each in shown)

    def owns(self, recording: Recording) -> bool:
        nearest = self.nearest(recording)
        return nearest is None or owns_file(self._call, nearest.name, is_restricted=bool(nearest.audience))

    def nearest(self, recording: Recording) -> Nearest | None:
        reply = recording.exchange().reply
        return self._place(reply, reply.evidence[0]) if isinstance(reply, Answer) and reply.evidence else None

    def _place(self, answer: Answer, evidence: Evidence) -> Nearest | None:
        if evidence.source in ("tool", "web"):
            return None
        if (version := answer.versions.knowledge) not in self._places:
            self._places[version] = self._rules | {
                entry_id: Nearest(name=name, audience=audience)
                for name, held in self._call.knowledge.manifest(version).documents.items()
                for entry_id, audience in self._audiences(name, held).items()
            }
        return self._places[version].get(evidence.id) or self._places[version].get(owner_of(evidence.id) or "")

    @cached_property
    def _rules(self) -> dict[str, Nearest]:
        return {
            statement_id(rule_id): Nearest(name=rule_id, audience=audiences_of(revisions)[-1])
            for rule_id, revisions in self._call.ledger().rules.items()
            if rule_id not in self._call.hidden_rules
        }

    def _audiences(self, name: str, held: Held) -> dict[str, Audience]:
        """By entry id. A file that has one audience today has it for its earlier text too."""
        if held not in self._entries:
            self._entries[held] = {name: next(iter(held.audiences), ())} if held.whole else {}
            with suppress(Gone):
                entries = () if held.whole else self._call.knowledge.document(held).entries
                self._entries[held] |= {entry.id: entry.audience for entry in entries}
        latest = self._call.access.latest.get(name, held).audiences
        return dict.fromkeys(self._entries[held], latest[0]) if len(latest) == 1 else self._entries[held]
