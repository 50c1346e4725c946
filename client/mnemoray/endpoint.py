"""Lets a call be written once: its method describes the request, and the client that it is read from sends it."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload
from urllib.parse import quote

from mnemoray.errors import InvalidError
from mnemoray.transport import AsyncTransport, Call, Pages, SyncTransport

P = ParamSpec("P")
T = TypeVar("T")


def _bind(describe: Callable[..., Any], client: Any, sender: str) -> Any:
    @wraps(describe)
    def call(self: Any, *args: Any, **kwargs: Any) -> Any:
        return getattr(self, sender)(describe(self, *args, **kwargs))

    return call if client is None else MethodType(call, client)


class endpoint(Generic[P, T]):
    def __init__(self, describe: Callable[Concatenate[Any, P], Call[T]]) -> None:
        self._describe = describe

    @overload
    def __get__(self, client: SyncTransport, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: AsyncTransport, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        return _bind(self._describe, client, "send")


class listing(Generic[P, T]):
    """Like `endpoint`, for a call that yields the items of every page."""

    def __init__(self, describe: Callable[Concatenate[Any, P], Pages[T]]) -> None:
        self._describe = describe

    @overload
    def __get__(self, client: SyncTransport, owner: type) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, client: AsyncTransport, owner: type) -> Callable[P, AsyncIterator[T]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        return _bind(self._describe, client, "walk")


def segment(id: str) -> str:
    """An id as one segment of a path, whatever it holds."""
    if not id:
        raise InvalidError("The id is empty.", "invalid_request")
    return quote(id, safe="").replace(".", "%2E")


def nothing(_: bytes) -> None:
    """Reads an answer that has no body."""
