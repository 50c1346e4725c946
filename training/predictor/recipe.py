"""The predictor's job. One that somebody submits starts afresh; the hourly one carries on from the serving version."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from pathlib import Path

import msgspec
import torch
from safetensors.torch import load_file, save_file

from memory.learning.registry import serving_owners
from memory.prediction.counts import counted_chances
from memory.prediction.retraining import FEWEST_EVENTS
from mnemoray.wire.training import Metrics
from models.predictor.serving import MANIFEST, NETWORK, Manifest, Model
from training.predictor.examples import Examples
from training.predictor.fit import calibrate, descend
from training.predictor.network import Network, export
from training.predictor.people import Person, choose_people, describe_model
from training.predictor.scores import score
from training.recipe import DataSet, TooLittleError, Verdict, holds_out
from training.run import Run

STATE = "network.safetensors"
CALIBRATING = 0.05


@dataclass(frozen=True, kw_only=True)
class Events(DataSet[list[Person]]):
    calibrating: list[Person]
    manifest: Manifest
    parent: Path | None


def gather(run: Run) -> Events:
    # There is no serving version here if it learned from somebody who has since left, so the fit starts afresh.
    parent = run.serving if run.job.scheduled else None
    earlier, read_at_s = Manifest.read(parent) if parent else None, run.engine.clock().timestamp()
    people = choose_people(run, earlier.read_at_s if earlier else 0)
    fresh, count = sum(person.fresh for person in people), sum(len(person.places) for person in people)
    if earlier and not fresh:
        raise TooLittleError("No event has come since the serving version was trained.")
    rest, held_out = _split(people, "judging", run.settings.held_out)
    train, calibrating = _split(rest, "calibrating", CALIBRATING)
    if count < FEWEST_EVENTS or not (train and held_out):
        raise TooLittleError(
            f"The predictor needs at least {FEWEST_EVENTS} events of people who allow training, some of them to hold "
            f"out, and has {count}. Send more to /v1/events; until then it predicts from counts."
        )
    run.log(f"{'Carrying on' if parent else 'Starting afresh'} with {count} events of {len(people)} people.")
    inherited = serving_owners(run.engine, run.tenant, "predictor") if parent else set()
    return Events(
        train,
        held_out,
        {person.epoch for person in people} | inherited,
        run.fingerprint([earlier, *((person.epoch, person.activity, person.places) for person in people)]),
        calibrating=calibrating,
        manifest=describe_model(run, people, earlier, read_at_s),
        parent=parent,
    )


def fit(run: Run, data: Events, out: Path) -> None:
    torch.manual_seed(run.settings.seed)
    vocabulary, network = data.manifest.vocabulary, Network(len(data.manifest.intents))
    if data.parent:
        network.carry_on_from(load_file(data.parent / STATE))
    examples = Examples(data.train, vocabulary, run.device)
    descend(run, network.to(run.device), examples, incremental=data.parent is not None)
    if data.calibrating:
        calibrate(network, Examples(data.calibrating, vocabulary, run.device))
    export(network, [column.cpu() for column in examples.inputs(torch.arange(1))], out / NETWORK)
    save_file(network.state_dict(), out / STATE)
    (out / MANIFEST).write_bytes(msgspec.json.encode(data.manifest))


def evaluate(run: Run, data: Events, weights: Path | None) -> Metrics:
    """Through the code that serves. With no weights, that is the counts."""
    model = Model(weights) if weights else None
    predictions: list[tuple[dict[str, float], str]] = []
    for person in data.held_out:
        counted = (counted_chances(person.activity.events, *moment) for moment in zip(*person.moments, strict=True))
        chances = model.chances(person.activity, *person.moments) if model else counted
        predictions += zip(chances, person.answers, strict=True)
    return score(predictions) | {"bytes": sum(file.stat().st_size for file in weights.iterdir()) if weights else 0}


def judge(candidate: Metrics, baseline: Metrics) -> Verdict:
    """Log loss rewards both the order and honest confidence, and is steadier than a hit rate."""
    ours, theirs = candidate["log_loss"], baseline["log_loss"]
    noise = 0.5 / sqrt(candidate["events"])  # a hit rate's standard error, at most
    if candidate["top_1"] < baseline["top_1"] - noise:
        rates = f"{candidate['top_1']:.1%} of held-out events, and the serving one's for {baseline['top_1']:.1%}"
        return Verdict(False, f"Its first choice is right for {rates}.")
    outcome = "beats" if ours < theirs else "does not beat"
    return Verdict(ours < theirs, f"Its log loss on held-out events, {ours:.4f}, {outcome} the serving {theirs:.4f}.")


def _split(people: Sequence[Person], purpose: str, share: float) -> tuple[list[Person], list[Person]]:
    """By event and not by person, so that a tenant of one can train. An event stays on its side in every later fit."""
    sides: tuple[list[Person], list[Person]] = [], []
    for person in people:
        at_s = person.activity.events.at_s
        held = {place for place in person.places if holds_out(f"{purpose} {person.epoch} {at_s[place]}", share)}
        for side, places in zip(sides, (set(person.places) - held, held), strict=True):
            if places:
                side.append(replace(person, places=sorted(places)))
    return sides
