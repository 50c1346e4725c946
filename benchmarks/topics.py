"""Topic units through HTTP, beside baselines: `python -m benchmarks.topics DATA --key KEY`."""

import uuid
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import mean

import httpx
import typer

from benchmarks.options import Key, Url, connect
from mnemoray.transport import DEFAULT_URL
from models.embedder import Embedder, pooled
from models.segmenter import CosineSegmenter
from models.settings import DEFAULT_ENCODER, ModelSettings
from training.topics.dialogues import Dialogue, measured_sets, pk

Method = Callable[[Dialogue], Sequence[int]]


def main(
    data: Path,
    key: Key,
    url: Url = DEFAULT_URL,
) -> None:
    """Print Pk, averaged over the dialogues of each set in DATA/topics. Lower is better."""
    sets = measured_sets(data)
    embedder = Embedder(ModelSettings().model_cache, DEFAULT_ENCODER)
    with connect(url, key) as http:
        methods: dict[str, Method] = {
            "never split": lambda dialogue: [],
            "every sixth turn": lambda dialogue: range(6, len(dialogue.turns), 6),
            "cosine under 0.6": lambda dialogue: cosine_starts(embedder, dialogue),
            "Mnemoray": lambda dialogue: served_starts(http, dialogue),
        }
        print(f"| Pk | {' | '.join(sets)} |\n|---|{'---|' * len(sets)}")
        for name, method in methods.items():
            scores = [mean(pk(dialogue, method(dialogue)) for dialogue in each) for each in sets.values()]
            print(f"| {name} | {' | '.join(f'{score:.3f}' for score in scores)} |", flush=True)


def served_starts(http: httpx.Client, dialogue: Dialogue) -> list[int]:
    """Sends the dialogue as one session of a new user, who is erased afterwards."""
    user = {"user_id": f"topics-{uuid.uuid4().hex}"}
    messages = [{"role": turn.role, "content": turn.text} for turn in dialogue.turns]
    reply = http.post("/v1/remember", json={**user, "messages": messages}).raise_for_status().json()
    http.post("/v1/erasures", json=user).raise_for_status()
    if reply["degraded"]:
        raise SystemExit(f"The service answered without {', '.join(reply['degraded'])}; run again when it is well.")
    units = [message["unit"] for message in reply["messages"]]
    return [index for index, (before, after) in enumerate(pairwise(units), 1) if before != after]


def cosine_starts(embedder: Embedder, dialogue: Dialogue) -> list[int]:
    starts, state = [], b""
    for index, chunks in enumerate(embedder.embed([turn.text for turn in dialogue.turns])):
        is_new, state = CosineSegmenter().step(state, True, "", pooled(chunks))
        starts += [index] * is_new
    return starts


if __name__ == "__main__":
    typer.run(main)
