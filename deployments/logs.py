"""Logs as one JSON object a line, with the id of the request that led to each."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import cache

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JsonLines(logging.Formatter):
    """An exception's message may quote a person, so `exc_info` is left out. `extra={"fields": …}` adds fields."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "request_id": request_id.get(),
        }
        return json.dumps(line | getattr(record, "fields", {}))


@cache
def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    for package in ("deployments", "memory", "models", "training"):
        logging.getLogger(package).addHandler(handler)
