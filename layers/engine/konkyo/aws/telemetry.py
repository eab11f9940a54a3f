"""Logs, metrics and X-Ray traces. They carry ids, names and numbers, and never an event, a result or a message."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from aws_lambda_powertools import Logger, Metrics, Tracer
from aws_lambda_powertools.utilities.typing import LambdaContext

from konkyo.base.errors import Unavailable
from konkyo.base.logs import log_safely

Event = dict[str, Any]
Handler = Callable[[Event, LambdaContext], Any]

logger = Logger()
metrics = Metrics(namespace="Konkyo")
# Patching the SDK would put its error messages, which can quote an item, in the trace.
tracer = Tracer(auto_patch=False)

_engine_log = logging.getLogger("konkyo")
_engine_log.addHandler(logger.registered_handler)
_engine_log.propagate = False


class Crashed(Exception):
    """Stands in for an error whose own message Lambda would log and hand to Step Functions."""


def observed(handler: Handler) -> Handler:
    @wraps(handler)
    def guarded(event: Event, context: LambdaContext) -> Any:
        try:
            return handler(event, context)
        except Exception as error:
            log_safely(error, context.function_name)
            if isinstance(error, Unavailable):
                # It names the service and its error code, which the operator needs, and no text.
                logger.error(error.message)
            kind = type(error).__name__
        finally:
            flush()
        raise Crashed(kind)

    traced = tracer.capture_lambda_handler(guarded, capture_response=False, capture_error=False)
    logged: Handler = logger.inject_lambda_context(traced, log_event=False, clear_state=True)
    return logged


def flush() -> None:
    if metrics.metric_set:
        metrics.flush_metrics()
    metrics.clear_metrics()


def correlate(trace_id: str) -> None:
    logger.append_keys(trace_id=trace_id)
    metrics.add_metadata("trace_id", trace_id)


def annotate(trace_id: str) -> None:
    """Only on the handler's own thread. Any other sees just Lambda's segment, and the SDK raises on a change to it."""
    tracer.put_annotation("trace_id", trace_id)


def measure(name: str, value: float = 1, unit: str = "Count") -> None:
    metrics.add_metric(name, unit, value)
