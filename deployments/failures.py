"""Logs a failure without its message or its locals, either of which may quote what a person said."""

import logging
import traceback

from deployments.logs import log_as_json

logger = logging.getLogger(__name__)


def log_failure(doing: str, error: BaseException) -> None:
    log_as_json()
    frames = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in traceback.extract_tb(error.__traceback__)]
    logger.error("%s failed with %s.", doing, type(error).__name__, extra={"fields": {"frames": frames}})
