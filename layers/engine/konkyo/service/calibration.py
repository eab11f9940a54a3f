"""Calibrating, and checking for drift. Labelled questions are answered to nobody, so they leave no traces."""

from konkyo.answers import calibration
from konkyo.base.model import Model
from konkyo.contract.audiences import Reader
from konkyo.contract.calibration import (
    CALIBRATE,
    CHECK_CALIBRATION,
    GET_CALIBRATION,
    RESET_CALIBRATION,
    Calibrating,
    Labelled,
    Report,
    Standing,
)
from konkyo.contract.labels import Label
from konkyo.contract.operation import Nothing
from konkyo.feedback.labels import marked
from konkyo.knowledge.live import LiveSources
from konkyo.policy.confidence import Policy
from konkyo.policy.document import PolicyDocument
from konkyo.policy.shipped import shipped
from konkyo.service.core import Call, handles


class Recalibration(Model):
    calibration: Policy | None


@handles(CALIBRATE)
def calibrate(call: Call, request: Calibrating) -> Report:
    if not request.dry_run:
        call.engine.policies.adopt()
    examples = _examples(call, request, shipped().confidence)
    policy, report = calibration.calibrate(
        examples, request.risk, call.engine.model_settings.ids(), shipped().confidence
    )
    if policy is None or request.dry_run:
        return report
    version = call.engine.policies.amend(Recalibration(calibration=policy), call.caller.name)
    return report.model_copy(update={"policy_version": version})


@handles(GET_CALIBRATION)
def standing(call: Call, _: Nothing) -> Standing:
    return Standing(calibration=_document(call).confidence(call.engine.model_settings.ids()).calibration)


@handles(RESET_CALIBRATION)
def reset(call: Call, nothing: Nothing) -> Standing:
    call.engine.policies.replace({"calibration": None}, Recalibration(calibration=None), call.caller.name)
    return standing(call, nothing)


@handles(CHECK_CALIBRATION)
def check(call: Call, request: Labelled) -> Report:
    policy = _document(call).confidence(call.engine.model_settings.ids())
    return calibration.check(_examples(call, request, policy), policy)


def _document(call: Call) -> PolicyDocument:
    """As the next question will find it."""
    return call.engine.policies.current().model_copy(update={"adopted": shipped()})


def _examples(call: Call, request: Labelled, policy: Policy) -> list[calibration.Example]:
    def observe(labels: list[Label]) -> list[calibration.Example]:
        return _observe(call, labels, policy)

    return observe(request.labels) + marked(call.engine.store, request.marks, request.labels, observe)


def _observe(call: Call, labels: list[Label], policy: Policy) -> list[calibration.Example]:
    engine, document, today = call.engine, _document(call), call.engine.today()
    index = engine.indexes.open(engine.register("knowledge").version())
    sources = LiveSources(lambda: index, engine.models, Reader.of(call.caller), today)
    # A question asked twice is no more evidence than one asked once.
    distinct = list(dict.fromkeys(labels))
    examples = []
    for done, label in enumerate(distinct):
        call.progress("Asking the labelled questions", done, len(distinct))
        examples.append(calibration.observe(label, today, engine.model_settings.enabled, document, policy, sources))
    return examples
