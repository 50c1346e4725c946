"""Recall through HTTP: `python -m benchmarks.recall DATA --key KEY`.

Each line of DATA/recall/*.jsonl is one user: `messages` to remember, and `questions`, each a `query` with the ids of
the messages that are its `evidence`. The score is the share of that evidence among the first 10 messages recalled.
"""

import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Annotated

import httpx
import numpy as np
import typer
from pydantic import BaseModel

from benchmarks.options import Key, Url, connect
from mnemoray.transport import DEFAULT_URL
from mnemoray.wire.recall import Recalled
from mnemoray.wire.remember import Remembered

DEPTH = 10
_BATCH = 200


class Message(BaseModel):
    id: str
    session_id: str
    name: str | None = None
    timestamp: datetime
    content: str


class Question(BaseModel):
    query: str
    evidence: list[str]

    def share_in(self, message_ids: Iterable[str]) -> float:
        first = list(dict.fromkeys(message_ids))[:DEPTH]
        return mean(evidence in first for evidence in set(self.evidence))


class User(BaseModel):
    user: str
    messages: list[Message]
    questions: list[Question]


@dataclass
class Tally:
    found: list[float] = field(default_factory=list)
    kept: list[bool] = field(default_factory=list)
    latencies_ms: list[float] = field(default_factory=list)


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder that holds recall/.")],
    key: Key,
    url: Url = DEFAULT_URL,
    rerank: bool = False,
    only: Annotated[str, typer.Option(help="One set, by its file's name without .jsonl.")] = "*",
) -> None:
    """Print each set's recall. The weights were chosen on the first, third, fifth... users; the others are held out."""
    sets = read_sets(data, only)
    print("| set | questions | recall | held-out users | messages kept | median ms | p95 ms |\n" + "|---" * 7 + "|")
    with connect(url, key) as http:
        for name, users in sets.items():
            print(f"| {name} | {_row([measure(http, user, rerank) for user in users])} |", flush=True)


def read_sets(data: Path, only: str = "*") -> dict[str, list[User]]:
    paths = sorted(data.glob(f"recall/{only}.jsonl"))
    if not paths:
        raise SystemExit(f"Found no recall/{only}.jsonl in {data}; `python -m benchmarks.locomo` makes one.")
    return {path.stem: [User.model_validate_json(line) for line in path.read_bytes().splitlines()] for path in paths}


def measure(http: httpx.Client, user: User, rerank: bool) -> Tally:
    """Runs as a new user, who is erased afterwards."""
    tally, user_id = Tally(), f"recall-{uuid.uuid4().hex}"
    try:
        for session_id, session in groupby(user.messages, lambda message: message.session_id):
            tally.kept += _remember(http, user_id, session_id, list(session))
        for question in user.questions:
            started = time.perf_counter()
            reply = _post(http, "/v1/recall", user_id=user_id, query=question.query, limit=DEPTH, rerank=rerank)
            tally.latencies_ms.append(1000 * (time.perf_counter() - started))
            memories = Recalled.model_validate(reply).memories
            tally.found.append(question.share_in(id_ for memory in memories for id_ in memory.message_ids))
    finally:
        _post(http, "/v1/erasures", user_id=user_id)
    return tally


def _remember(http: httpx.Client, user_id: str, session_id: str, session: Sequence[Message]) -> list[bool]:
    """Whether each message was kept."""
    messages = [{"role": "user", **message.model_dump(mode="json", exclude={"session_id"})} for message in session]
    body = {"user_id": user_id, "session_id": session_id, "group": any(message.name for message in session)}
    kept = []
    for start in range(0, len(messages), _BATCH):
        reply = _post(http, "/v1/remember", **body, messages=messages[start : start + _BATCH])
        kept += [message.outcome != "skipped" for message in Remembered.model_validate(reply).messages]
    return kept


def _post(http: httpx.Client, path: str, **body: object) -> object:
    reply = http.post(path, json=body).raise_for_status().json()
    if reply.get("degraded"):
        raise SystemExit(f"The service answered without {', '.join(reply['degraded'])}; run again when it is well.")
    return reply


def _row(tallies: Sequence[Tally]) -> str:
    found = [share for tally in tallies for share in tally.found]
    held_out = [share for tally in tallies[1::2] for share in tally.found]
    kept = [is_kept for tally in tallies for is_kept in tally.kept]
    shares = [f"{100 * mean(values):.1f}" if values else "-" for values in (found, held_out, kept)]
    times = np.percentile([ms for tally in tallies for ms in tally.latencies_ms], [50, 95])
    return " | ".join([str(len(found)), *shares, *(f"{ms:.1f}" for ms in times)])


if __name__ == "__main__":
    typer.run(main)
