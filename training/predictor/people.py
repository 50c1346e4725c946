"""Chooses the events that one fit learns from, and those that judge it."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from memory.behaviour.events import users_with_events
from memory.engine import Engine
from memory.learning.access import consenting
from memory.prediction.activity import activity_of, zoned_events
from memory.prediction.predicting import seal_label
from memory.prediction.retraining import EVER, news
from mnemoray.wire.activity import HISTORY, Activity
from models.predictor.features import COMMON_CANDIDATES
from models.predictor.serving import Manifest
from training.run import Run

MAX_EXAMPLES, MAX_EXAMPLES_EACH = 100_000, 2000
REPLAYED, REPLAYED_EACH = 5000, 100
"""Older events that an incremental fit goes over again, so that it forgets nobody who was quiet this hour."""
SHARED_BY = 3
"""An intent that fewer people have may be personal, so it is neither learnt nor offered to others."""
MAX_INTENTS = 4000


@dataclass(frozen=True)
class Person:
    epoch: str
    activity: Activity
    names: dict[str, str]
    places: list[int]
    """Of the events that are examples, in order. Each has the events before it as its history."""
    fresh: int
    """How many of those the serving version has not seen."""

    @property
    def moments(self) -> tuple[list[float], list[int]]:
        events = self.activity.events
        return [events.at_s[place] for place in self.places], [events.local_min[place] for place in self.places]

    @property
    def answers(self) -> list[str]:
        return [self.activity.events.names[place] for place in self.places]


def choose_people(run: Run, since_s: float) -> list[Person]:
    """Everybody with events stored since then, and then others until enough is replayed."""
    chance = random.Random(run.job.id)
    people: dict[str, Person] = {}
    fresh = replayed = 0
    for epoch, first_day in _in_turn(run, datetime.fromtimestamp(since_s, UTC)):
        if fresh + replayed >= MAX_EXAMPLES or (first_day is None and (not fresh or replayed >= max(fresh, REPLAYED))):
            break
        if epoch not in people and (person := _read(run.engine, epoch, first_day, chance)):
            people[epoch] = person
            fresh, replayed = fresh + person.fresh, replayed + len(person.places) - person.fresh
    return list(people.values())


def describe_model(run: Run, people: Sequence[Person], parent: Manifest | None, read_at_s: float) -> Manifest:
    """The parent's intents keep their places, and those that have since become shared follow them."""
    spread = Counter(digest for person in people for digest in sorted(person.names, key=person.names.__getitem__))
    shared = [digest for digest, count in spread.most_common() if count >= SHARED_BY]
    intents = list(dict.fromkeys([*(parent.intents if parent else ()), *shared]))[:MAX_INTENTS]
    names = {digest: name for person in people for digest, name in person.names.items()}
    labels = {digest: seal_label(run.engine, digest, names[digest]) for digest in shared[:COMMON_CANDIDATES]}
    labels = dict(list((labels | (parent.labels if parent else {})).items())[:COMMON_CANDIDATES])
    return Manifest(intents, labels, read_at_s)


def _in_turn(run: Run, since: datetime) -> Iterator[tuple[str, int | None]]:
    yield from news(run.engine, run.tenant, since)
    yield from ((user.epoch, None) for user in users_with_events(run.engine, run.tenant))


def _read(engine: Engine, epoch: str, first_day: int | None, chance: random.Random) -> Person | None:
    user = consenting(engine, epoch)
    if user is None or not (events := zoned_events(engine, user, EVER, HISTORY + MAX_EXAMPLES_EACH)):
        return None
    places = range(len(events))[-MAX_EXAMPLES_EACH:]
    fresh = [place for place in places if first_day and events[place].at.toordinal() >= first_day]
    older = places[: len(places) - len(fresh)]
    replayed = sorted(chance.sample(older, min(len(older), REPLAYED_EACH)))
    return Person(epoch, *activity_of(engine, user, events, events[-1].at), replayed + fresh, len(fresh))
