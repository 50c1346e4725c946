"""Gives an OpenAI client a memory: the context before each chat call, and the conversation remembered after it."""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Self, TypeVar
from uuid import uuid4

from openai import AsyncOpenAI, OpenAI

from mnemoray import Mnemoray, MnemorayError
from mnemoray.errors import UnavailableError
from mnemoray.wire.fields import MAX_ITEMS, MAX_QUERY_CHARS, MAX_TEXT_CHARS, sendable

Client = TypeVar("Client", OpenAI, AsyncOpenAI)
_log = logging.getLogger("mnemoray")


def with_memory(
    client: Client,
    user_id: str,
    *,
    memory: Mnemoray | None = None,
    session_id: str | None = None,
    timezone: str | None = None,
    max_tokens: int = 1000,
    wait_s: float = 3,
) -> Client:
    """A copy of the client whose `chat.completions` remember one conversation with one user.

    A chat waits at most `wait_s` for the context and again for the write, and goes on without them.
    `memory` is the blocking client even for AsyncOpenAI: its calls run in threads.
    """
    if not isinstance(memory := memory or Mnemoray(), Mnemoray):
        raise TypeError("memory must be a Mnemoray, for AsyncOpenAI too.")
    if not user_id.strip():
        raise ValueError("user_id is blank.")
    return _wrapped(
        client.copy(), _Conversation(memory, user_id, session_id or uuid4().hex, timezone, max_tokens, wait_s)
    )


@dataclass(frozen=True)
class _Conversation:
    memory: Mnemoray
    user_id: str
    session_id: str
    timezone: str | None
    max_tokens: int
    wait_s: float
    _unsent: deque[tuple[list[dict[str, str]], str]] = field(default_factory=deque)
    """Turns with their Idempotency-Key, oldest first. Those that an outage holds up go before the next."""
    _sending: threading.Lock = field(default_factory=threading.Lock)

    def context(self, messages: list[Any]) -> Future[str | None]:
        def fetch() -> str:
            asked = [turn["content"] for turn in _turns(messages) if turn["role"] == "user"]
            query = asked[-1][-MAX_QUERY_CHARS:] if asked else None
            options: dict[str, Any] = {"session_id": self.session_id, "timezone": self.timezone}
            return self.memory.context(self.user_id, query, max_tokens=self.max_tokens, **options).prompt

        return _in_background(fetch, "The chat goes on without its memory")

    def remember(self, messages: list[Any], reply: str | None) -> Future[str | None]:
        if turns := _turns([*messages, {"role": "assistant", "content": reply}])[-MAX_ITEMS:]:
            self._unsent.append((turns, uuid4().hex))
        return _in_background(self._send, "The chat was not remembered")

    def _send(self) -> None:
        options: dict[str, Any] = {"session_id": self.session_id, "timezone": self.timezone}
        with self._sending:
            while self._unsent:
                turns, key = self._unsent.popleft()
                try:
                    self.memory.remember(self.user_id, turns, idempotency_key=key, **options)
                except UnavailableError:
                    self._unsent.appendleft((turns, key))
                    raise

    def result(self, future: Future[str | None]) -> str | None:
        wait([future], self.wait_s)
        return _if_done(future)

    async def awaited(self, future: Future[str | None]) -> str | None:
        await asyncio.wait([asyncio.wrap_future(future)], timeout=self.wait_s)
        return _if_done(future)


def _wrapped(client: Any, conversation: _Conversation) -> Any:
    """`stream` and the raw-response views go through `create`."""
    completions, copy = client.chat.completions, client.copy
    for name in ("create", "parse"):
        around = _around_async if isinstance(client, AsyncOpenAI) else _around
        setattr(completions, name, around(getattr(completions, name), conversation))
    client.copy = client.with_options = lambda **options: _wrapped(copy(**options), conversation)
    return client


