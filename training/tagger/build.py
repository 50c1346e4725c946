"""Rebuilds the bundled span tagger: `python -m training.tagger.build --data FOLDER`."""

import random
from collections.abc import Sequence
from pathlib import Path

import typer

from models.taggers.span.network import SpanNetwork
from models.taggers.span.tagger import SpanTagger
from models.taggers.span.weights import BUNDLED, base_folder
from training.corpus_file import Example, is_held_out
from training.tagger.evaluate import calibrate, evaluate
from training.tagger.fit import Progress, Recipe, fit
from training.tagger.noise import vary
from training.tagger.sources import public_examples, tagger_corpus, thinned

HELD_OUT = 0.06


def in_memory(network: SpanNetwork) -> SpanTagger:
    return SpanTagger(network.config, base_folder(network.config) / "tokenizer.json", network.run, "span-candidate")


def save_calibrated(network: SpanNetwork, held_out: Sequence[Example], folder: Path) -> None:
    if calibration := calibrate(in_memory(network), held_out):
        network.config = network.config.model_copy(update={"calibration": calibration})
    network.save(folder)


def held_out_examples(corpus: Sequence[Example], seed: int) -> list[Example]:
    """One copy of each held-out phrasing, as noisy as in training."""
    shuffled = random.Random(seed).sample(corpus, len(corpus))
    chosen = {example.phrasing: example for example in shuffled if is_held_out(example, HELD_OUT)}
    return vary(list(chosen.values()), random.Random(seed))


def main(
    data: Path | None = None,
    out: Path = BUNDLED,
    epochs: int = Recipe().epochs,
    start: Path | None = None,
    learning_rate: float = Recipe().learning_rate,
    bfloat16: bool = True,
    device: str = "cpu",
    checkpoint: Path | None = None,
) -> None:
    corpus = tagger_corpus()
    examples = thinned([e for e in corpus if not is_held_out(e, HELD_OUT)]) + (public_examples(data) if data else [])
    losses: list[float] = []

    def show(progress: Progress) -> None:
        losses.append(progress.loss)
        if len(losses) % 100 == 0:
            print(f"{progress.done:.0%}: loss {sum(losses[-100:]) / 100:.3f}", flush=True)

    recipe = Recipe(epochs=epochs, start=start, learning_rate=learning_rate, bfloat16=bfloat16, device=device)
    network = fit(examples, recipe, show, checkpoint)
    save_calibrated(network, [example for seed in range(3) for example in held_out_examples(corpus, seed)], out)
    print(evaluate(in_memory(network), held_out_examples(corpus, 3)))


if __name__ == "__main__":
    typer.run(main)
