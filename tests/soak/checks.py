"""What the store must hold afterwards, given all that the clients were told. Each check yields what is wrong."""

import json
import re
from collections import Counter
from functools import cache

from konkyo.audit import offline
from konkyo.audit.checks import open_parts
from konkyo.audit.verify import verify
from konkyo.cli import proofs
from konkyo.contract.traces import TRACE_TYPES
from konkyo.identity.keys import holder
from konkyo.pipeline.recording import Recording
from konkyo.rules.ruleset import RuleSet
from tests.audit_support import key_of
from tests.soak.clients import ANSWERABLE, FORBIDDEN
from tests.soak.office import CAP, SECRET_WORD

SECRET = re.compile(rf"{SECRET_WORD}\d+x".encode())


def problems(service, told):
    for check in (log_verifies, nothing_is_lost, nothing_is_doubled, outcomes_are_right, cap_holds, proofs_hold):
        yield from check(service, told)


def log_verifies(service, told):
    return map(str, verify(service.engine.store).problems)


def nothing_is_lost(service, told):
    store, acknowledged = service.engine.store, told.acknowledged
    for _, _, reply in acknowledged["ask"] + acknowledged["evaluate"]:
        trace_id = reply["trace_id"]
        if store.log.find(trace_id) is None:
            yield f"Trace {trace_id} is lost."
        elif trace_id not in told.erasing and _exchange(store, trace_id).reply.model_dump(mode="json") != reply:
            yield f"Trace {trace_id} does not hold the reply that was given."
    yield from (f"Failure {each} holds a reply." for each in told.failures if _exchange(store, each).reply)
    yield from (f"Trace {each} was not erased." for each in acknowledged["erase"] if store.log.find(each).payload.body)
    yield from (f"{each} is lost." for each in acknowledged["correct"] if not store.log.find(each["correction_id"]))
    yield from (
        f"Key {each['key_id']} is lost." for each in acknowledged["key"] if not holder(store.catalog, each["key"])
    )
    for subject in ("knowledge", "rules"):
        for version in set(acknowledged[subject]) - _editions(service, subject).keys():
            yield f"Version {version} of the {subject} is lost."


def nothing_is_doubled(service, told):
    """No request, and no version, is ever sent twice without its key."""
    traces = (each for each in service.engine.store.log.read(0) if each.record.type in TRACE_TYPES)
    seen = Counter(Recording(each).exchange().input.model_dump_json() for each in traces if each.payload.body)
    for subject in ("knowledge", "rules"):
        editions = service.engine.register(subject).history()
        # A purge goes back to a version that there has been.
        seen.update(edition.version for edition in editions if not _retires(service.engine.store, edition))
    yield from (f"{what} was recorded {times} times." for what, times in seen.items() if times > 1)


def outcomes_are_right(service, told):
    """Each is worked out here from the version that it pins, which is no older than any acknowledged before it."""
    engine = service.engine
    seats = cache(lambda version: _seats(engine.knowledge, version))
    limit = cache(lambda version, day: _limit(engine.rules.get(version, RuleSet), day))
    for body, _, reply in told.acknowledged["ask"]:
        decision = reply["decision"]["decision_type"]
        if body["text"] == ANSWERABLE:
            right = (
                decision in ("assert", "hedge") and seats(reply["versions"]["knowledge"]) in reply["generated_response"]
            )
        else:
            right = decision in (("refuse",) if body["text"] == FORBIDDEN else ("defer", "ask"))
        if not right or SECRET_WORD in str(reply):
            yield f"{body} got {decision}: {reply['generated_response']}"
    for body, _, reply in told.acknowledged["evaluate"]:
        hours, most = body["data"].get("hours"), limit(reply["versions"]["rules"], reply["time"][:10])
        due = "NEEDS_CONFIRMATION" if hours is None else "ALLOW" if hours <= most else "DENY"
        if (reply["verdict"], reply["may_proceed"]) != (due, due == "ALLOW"):
            yield f"{body} got {reply['verdict']} under a limit of {most}."
    editions = {subject: _editions(service, subject) for subject in ("knowledge", "rules")}
    for _, known, reply in told.acknowledged["ask"] + told.acknowledged["evaluate"]:
        for subject, version in known.items():
            if max(editions[subject][reply["versions"][subject]]) < min(editions[subject].get(version, [0])):
                yield f"Trace {reply['trace_id']} used {subject} that had already been replaced."


def cap_holds(service, told):
    allowed = Counter()
    for body, _, reply in told.acknowledged["claim"]:
        allowed[body["data"]["who"]] += body["data"]["amount"] * reply["may_proceed"]
    return (f"{who} was allowed {amount}." for who, amount in allowed.items() if amount > CAP)


def purged_text(folder, told):
    words = {word for path in folder.rglob("*") if path.is_file() for word in SECRET.findall(path.read_bytes())}
    return (f"{word} is still in the store." for word in told.acknowledged["purge"] if word.encode() in words)


def proofs_hold(service, told):
    for receipt in told.acknowledged["receipt"]:
        offline.check_receipt(json.dumps(receipt).encode(), key_of(service.engine.store))
    for sealing in told.acknowledged["seal"]:
        yield from map(str, sealing["problems"])
    for checkpoint in {each["checkpoint"] for each in told.acknowledged["seal"] + told.acknowledged["receipt"]}:
        yield from map(str, proofs.growth_problems(service, checkpoint))


def _retires(store, edition):
    return json.loads(open_parts(store.log.find(edition.record_id))["change"]).get("retired")


def _seats(knowledge, version):
    [entry] = knowledge.document(knowledge.manifest(version).documents["canteen.md"]).current()
    return re.search(r"\d+ seats", entry.content)[0]


def _limit(rules, day):
    *_, term = (t for t in rules.terms if t.rule.id == "R-1" and str(t.first_day) <= day <= str(t.last_day))
    return float(term.rule.expression.removeprefix("hours <= "))


def _exchange(store, trace_id):
    return Recording.find(store.log, trace_id).exchange()


def _editions(service, subject):
    numbers = {}
    for edition in service.engine.register(subject).history():
        numbers.setdefault(edition.version, []).append(edition.number)
    return numbers