def _around(call: Callable[..., Any], conversation: _Conversation) -> Callable[..., Any]:
    @wraps(call)
    def chat(*, messages: Iterable[Any], **options: Any) -> Any:
        messages = list(messages)
        answer = call(messages=_with_context(messages, conversation.result(conversation.context(messages))), **options)
        if hasattr(answer, "__next__"):
            return _Stream(answer, conversation, messages)
        conversation.result(conversation.remember(messages, _reply(answer)))
        return answer

    return chat


def _around_async(call: Callable[..., Any], conversation: _Conversation) -> Callable[..., Any]:
    @wraps(call)
    async def chat(*, messages: Iterable[Any], **options: Any) -> Any:
        messages = list(messages)
        prompt = await conversation.awaited(conversation.context(messages))
        answer = await call(messages=_with_context(messages, prompt), **options)
        if hasattr(answer, "__anext__"):
            return _AsyncStream(answer, conversation, messages)
        await conversation.awaited(conversation.remember(messages, _reply(answer)))
        return answer

    return chat


class _Listening:
    """Passes a stream on. The user's words are sent at once, so they are kept even if the stream is abandoned."""

    def __init__(self, stream: Any, conversation: _Conversation, messages: list[Any]) -> None:
        self._stream, self._conversation, self._messages = stream, conversation, messages
        self._pieces: list[str] = []
        self._kept: Future[str | None] | None = None
        conversation.remember(messages, None)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _heard(self, chunk: Any) -> Any:
        choices = getattr(chunk, "choices", None) or ()
        self._pieces += [choice.delta.content or "" for choice in choices if choice.delta and not choice.index]
        return chunk

    def _end(self) -> Future[str | None]:
        """Remembers the reply, once."""
        self._kept = self._kept or self._conversation.remember(self._messages, "".join(self._pieces))
        return self._kept


class _Stream(_Listening):
    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        try:
            return self._heard(next(self._stream))
        except StopIteration:
            self._conversation.result(self._end())
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stream.close()


class _AsyncStream(_Listening):
    def __aiter__(self) -> AsyncIterator[Any]:
        return self

    async def __anext__(self) -> Any:
        try:
            return self._heard(await anext(self._stream))
        except StopAsyncIteration:
            await self._conversation.awaited(self._end())
            raise

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stream.close()


def _in_background(work: Callable[[], str | None], otherwise: str) -> Future[str | None]:
    """The future never fails. Its thread is a daemon, so a server that hangs cannot keep the program from ending."""
    future: Future[str | None] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            _log.warning("%s: %s", otherwise, error if isinstance(error, MnemorayError) else type(error).__name__)
            future.set_result(None)

    threading.Thread(target=run, name="mnemoray", daemon=True).start()
    return future


def _if_done(future: Future[str | None]) -> str | None:
    if future.done():
        return future.result()
    _log.warning("Memory did not answer in time, and the chat goes on.")
    return None


def _field(message: Any, name: str) -> Any:
    return message.get(name) if isinstance(message, dict) else getattr(message, name, None)


def _turns(messages: list[Any]) -> list[dict[str, str]]:
    """Only the words of the two speakers leave for memory: no instructions, tool results, images or audio."""
    turns = []
    for message in messages:
        role, content = _field(message, "role"), _field(message, "content")
        if isinstance(content, list | tuple):
            content = "\n".join(filter(None, (_field(part, "text") for part in content)))
        if role in ("user", "assistant") and isinstance(content, str) and content:
            turns.append({"role": role, "content": sendable(content[:MAX_TEXT_CHARS])})
    return turns


def _with_context(messages: list[Any], prompt: str | None) -> list[Any]:
    """After the caller's own instructions, which keeps their prefix cacheable."""
    spoken = (index for index, message in enumerate(messages) if _field(message, "role") not in ("system", "developer"))
    at = next(spoken, len(messages))
    return [*messages[:at], {"role": "system", "content": prompt}, *messages[at:]] if prompt else messages


def _reply(answer: Any) -> str | None:
    choices = getattr(answer, "choices", None)
    return _field(choices[0].message, "content") if choices else None
