"""One LoRA job on the generative tagger, with its results on unseen texts before and after.

Start the server with MNEMORAY_TAGGER=generative, MNEMORAY_TAGGER_MODEL=HuggingFaceTB/SmolLM2-135M-Instruct and, on a
CPU, MNEMORAY_MODEL_TIMEOUT_S=600. Then `python -m benchmarks.generative DATA --url URL --key KEY`.
"""

import random
from pathlib import Path
from typing import Any

import typer

from benchmarks.facts import agrees
from benchmarks.training import URL, Key, Url, extract, new_tenant, read_rows, seconds, send, train
from mnemoray import Mnemoray


def main(data: Path, key: Key, url: Url = URL, samples: int = 200, unseen: int = 48, epochs: int = 1) -> None:
    measure(new_tenant(url, key), data, samples, unseen, epochs)


def measure(client: Mnemoray, data: Path, samples: int, unseen: int, epochs: int) -> None:
    rows = {row["text"]: row for row in read_rows(data / "facts" / "personaext.jsonl")}
    usable = [row for text, row in rows.items() if f" {row['value']} " in f" {text} "]
    random.Random(0).shuffle(usable)
    tried, taught = usable[:unseen], usable[unseen : unseen + samples]
    _show("before", client, tried)
    send(client, [{"text": row["text"], "facts": [{"slot": row["slot"], "value": row["value"]}]} for row in taught])
    job = train(client, epochs=epochs, learning_rate=1e-3, batch_size=8)
    print(f"{len(taught)} samples, a job of {seconds(job):.0f} s, loss {job.losses[0][1]} to {job.losses[-1][1]}")
    print(f"promoted: {job.promoted}. {job.reason}", f"baseline: {job.baseline}", f"candidate: {job.metrics}", sep="\n")
    client.serve_version("tagger", job.version or 0)
    _show("after", client, tried)


def _show(when: str, client: Mnemoray, rows: list[dict[str, Any]]) -> None:
    pairs = zip(rows, extract(client, rows), strict=True)
    hits = sum(any(agrees(memory, row["slot"], row["value"]) for memory in found.memories) for row, found in pairs)
    print(f"{when}: the labelled fact is found in {hits} of {len(rows)} unseen texts", flush=True)


if __name__ == "__main__":
    typer.run(main)
