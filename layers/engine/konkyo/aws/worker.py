"""The worker function: background jobs when it is given one, and upkeep when its schedule calls it."""

from functools import cache

from aws_lambda_powertools.utilities.typing import LambdaContext

from konkyo.audit.register import current_versions
from konkyo.aws import telemetry
from konkyo.aws.root import root
from konkyo.aws.telemetry import Event
from konkyo.pipeline.qualifying import keep_current
from konkyo.pipeline.runner import InProcessRunner
from konkyo.service import jobs
from konkyo.service.core import Service

SHEET_ROWS = 3000
"""Each row is a transaction of its own here, and the result must fit a Lambda's response."""
UPKEEP_SHARE = 0.5
"""Of the function's time. The rest is for an index that is missing."""


@telemetry.observed
def handler(event: Event, context: LambdaContext) -> None:
    service = _service()
    if job_id := event.get("job_id"):
        telemetry.logger.append_keys(job_id=job_id)
        jobs.work(service, job_id)
        telemetry.logger.info("job")
        return
    if not current_versions(service.engine.store.catalog):
        # The stack may still be rolled back, and a bucket that holds anything cannot be deleted.
        return
    from konkyo.feedback.upkeep import keep_up
    from konkyo.service.upkeep import tidy

    service.engine.store.log.scrub()
    erased = tidy(service, UPKEEP_SHARE * context.get_remaining_time_in_millis() / 1000)
    service.engine.indexes.ensure(service.engine.register("knowledge").version())
    telemetry.logger.info("upkeep", erased=erased, tallies=keep_up(service.engine.store))
    if service.engine.providers.llm:
        telemetry.measure("UnqualifiedLlms", keep_current(service.engine))


@cache
def _service() -> Service:
    """It has every library and fifteen minutes, so it runs stages, and any further job, by itself."""
    return Service(root().engine, InProcessRunner(root().engine), jobs.work, SHEET_ROWS)
