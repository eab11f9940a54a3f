"""The state machine, made from the stage table. `make machine` writes it to functions/."""

import json
from typing import Any

from konkyo.pipeline.table import FIRST, FOLLOWING, LAST, ON_FAILURE, STAGES, Stage

WARM_ONLY = {"warm": True}
"""As the machine's input, it warms every stage and ends. As a stage's, it warms that stage."""
WARM_SECONDS = 20
"""As long as a stage's function may run. Giving up sooner would only start a second cold copy."""
LAST_STAGE_SECONDS = 10
RUN_SECONDS = 60
NOT_STARTED = [
    "Lambda.ServiceException",
    "Lambda.AWSLambdaException",
    "Lambda.SdkClientException",
    "Lambda.ClientExecutionTimeoutException",
    "Lambda.TooManyRequestsException",
]

Json = dict[str, Any]


def definition() -> Json:
    states: Json = {
        "Cold?": {
            "Type": "Choice",
            "Choices": [{"Variable": "$.warm", "BooleanEquals": True, "Next": "Warm"}],
            "Default": _name(FIRST),
        },
        # Thirteen cold starts cost the longest of them here, and their sum further on.
        "Warm": {
            "Type": "Parallel",
            "Branches": [_warming(stage) for stage in STAGES],
            "ResultPath": None,
            "Next": "Request?",
        },
        "Request?": {
            "Type": "Choice",
            "Choices": [{"Variable": "$.next", "IsPresent": True, "Next": _name(FIRST)}],
            "Default": "Warmed",
        },
        "Warmed": {"Type": "Succeed"},
    }
    for stage in STAGES[:-1]:
        states |= _running(stage)
    # An append is made once however often it is tried, so this stage is tried again after any error.
    states[_name(LAST)] = _task(LAST) | {
        "TimeoutSeconds": LAST_STAGE_SECONDS,
        "Retry": [_retry(["States.ALL"], LAST.retries)],
        "End": True,
    }
    comment = "Made by `make machine` from konkyo/pipeline/table.py."
    return {"Comment": comment, "StartAt": "Cold?", "TimeoutSeconds": RUN_SECONDS, "States": states}


def text() -> str:
    return json.dumps(definition(), indent=2) + "\n"


def _running(stage: Stage) -> Json:
    """The table's retries are made inside the function. These are for a function that Lambda could not start."""
    after = f"After {stage.id}"
    turns = [each for each in STAGES if each.id in (stage.shortcut, stage.again, ON_FAILURE.id)]
    task = _task(stage) | {
        "TimeoutSecondsPath": "$.seconds",
        "Retry": [_retry(NOT_STARTED, 2)],
        "Catch": [{"ErrorEquals": ["States.ALL"], "ResultPath": "$.caught", "Next": _name(ON_FAILURE)}],
        "Next": after,
    }
    choices = [{"Variable": "$.next", "StringEquals": each.id, "Next": _name(each)} for each in turns]
    return {_name(stage): task, after: {"Type": "Choice", "Choices": choices, "Default": _name(FOLLOWING[stage])}}


def _warming(stage: Stage) -> Json:
    """A stage that cannot be warmed must not stop the others, or a request that may not need it."""
    warm, cold = f"Warm {stage.id}", f"{stage.id} stays cold"
    task = _task(stage) | {
        "Parameters": WARM_ONLY,
        "TimeoutSeconds": WARM_SECONDS,
        # A new account may run only ten functions at once.
        "Retry": [_retry(["Lambda.TooManyRequestsException"], 3)],
        "Catch": [{"ErrorEquals": ["States.ALL"], "Next": cold}],
        "End": True,
    }
    return {"StartAt": warm, "States": {warm: task, cold: {"Type": "Pass", "Result": {}, "End": True}}}


def _task(stage: Stage) -> Json:
    return {"Type": "Task", "Resource": f"${{{stage.name}}}"}


def _retry(errors: list[str], times: int) -> Json:
    return {"ErrorEquals": errors, "MaxAttempts": times, "IntervalSeconds": 1, "BackoffRate": 1}


def _name(stage: Stage) -> str:
    return f"{stage.id} {stage.name}"


if __name__ == "__main__":
    print(text(), end="")
