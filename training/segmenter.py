"""Rebuilds the bundled topic segmenter: `python -m training.segmenter DATA`."""

import random
from collections.abc import Sequence
from pathlib import Path

import typer

from models.heads import save_head
from models.segmenter import TOPIC_HEAD
from models.splitter import SPLIT_HEAD
from training.corpus_file import load_corpus
from training.topics.dialogues import Dialogue, crosswoz, joined, read_dialogues, read_lines, users_only
from training.topics.network import examples_of, fit, weights_of
from training.topics.scripts import Scripts, requests_by_intent
from training.topics.splits import fit_splits
from training.vectors import default_vectors

VOTERS = 3
EPOCHS = 5
THRESHOLD = 0.5


def main(data: Path, out: Path = TOPIC_HEAD.parent) -> None:
    """Fit the topic head and the split head on the public sets in DATA and the project's own scripts."""
    embed = default_vectors()
    english, chinese = (Scripts(code, requests_by_intent(data, code), random.Random(0)) for code in ("en", "zh"))
    chats, services = read_dialogues(data, "tiage-train"), read_dialogues(data, "superdialseg")
    travel = crosswoz(data, held_out=False)

    examples = examples_of(_sessions(chats, services, travel, english, chinese), embed)
    voters = [fit(examples, EPOCHS, seed) for seed in range(VOTERS)]
    save_head(weights_of(voters, THRESHOLD), out / TOPIC_HEAD.name)

    whole = [turn.text for dialogue in chats + services + travel for turn in dialogue.turns if turn.role == "user"]
    whole += [row["text"] for row in read_lines(data / "intents" / "banking77-train.jsonl")]
    save_head(fit_splits([english, chinese], load_corpus(copies=1), whole, embed), out / SPLIT_HEAD.name)


def _sessions(
    chats: list[Dialogue], services: list[Dialogue], travel: list[Dialogue], english: Scripts, chinese: Scripts
) -> Sequence[Dialogue]:
    rng = random.Random(0)
    written_en, written_zh = [english.session() for _ in range(1000)], [chinese.session() for _ in range(300)]
    one_sided = map(users_only, written_en[:300] + written_zh[:150] + travel[:100] + services[:100])
    end_to_end = [joined(rng.sample(source, 2)) for source in (services, travel) for _ in range(100)]
    sessions = [*chats, *chats, *services, *travel, *written_en, *written_zh, *one_sided, *end_to_end]
    return [session for session in sessions if len(session.turns) > 1]


if __name__ == "__main__":
    typer.run(main)
