"""What a call can raise. `code` is stable; the message names the cause and the fix."""

import httpx

from mnemoray import wire


class MnemorayError(Exception):
    def __init__(self, detail: str, code: str = "error", status: int | None = None) -> None:
        super().__init__(detail)
        self.detail, self.code, self.status = detail, code, status


class InvalidError(MnemorayError):
    """The request is wrong, or too large. Nothing was stored."""


class UnauthenticatedError(MnemorayError):
    """The API key is missing, unknown or revoked."""


class ForbiddenError(MnemorayError):
    """The key lacks a scope, or is confined to another user or domain."""


class NotFoundError(MnemorayError):
    """There is no such thing, or it is somebody else's."""


class ConflictError(MnemorayError):
    """The request contradicts what is stored."""


class UnavailableError(MnemorayError):
    """The server was busy or out of reach at every try."""


BY_STATUS: dict[int, type[MnemorayError]] = {
    **dict.fromkeys([400, 413, 415, 422], InvalidError),
    401: UnauthenticatedError,
    403: ForbiddenError,
    404: NotFoundError,
    409: ConflictError,
    **dict.fromkeys([408, 429, 502, 503, 504], UnavailableError),
}


def error_from(response: httpx.Response) -> MnemorayError:
    status = response.status_code
    try:
        problem = wire.fields.Problem.model_validate_json(response.content)
        detail, code = problem.detail, problem.code
    except ValueError:  # a proxy answered
        detail, code = f"The server answered {status} {response.reason_phrase}.", "http_error"
    return BY_STATUS.get(status, MnemorayError)(detail, code, status)
