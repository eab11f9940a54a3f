"""The state machine, made from the stage table. `make machine` writes it to functions/."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from konkyo.pipeline.table import FIRST, FOLLOWING, LAST, ON_FAILURE, STAGES, Stage

WARM_ONLY = {"warm": True}
"""As the machine's input, it warms every stage and ends. As a function's, it warms that function."""
WARM_SECONDS = 60
"""As long as a stage's function may run. Giving up sooner would only start a second cold copy."""
WARMED_AT_ONCE = 3
"""A new account may run only ten functions at once, and requests need some of those."""
LAST_STAGE_SECONDS = 10
RUN_SECONDS = 180
NOT_STARTED = [
    "Lambda.ServiceException",
    "Lambda.AWSLambdaException",
    "Lambda.SdkClientException",
    "Lambda.ClientExecutionTimeoutException",
]
THROTTLED = {
    "ErrorEquals": ["Lambda.TooManyRequestsException"],
    "MaxAttempts": 8,
    "IntervalSeconds": 1,
    "BackoffRate": 1.2,
    # Otherwise runs that were throttled together would all come back together.
    "JitterStrategy": "FULL",
}

Json = dict[str, Any]


def definition() -> Json:
    states: Json = {
        "Request?": {
            "Type": "Choice",
            "Choices": [{"Variable": "$.next", "IsPresent": True, "Next": _name(FIRST)}],
            "Default": "Warm",
        },
        "Warm": {
            "Type": "Parallel",
            "Branches": [_warming(STAGES[first::WARMED_AT_ONCE]) for first in range(WARMED_AT_ONCE)],
            "End": True,
        },
    }
    for stage in STAGES[:-1]:
        states |= _running(stage)
    # An append is made once however often it is tried, so this stage is tried again after any error.
    states[_name(LAST)] = _task(LAST) | {
        "TimeoutSeconds": LAST_STAGE_SECONDS,
        "Retry": [THROTTLED, _retry(["States.ALL"], LAST.retries)],
        "End": True,
    }
    comment = "Made by `make machine` from konkyo/pipeline/table.py."
    return {"Comment": comment, "StartAt": "Request?", "TimeoutSeconds": RUN_SECONDS, "States": states}


def text() -> str:
    return json.dumps(definition(), indent=2) + "\n"


def _running(stage: Stage) -> Json:
    """The table's retries are made inside the function. These are for a function that Lambda could not start."""
    after = f"After {stage.id}"
    turns = [each for each in STAGES if each.id in (stage.shortcut, stage.again, ON_FAILURE.id)]
    task = _task(stage) | {
        "TimeoutSecondsPath": "$.seconds",
        "Retry": [THROTTLED, _retry(NOT_STARTED, 2)],
        "Catch": [{"ErrorEquals": ["States.ALL"], "ResultPath": "$.caught", "Next": _name(ON_FAILURE)}],
        "Next": after,
    }
    choices = [{"Variable": "$.next", "StringEquals": each.id, "Next": _name(each)} for each in turns]
    return {_name(stage): task, after: {"Type": "Choice", "Choices": choices, "Default": _name(FOLLOWING[stage])}}


def _warming(stages: Sequence[Stage]) -> Json:
    """One after another. A stage that cannot be warmed stops no other, and leaves its error under its id."""
    names = [*(f"Warm {stage.id}" for stage in stages), f"Warmed to {stages[-1].id}"]
    states: Json = {
        name: _task(stage)
        | {
            "Parameters": WARM_ONLY,
            "ResultPath": None,
            "TimeoutSeconds": WARM_SECONDS,
            "Retry": [THROTTLED],
            "Catch": [{"ErrorEquals": ["States.ALL"], "ResultPath": f"$.{stage.id}", "Next": following}],
            "Next": following,
        }
        for stage, (name, following) in zip(stages, pairwise(names), strict=True)
    }
    return {"StartAt": names[0], "States": states | {names[-1]: {"Type": "Succeed"}}}


def left_cold(output: str) -> list[str]:
    """The stages that a run which only warms could not."""
    return [_name(stage) for stage in STAGES if any(stage.id in branch for branch in json.loads(output))]


def _task(stage: Stage) -> Json:
    return {"Type": "Task", "Resource": f"${{{stage.name}}}"}


def _retry(errors: list[str], times: int) -> Json:
    return {"ErrorEquals": errors, "MaxAttempts": times, "IntervalSeconds": 1, "BackoffRate": 1}


def _name(stage: Stage) -> str:
    return f"{stage.id} {stage.name}"


if __name__ == "__main__":
    print(text(), end="")
