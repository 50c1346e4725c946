"""One training job on a public set of intents, and recall's latency while it runs.

`python -m benchmarks.intents DATA --url URL --key KEY [--name massive-zh]`
"""

import time
from pathlib import Path
from statistics import fmean, median, quantiles
from typing import Any

import typer

from benchmarks.facts import agrees
from benchmarks.training import URL, Key, Url, extract, new_tenant, read_rows, seconds, send, train
from mnemoray import Mnemoray
from mnemoray.wire.training import TrainingJob

MEASURED_ON = {"banking77": "dev", "massive-zh": "validation"}
NOTES = 300
IDLE_RECALLS = 100
PAUSE_S = 0.2


def main(
    data: Path, key: Key, url: Url = URL, name: str = "banking77", epochs: int | None = None, cpus: int | None = None
) -> None:
    measure(new_tenant(url, key), data, name, epochs=epochs, cpus=cpus)


def measure(client: Mnemoray, data: Path, name: str, **settings: Any) -> None:
    samples, unseen = (read_rows(data / "intents" / f"{name}-{part}.jsonl") for part in ("train", MEASURED_ON[name]))
    labelled = read_rows(data / "facts" / "personaext.jsonl")
    before = _agreement(client, labelled)
    client.add_memories("reader", [{"text": row["text"]} for row in labelled[:NOTES]])
    idle = [_recall_ms(client, row["text"]) for row in unseen[:IDLE_RECALLS]]
    busy: list[float] = []

    def meanwhile(job: TrainingJob) -> None:
        taken = _recall_ms(client, unseen[len(busy) % len(unseen)]["text"])
        if job.status == "running":
            busy.append(taken)

    send(client, samples)
    job = train(client, meanwhile, **settings)
    right = [result.intent == row["intent"] for row, result in zip(unseen, extract(client, unseen), strict=True)]
    print(*job.log, sep="\n")
    print(f"{name}: {len(samples)} samples, a job of {seconds(job):.0f} s, promoted: {job.promoted}")
    print(f"intent accuracy: {fmean(right):.1%} of {len(right)}")
    print(f"personaext agreement: {before:.1%} before, {_agreement(client, labelled):.1%} after")
    for state, times in (("idle", idle), ("during the job", busy)):
        print(f"recall {state}: median {median(times):.0f} ms, p95 {quantiles(times, n=20)[-1]:.0f} ms of {len(times)}")


def _recall_ms(client: Mnemoray, query: str) -> float:
    time.sleep(PAUSE_S)
    began = time.perf_counter()
    client.recall("reader", query)
    return 1000 * (time.perf_counter() - began)


def _agreement(client: Mnemoray, rows: list[dict[str, Any]]) -> float:
    pairs = zip(rows, extract(client, rows), strict=True)
    return fmean(any(agrees(memory, row["slot"], row["value"]) for memory in found.memories) for row, found in pairs)


if __name__ == "__main__":
    typer.run(main)
