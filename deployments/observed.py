"""Gives each request an id, counts and times it, and logs it if the server failed it."""

import logging
import re
from random import getrandbits
from time import perf_counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deployments.logs import request_id
from memory.engine import Engine

_HEADER = b"x-request-id"
_OWN_ID = re.compile(rb"[0-9a-fA-F-]{16,64}")
"""A caller's own id is kept if it looks like a UUID or a trace id, so that no words reach the log by this way."""
_LOG_EVERY_S = 1.0

_log = logging.getLogger(__name__)


class Observed:
    """It stands outside the Guard, so that it sees refusals too."""

    def __init__(self, app: ASGIApp, engine: Engine) -> None:
        self._app, self._meter = app, engine.meter
        self._quiet_until = 0.0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = perf_counter(), 499  # As proxies log a client that went away.
        given = dict(scope["headers"]).get(_HEADER)
        own = given if given and _OWN_ID.fullmatch(given) else b"%032x" % getrandbits(128)
        token = request_id.set(own.decode())

        async def stamped(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                if own is not given:  # Serve gives a request that has no id one, and sends it back itself.
                    message["headers"] = [*message.get("headers", ()), (_HEADER, own)]
            await send(message)

        try:
            await self._app(scope, receive, stamped)
        finally:
            self._record(scope, status, perf_counter() - started)
            request_id.reset(token)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        """A route is named by its template, since a path may hold an id."""
        matched, method = scope.get("route"), scope["method"]
        route = f"{method}:{matched.path}" if matched and method in getattr(matched, "methods", ()) else "none"
        self._meter.count("requests", route, str(status))
        self._meter.time(seconds, "request_seconds", route)
        if scope["path"] == "/v1/context" and not 400 <= status < 500:
            self._meter.count("loads")
            if status >= 500:
                self._meter.count("failed_loads")
        # An outage fails every request, and must not fill the disk.
        if status >= 500 and (now := perf_counter()) > self._quiet_until:
            self._quiet_until = now + _LOG_EVERY_S
            tenant = scope["caller"].tenant if "caller" in scope else None
            fields = {"route": route, "status": status, "ms": round(seconds * 1000), "tenant": tenant}
            _log.warning("A request was not served.", extra={"fields": fields})
