"""Names the replica that answered, so that an operator can tell one that misbehaves from the rest."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class Stamped:
    def __init__(self, app: ASGIApp, replica: str) -> None:
        self._app, self._header = app, (b"x-replica", replica.encode())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), self._header]
            await send(message)

        await self._app(scope, receive, stamped)
