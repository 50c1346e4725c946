"""Every error that a caller can be told of. A detail names the cause and the fix, and never quotes a memory."""


class MnemorayError(Exception):
    status = 500
    code = "internal_error"


class InvalidError(MnemorayError):
    status, code = 422, "invalid_request"


class UnauthenticatedError(MnemorayError):
    status, code = 401, "unauthenticated"


class ForbiddenError(MnemorayError):
    status, code = 403, "forbidden"


class ForeignSessionError(MnemorayError):
    status, code = 404, "session_of_another_user"


class NotFoundError(MnemorayError):
    status, code = 404, "not_found"


class ConflictError(MnemorayError):
    status, code = 409, "conflict"


class IdReusedError(ConflictError):
    code = "id_reused"


class ErasingError(ConflictError):
    code = "erasure_in_progress"


class TooLargeError(MnemorayError):
    status, code = 413, "too_large"


class UnavailableError(MnemorayError):
    """A model or a store did not answer in time; the same call may succeed later."""

    status, code = 503, "unavailable"


class OverloadedError(UnavailableError):
    code = "overloaded"


class RateLimitedError(MnemorayError):
    status, code = 429, "rate_limited"

    def __init__(self, detail: str, retry_after_s: int = 1) -> None:
        super().__init__(detail)
        self.retry_after_s = retry_after_s


class SetupError(MnemorayError):
    """The service must not start as it is set up. The message is one line for the operator."""

    code = "bad_setup"
