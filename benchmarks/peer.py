"""Speed beside mem0, in one run and with the same encoder: `python -m benchmarks.peer DATA --key KEY`.

Install mem0 apart, with `pip install --target FOLDER mem0ai==2.2.1`, and pass `--mem0 FOLDER`. It is called in this
process, with embedded Qdrant, no LLM (`infer=False`) and no telemetry. Mnemoray is called through HTTP. The two take
turns, call by call, so that a busy machine slows both.
"""

import os
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from statistics import mean, median
from typing import Annotated, Any, TypeVar

import httpx
import typer

from benchmarks.options import Key, Url, connect
from benchmarks.recall import DEPTH, Message, read_sets
from benchmarks.scale import spread
from mnemoray.transport import DEFAULT_URL
from models.settings import DEFAULT_ENCODER

T = TypeVar("T")
_ENCODER_WIDTH = 384


class Ours:
    def __init__(self, http: httpx.Client) -> None:
        self._http = http

    def add(self, user_id: str, messages: Sequence[Message]) -> None:
        sent = [{"role": "user", **message.model_dump(mode="json", exclude={"session_id"})} for message in messages]
        self.post("/v1/remember", user_id=user_id, session_id=messages[0].session_id, group=True, messages=sent)

    def search(self, user_id: str, query: str) -> list[str]:
        memories = self.post("/v1/recall", user_id=user_id, query=query, limit=DEPTH)["memories"]
        return [id_ for memory in memories for id_ in memory["message_ids"]]

    def post(self, path: str, **body: object) -> Any:
        reply = self._http.post(path, json=body).raise_for_status().json()
        if reply.get("degraded"):
            raise SystemExit(f"The service answered without {', '.join(reply['degraded'])}; run again when it is well.")
        return reply


class Mem0:
    def __init__(self, folder: str) -> None:
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder, HF_HUB_OFFLINE="1")
        from mem0 import Memory

        store = {"path": f"{folder}/qdrant", "embedding_model_dims": _ENCODER_WIDTH, "on_disk": True}
        encoder = {"model": DEFAULT_ENCODER, "model_kwargs": {"local_files_only": True}}
        config = {
            "embedder": {"provider": "huggingface", "config": encoder},
            "vector_store": {"provider": "qdrant", "config": store},
            "llm": {"provider": "openai", "config": {"api_key": "never used"}},
            "history_db_path": f"{folder}/history.db",
        }
        self._memory = Memory.from_config(config)
        self._message_ids: dict[str, str] = {}

    def add(self, user_id: str, messages: Sequence[Message]) -> None:
        sent = [{"role": "user", "name": message.name, "content": message.content} for message in messages]
        added = self._memory.add(sent, user_id=user_id, infer=False)["results"]
        self._message_ids |= {memory["id"]: message.id for memory, message in zip(added, messages, strict=True)}

    def search(self, user_id: str, query: str) -> list[str]:
        found = self._memory.search(query, filters={"user_id": user_id}, top_k=DEPTH)["results"]
        return [self._message_ids[memory["id"]] for memory in found]


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder with recall/locomo.jsonl.")],
    key: Key,
    url: Url = DEFAULT_URL,
    mem0: Annotated[Path | None, typer.Option(exists=True, help="The folder that mem0 is installed in.")] = None,
    users: Annotated[int, typer.Option(min=1, help="How many of the conversations.")] = 1,
) -> None:
    """Send each conversation's sessions by turns a message a call and a session a call; then ask its questions."""
    sys.path += [str(mem0)] if mem0 else []
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    found: dict[str, list[float]] = defaultdict(list)
    sent: dict[str, int] = defaultdict(int)

    def timed(system: str, step: str, call: Callable[..., T], *arguments: object) -> T:
        started = time.perf_counter()
        result = call(*arguments)
        times[system, step].append(1000 * (time.perf_counter() - started))
        return result

    with (
        tempfile.TemporaryDirectory() as folder,
        connect(url, key) as http,
    ):
        ours = Ours(http)
        systems: dict[str, Ours | Mem0] = {"Mnemoray": ours, "mem0": Mem0(folder)}
        for user in read_sets(data, "locomo")["locomo"][:users]:
            user_id = f"peer-{uuid.uuid4().hex}"
            for system in systems.values():
                system.search(user_id, "A first call, which is not timed.")
            for number, (_, group) in enumerate(groupby(user.messages, lambda message: message.session_id)):
                session, step = list(group), "session" if number % 2 else "message"
                sent[step] += len(session)
                for messages in [session] if step == "session" else [[message] for message in session]:
                    for name, system in systems.items():
                        timed(name, step, system.add, user_id, messages)
            for question in user.questions:
                for name, system in systems.items():
                    found[name].append(question.share_in(timed(name, "recall", system.search, user_id, question.query)))
            ours.post("/v1/erasures", user_id=user_id)

    print("| | Mnemoray | mem0 | times as fast |\n|---|---|---|---|")
    for step, title in ("recall", "recall"), ("message", "one message stored"):
        own, peer = (times[name, step] for name in systems)
        print(f"| {title}, median / p95 ms | {spread(own)} | {spread(peer)} | {median(peer) / median(own):.1f} |")
    for step, count in sent.items():
        own_rate, peer_rate = (1000 * count / sum(times[name, step]) for name in systems)
        print(f"| messages a second, a {step} a call | {own_rate:.0f} | {peer_rate:.0f} | {own_rate / peer_rate:.1f} |")
    print(f"| evidence in the first {DEPTH} | {' | '.join(f'{100 * mean(found[name]):.1f}' for name in systems)} | |")


if __name__ == "__main__":
    typer.run(main)
