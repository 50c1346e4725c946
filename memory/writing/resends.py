"""Knows what a user has already sent, by keyed hashes alone, so that a retry or a resent history changes nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from memory.errors import IdReusedError
from memory.privacy.masking import mask
from memory.stores.receipts import find_receipts, save_receipts
from memory.stores.rows import User
from mnemoray.wire.fields import MAX_ITEMS
from mnemoray.wire.remember import Message, Outcome

NOT_HISTORY = ("system", "developer")  # Rewritten each turn, often with the context in it.


class Seen(Struct, frozen=True, array_like=True):
    digest: bytes
    position: int
    unit: int


class SessionLog(Struct, frozen=True):
    """What outlives a session: no words, only where its messages stood."""

    recent: tuple[Seen, ...] = ()
    position: int = 0
    unit: int = -1
    resends: bool = False
    """Whether its agent has been seen to send earlier messages again."""
    generation: int = 0
    """Ending the session advances it, which voids any copy of the transcript."""


class Result(NamedTuple):
    """What became of one message."""

    id: str
    unit: int
    outcome: Outcome
    reason: str


class Answer(Struct, frozen=True):
    """What a request with an Idempotency-Key was told."""

    request: str
    memory_ids: tuple[str, ...]
    messages: tuple[Result, ...] = ()


class RacedError(Exception):
    """Another replica wrote to the same session, or took the same key, since the receipts were read."""


@dataclass(frozen=True)
class Sent:
    message: Message
    content: str
    """A hash of its role, name and masked words."""


def hashed(user: User, message: Message) -> Sent:
    """Not even a hash of a password is kept."""
    masked = mask(message.content or "")
    return Sent(message, user.sealer.digest(message.role, message.name, (masked.text, masked.numbers)))


class Receipts:
    """One request's receipts: read before the models run, then checked again and saved in its transaction."""

    def __init__(
        self, run: Callable[..., Any], user: User, key: str | None, session_id: str = "", ids: Sequence[str] = ()
    ) -> None:
        self._user, self._session_id = user, session_id
        self._answer_name = user.sealer.digest("request", key) if key else None
        self._log_name = user.sealer.digest("session", session_id)
        self._id_names = {name: user.sealer.digest("message", session_id, name) for name in ids}
        self._names = [*filter(None, [self._answer_name]), self._log_name, *self._id_names.values()]
        self._found = find_receipts(run, user, self._names)
        self._new: dict[str, object] = {}
        self.log: SessionLog = self._open(self._log_name, SessionLog) or SessionLog()

    def earlier_answer(self, request: str) -> Answer | None:
        answer = self._open(self._answer_name, Answer)
        if answer and answer.request != request:
            raise IdReusedError("This Idempotency-Key came with another request. Send a new key with a new request.")
        return answer

    def note_answer(self, answer: Answer) -> None:
        if self._answer_name:
            self._new[self._answer_name] = answer

    def recognise(self, sent: Sequence[Sent]) -> dict[int, Seen | int]:
        """For each message seen before, by index: where it stood, or the index of its first copy in this request."""
        history = [index for index, one in enumerate(sent) if one.message.role not in NOT_HISTORY]
        resent = _resent(self.log, [self._digest(sent[index]) for index in history])
        known: dict[int, Seen | int] = dict(zip(history, resent, strict=False))
        if resent and len(resent) < len(history):
            self.log = replace(self.log, resends=True)
        first: dict[str, int] = {}
        for index, one in enumerate(sent):
            if one.message.id and one.message.role not in NOT_HISTORY:
                seen, copy = self._open(self._id_names[one.message.id], Seen), first.setdefault(one.message.id, index)
                if sent[copy].content != one.content or (seen and seen.digest.hex() != one.content):
                    raise IdReusedError(f"messages.{index}.id: belongs to other content in this session. Use a new id.")
                if seen or copy != index:
                    known[index] = seen or copy
        return known

    def note_messages(self, placed: Sequence[tuple[Sent, int, int]], last_unit: int) -> None:
        """Each new message, with its position and unit."""
        history = [(one, position, unit) for one, position, unit in placed if one.message.role not in NOT_HISTORY]
        for one, position, unit in history:
            if one.message.id:
                self._new[self._id_names[one.message.id]] = Seen(bytes.fromhex(one.content), position, unit)
        recent = (*self.log.recent, *(Seen(self._digest(one), position, unit) for one, position, unit in history))
        self.note_log(recent=recent[-MAX_ITEMS:], position=self.log.position + len(history), unit=last_unit)

    def id_of(self, message: Message, position: int) -> str:
        return message.id or self._user.sealer.digest("message id", self._session_id, position, message.role)[:16]

    def outcomes(self, sent: Sequence[Sent], known: dict[int, Seen | int], fresh: list[Result]) -> tuple[Result, ...]:
        """The results of the fresh messages, with those that `recognise` knew in their places."""
        results: list[Result] = []
        rest = iter(fresh)
        for index, one in enumerate(sent):
            if (seen := known.get(index)) is None:
                results.append(next(rest))
            else:
                position, unit = (seen.position, seen.unit) if isinstance(seen, Seen) else (0, results[seen].unit)
                results.append(Result(self.id_of(one.message, position), unit, "duplicate", "already_seen"))
        return tuple(results)

    def note_log(self, **fields: Any) -> None:
        self._new[self._log_name] = self.log = replace(self.log, **fields)

    def confirm(self, connection: Connection) -> None:
        if find_receipts(connection.execute, self._user, self._names) != self._found:
            raise RacedError

    def save(self, connection: Connection) -> None:
        save_receipts(connection, self._user, self._new, self._found)

    def _digest(self, one: Sent) -> bytes:
        return bytes.fromhex(self._user.sealer.digest(one.content, one.message.id, one.message.timestamp))[:8]

    def _open(self, name: str | None, kind: type) -> Any:
        return self._user.open(self._found[name], name, kind) if name and name in self._found else None


def _resent(log: SessionLog, digests: list[bytes]) -> Sequence[Seen]:
    """The log's entries for as much of the request's start as repeats a stretch of the session.

    A lone match in the middle of the log is a person saying something again ("I live in Leeds", after a move),
    unless this agent is known to resend.
    """
    recent, best = log.recent, (0, 0)
    for start in (index for index, seen in enumerate(recent) if digests and seen.digest == digests[0]):
        length = 0
        while (
            start + length < len(recent) and length < len(digests) and recent[start + length].digest == digests[length]
        ):
            length += 1
        if length > 1 or start + length == len(recent) or (log.resends and start == 0):
            best = max(best, (length, start))
    return recent[best[1] : best[1] + best[0]]
