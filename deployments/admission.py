"""Refuses at once what is past a tenant's rate or the replica's capacity, before its body is read."""

from contextvars import Context

from starlette.types import ASGIApp, Receive, Scope, Send

from memory.access.caller import Caller
from memory.access.keys import FIRST_TENANT
from memory.engine import Engine
from memory.errors import OverloadedError, RateLimitedError
from memory.limits.crowd import Crowd
from memory.limits.rates import Rates

_ALWAYS = ("/metrics", "/v1/rate-limits")
"""An operator needs these most when the service is overloaded."""


class Admission:
    """It stands inside the Guard, which names the caller and turns a refusal into a response."""

    def __init__(self, app: ASGIApp, engine: Engine) -> None:
        self._app, self._engine = app, engine
        self._rates, self._crowd = engine.part(Rates), Crowd(engine.settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        caller: Caller | None = scope.get("caller")
        if caller is None or (scope["path"].startswith(_ALWAYS) and caller.tenant == FIRST_TENANT):
            await self._app(scope, receive, send)
            return
        try:
            if self._rates.spend(caller.tenant):
                self._engine.pool.submit(Context().run, self._rates.sync)  # Outside this tenant's walls.
            ticket = self._crowd.enter(caller.tenant)
        except (OverloadedError, RateLimitedError) as refusal:
            self._engine.meter.count("refusals", refusal.code)
            raise
        try:
            await self._app(scope, receive, send)
        finally:
            self._crowd.leave(caller.tenant, ticket)
