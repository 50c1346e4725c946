"""Sends a file's entries, a batch of one user and session at a time, and finds the lines that the server refuses."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from itertools import takewhile

from memory.importing.entries import Entry
from memory.importing.reading import Contents
from memory.importing.rows import LineError
from mnemoray import Mnemoray, errors

_BATCH, _BATCH_CHARS = 200, 200_000
_USERS_AT_ONCE = 4
_OF_ONE_ROW = (errors.InvalidError, errors.ConflictError, errors.NotFoundError)


@dataclass
class Report:
    outcomes: Counter[str]
    refused: list[LineError]


def send(memory: Mnemoray, contents: Contents, timezone: str | None, advance: Callable[[int], object]) -> Report:
    """One person's entries go in their order, beside those of a few others."""
    by_user: dict[str, list[Entry]] = defaultdict(list)
    for entry in contents.entries:
        by_user[entry.user_id].append(entry)
    stopped = threading.Event()

    def send_one_user(entries: list[Entry]) -> Report:
        own = Report(Counter(), [])
        for batch in takewhile(lambda _: not stopped.is_set(), _batches(entries)):
            _send(memory, batch, timezone, own)
            advance(len(batch))
        return own

    report = Report(Counter(skipped=contents.skipped), list(contents.refused))
    with ThreadPoolExecutor(_USERS_AT_ONCE) as threads:
        try:
            for sent in as_completed([threads.submit(send_one_user, entries) for entries in by_user.values()]):
                report.outcomes.update(sent.result().outcomes)
                report.refused += sent.result().refused
        finally:
            stopped.set()  # After a failure or Ctrl-C, no further batch is begun.
    report.refused.sort(key=lambda refusal: refusal.line)
    return report


def _batches(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    sessions: dict[str | None, list[list[Entry]]] = defaultdict(lambda: [[]])
    chars: Counter[str | None] = Counter()
    for entry in entries:
        batches = sessions[entry.session_id]
        if len(batches[-1]) == _BATCH or chars[entry.session_id] > _BATCH_CHARS:
            batches.append([])
            chars[entry.session_id] = 0
        batches[-1].append(entry)
        chars[entry.session_id] += len(entry.content.model_dump_json())
    return (batch for batches in sessions.values() for batch in batches)


def _send(memory: Mnemoray, batch: list[Entry], timezone: str | None, report: Report) -> None:
    """A request is stored whole or not at all, so a refused one is halved until its faulty entries stand alone."""
    first, given = batch[0], [entry.content.model_dump(mode="json", exclude_none=True) for entry in batch]
    fates: list[tuple[str, str | None]]
    try:
        if first.session_id:
            answer = memory.remember(first.user_id, given, session_id=first.session_id, timezone=timezone)
            fates = [(message.outcome, message.reason) for message in answer.messages]
        else:
            rows = memory.import_memories(first.user_id, given, timezone=timezone).rows
            fates = [(row.outcome, row.reason) for row in rows]
    except _OF_ONE_ROW as error:
        if len(batch) > 1:
            _send(memory, batch[: len(batch) // 2], timezone, report)
            _send(memory, batch[len(batch) // 2 :], timezone, report)
            return
        fates = [("refused", error.detail.removeprefix("messages.0."))]
    for entry, (outcome, reason) in zip(batch, fates, strict=True):
        if outcome == "refused":
            slot = getattr(entry.content, "slot", None)
            report.refused.append(LineError(entry.line, f"{slot}: {reason}" if slot else str(reason)))
        else:
            report.outcomes[outcome] += 1
