"""The one place where errors become HTTP responses: RFC 9457 problem details."""

from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from memory.errors import InvalidError, MnemorayError
from mnemoray.wire.fields import Problem

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}
_FAULTS_NAMED = 5


def problem(status: int, code: str, detail: str, headers: dict[str, str] | None = None) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail)
    return Response(body.model_dump_json(), status, headers or _HEADERS.get(status), "application/problem+json")


def from_error(error: MnemorayError) -> Response:
    wait_s = getattr(error, "retry_after_s", None)
    return problem(error.status, error.code, str(error), {"Retry-After": str(wait_s)} if wait_s else None)


async def handle(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        faults = "; ".join(map(_fault, error.errors()[:_FAULTS_NAMED]))
        if isinstance(error.body, bytes):
            faults = "body: must be JSON, sent with `Content-Type: application/json`"
        return from_error(InvalidError(f"{faults}."))
    if isinstance(error, HTTPException):
        if isinstance(error.__cause__, MnemorayError):
            return from_error(error.__cause__)
        code = HTTPStatus(error.status_code).phrase.lower().replace(" ", "_")
        return problem(error.status_code, code, f"{error.detail}. See /openapi.json.", dict(error.headers or {}))
    assert isinstance(error, MnemorayError)
    return from_error(error)


def _fault(fault: dict[str, Any]) -> str:
    """The field and the cause, never the value."""
    if fault["type"] == "json_invalid":
        return f"body: is not valid JSON at character {fault['loc'][-1]}"
    field = ".".join(map(str, fault["loc"][1:] or fault["loc"]))[:200].encode(errors="replace").decode()
    cause = "contains a lone surrogate; send valid Unicode" if fault["type"] == "string_unicode" else fault["msg"]
    return f"{field}: {cause.removeprefix('Value error, ')}"
