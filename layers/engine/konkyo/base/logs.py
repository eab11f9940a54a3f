"""Logging a failure without the text that it may hold."""

import logging
import traceback

log = logging.getLogger(__name__)


def log_safely(error: Exception, place: str) -> None:
    """Log where it happened but not its message, which may quote a question or a document."""
    log.error("%s in %s\n%s", type(error).__name__, place, "".join(traceback.format_tb(error.__traceback__)))
