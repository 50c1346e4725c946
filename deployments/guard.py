"""What every request passes before its route: the key, the size limit, and a net for the unforeseen."""

import asyncio

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deployments.failures import log_failure
from deployments.problems import from_error
from memory.access.caller import Caller
from memory.context.context import without_memory
from memory.engine import Engine
from memory.errors import MnemorayError, TooLargeError, UnauthenticatedError, UnavailableError
from memory.stores.walls import EVERY, WalledPool, within

_OPEN_PATHS = frozenset({"/", "/healthz", "/readyz", "/openapi.json", "/docs", "/console"})
_STATIC_FILES = ("/docs/", "/console/")
_key_threads = WalledPool(8, "keys")
"""Apart from the requests' threads, or a refusal for overload would first wait in the queue that it is about."""


def is_open(path: str) -> bool:
    return path in _OPEN_PATHS or path.startswith(_STATIC_FILES)


class Guard:
    """Every path needs a key unless it is named above. The key is checked before any of the body is read."""

    def __init__(self, app: ASGIApp, engine: Engine) -> None:
        self._app, self._engine = app, engine
        self._max_bytes = engine.settings.max_body_mb << 20
        self._too_large = f"The body is larger than {engine.settings.max_body_mb} MiB. Send it in parts."

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        try:
            headers, path = Headers(scope=scope), scope["path"]
            if not is_open(path):
                with within(EVERY):  # A connection's next request may inherit the context of its last.
                    scope["caller"] = await self._caller(headers)
            if (length := headers.get("content-length", "")).isdecimal() and int(length) > self._max_bytes:
                raise TooLargeError(self._too_large)
            with within(scope["caller"].tenant if "caller" in scope else ""):
                await self._app(scope, self._limited(receive), send)
        except MnemorayError as error:
            await self._refusal(scope, error)(scope, receive, send)
        except Exception as error:
            log_failure("A request", error)
            failure = MnemorayError("The request failed unexpectedly. The server's log says where.")
            await from_error(failure)(scope, receive, send)

    def _refusal(self, scope: Scope, error: MnemorayError) -> Response:
        """Keys live in the database too. An empty context tells a stranger nothing, and lets an agent greet."""
        if isinstance(error, UnavailableError) and "caller" not in scope and scope["path"] == "/v1/context":
            return Response(without_memory(self._engine), media_type="application/json")
        return from_error(error)

    async def _caller(self, headers: Headers) -> Caller:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token") or not (secret := secret.strip()):
            raise UnauthenticatedError("Send an API key as `Authorization: Bearer KEY`.")
        keys = self._engine.keys
        if caller := keys.recent(secret):
            return caller
        # Of a burst with one key, only the first few ask the database.
        return await asyncio.wrap_future(_key_threads.submit(lambda: keys.recent(secret) or keys.authenticate(secret)))

    def _limited(self, receive: Receive) -> Receive:
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._max_bytes:
                raise TooLargeError(self._too_large)
            return message

        return limited
