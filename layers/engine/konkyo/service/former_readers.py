"""What is left of a trace to someone who may not read all that went into it: the reply, and its receipt."""

from collections.abc import Iterator

from pydantic import JsonValue

from konkyo.contract.decisions import Versions
from konkyo.contract.entries import owner_of, statement_id
from konkyo.contract.evaluating import Subject
from konkyo.knowledge.reach import ReadableKnowledge
from konkyo.knowledge.versions import Access
from konkyo.pipeline.recording import Recording
from konkyo.service.core import Call


def may_see_working(call: Call, recording: Recording) -> bool:
    """A rule binds those who may not read it, so a check's working can hold what was never for its caller."""
    observations = recording.observations()
    if call.reader.everything or "versions" not in observations:
        return True
    versions = Versions.model_validate(observations["versions"])
    if isinstance(given := recording.exchange().input, Subject):
        rules = call.engine.rules.open(versions.rules).select(given.scope, None).rules
        return all(call.reader.may_read(each.rule.audience) and each.rule.id not in call.hidden_rules for each in rules)
    hidden = call.knowledge.hidden(versions.knowledge) | {statement_id(rule_id) for rule_id in call.hidden_rules}
    return not any(each in hidden or owner_of(each) in hidden for each in _ids([*observations.values()]))


def may_search_again(call: Call, recording: Recording) -> bool:
    """A live replay searches the version of that day as the asker of that day, so nothing may have been shut since."""
    if call.reader.everything or (pinned := recording.observations().get("versions")) is None:
        return True
    version = Versions.model_validate(pinned).knowledge
    then = ReadableKnowledge(call.engine.store.blobs, Access(), recording.working().reader)
    return call.knowledge.hidden(version) <= then.hidden(version)


def _ids(value: JsonValue) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(found := value.get("id"), str):
            yield found
        value = [*value.values()]
    for each in value if isinstance(value, list) else ():
        yield from _ids(each)
