"""The routes that mem0's own client calls, given `host="…/mem0"`. They are left out of /openapi.json."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi import Request as HttpRequest
from fastapi.exceptions import RequestValidationError

from deployments import problems
from deployments.routing import Route
from memory.access.caller import Caller
from memory.engine import Engine
from memory.erasure.erasing import begin_erasure
from memory.errors import MnemorayError
from memory.mem0 import requests, translation
from memory.validation import validated
from memory.writing.editing import delete_memory
from mnemoray.wire.erasures import Erase
from mnemoray.wire.fields import Request


class _PlainErrors(Route):
    """mem0's client reads an error's `detail` only if it comes as `application/json`."""

    def get_route_handler(self) -> Callable[[HttpRequest], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handled(request: HttpRequest) -> Response:
            try:
                return await handler(request)
            except (MnemorayError, RequestValidationError) as error:
                response = await problems.handle(request, error)
                response.headers["Content-Type"] = "application/json"
                return response

        return handled


router = APIRouter(prefix="/mem0", route_class=_PlainErrors, include_in_schema=False)


@router.get("/v1/ping/")
def mem0_ping(engine: Engine, caller: Caller) -> Any:
    return {"status": "ok", "org_id": "mnemoray", "project_id": caller.tenant, "user_email": None}


@router.post("/v3/memories/add/")
def mem0_add(engine: Engine, caller: Caller, body: requests.Add) -> Any:
    return translation.add(engine, caller, body)


@router.post("/v3/memories/search/")
def mem0_search(engine: Engine, caller: Caller, body: requests.Search) -> Any:
    return translation.search(engine, caller, body)


@router.post("/v3/memories/")
def mem0_get_all(engine: Engine, caller: Caller, body: requests.GetAll, page: Annotated[requests.Page, Query()]) -> Any:
    return translation.get_all(engine, caller, body, page)


@router.delete("/v1/memories/")
def mem0_delete_all(engine: Engine, caller: Caller, query: Annotated[requests.DeleteAll, Query()]) -> Any:
    return translation.delete_all(engine, caller, query)


@router.get("/v1/memories/{memory_id}/")
def mem0_get(engine: Engine, caller: Caller, memory_id: str) -> Any:
    return translation.get(engine, caller, memory_id)


@router.put("/v1/memories/{memory_id}/")
def mem0_update(engine: Engine, caller: Caller, memory_id: str, body: requests.Update) -> Any:
    return translation.update(engine, caller, memory_id, body)


@router.delete("/v1/memories/{memory_id}/")
def mem0_delete(engine: Engine, caller: Caller, memory_id: str, no_options: Annotated[Request, Query()]) -> Any:
    delete_memory(engine, caller, memory_id)
    return {"message": "The memory is deleted."}


@router.get("/v1/memories/{memory_id}/history/")
def mem0_history(engine: Engine, caller: Caller, memory_id: str) -> Any:
    return translation.changes(engine, caller, memory_id)


@router.put("/v1/batch/")
def mem0_update_batch(engine: Engine, caller: Caller, body: requests.BatchUpdate) -> Any:
    return translation.update_batch(engine, caller, body)


@router.delete("/v1/batch/")
def mem0_delete_batch(engine: Engine, caller: Caller, body: requests.BatchDelete) -> Any:
    return translation.delete_batch(engine, caller, body)


@router.get("/v1/entities/")
def mem0_users(engine: Engine, caller: Caller, page: Annotated[requests.UserPage, Query()]) -> Any:
    return translation.users(engine, caller, page)


@router.delete("/v2/entities/user/{user_id:path}/")
def mem0_delete_user(engine: Engine, caller: Caller, user_id: str) -> Any:
    return begin_erasure(engine, caller, validated(Erase, {"user_id": user_id}).user_id)
