"""Logs a failure without its message or its locals, either of which may quote what a person said."""

import logging
import traceback

logger = logging.getLogger("ray.serve")


def log_failure(doing: str, error: BaseException) -> None:
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s failed with %s at:\n%s", doing, type(error).__name__, frames)
