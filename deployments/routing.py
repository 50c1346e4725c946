"""What route modules are written with. A handler is a plain function, and runs off the event loop."""

import asyncio
import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Header, Request
from fastapi.routing import APIRoute

from memory.access.caller import Caller
from memory.engine import Engine
from memory.limits.crowd import SERVED_AT_ONCE
from memory.stores.walls import WalledPool
from mnemoray.wire.fields import Problem

T = TypeVar("T")
IdempotencyKey = Annotated[
    str | None,
    Header(max_length=512, description="A retry with the same key changes nothing, and gets the same answer."),
]

_threads = WalledPool(SERVED_AT_ONCE, "request")
_PROBLEM = {"content": {"application/problem+json": {"schema": Problem.model_json_schema()}}}


async def in_thread(work: Callable[..., T], *arguments: Any, **named: Any) -> T:
    """The work runs to its end even if the client goes away, so a write is never left half done."""
    return await asyncio.get_running_loop().run_in_executor(_threads, partial(work, *arguments, **named))


class Route(APIRoute):
    """Fills a handler's `engine` and `caller`. FastAPI's own dependencies and threads cost more than a warm read."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        super().__init__(path, endpoint if inspect.iscoroutinefunction(endpoint) else _served(endpoint), **options)


def new_router(tag: str, prefix: str = "/v1") -> APIRouter:
    problems: dict[int | str, dict[str, Any]] = {
        "4XX": {"description": "The request was refused; `detail` says why.", **_PROBLEM},
        "503": {"description": "A store or model is down. Retry.", **_PROBLEM},
    }
    return APIRouter(prefix=prefix, tags=[tag], route_class=Route, responses=problems)


def _served(handler: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(handler)
    takes_caller = "caller" in signature.parameters

    @wraps(handler)
    async def served(http: Request, **parameters: Any) -> Any:
        engine: Engine = http.app.state.engine
        callers: list[Caller] = [http.scope["caller"]] if takes_caller else []
        return await in_thread(handler, engine, *callers, **parameters)

    del served.__wrapped__
    http = inspect.Parameter("http", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=Request)
    own = [parameter for name, parameter in signature.parameters.items() if name not in ("engine", "caller")]
    served.__signature__ = signature.replace(parameters=[http, *own])  # type: ignore[attr-defined]
    return served
