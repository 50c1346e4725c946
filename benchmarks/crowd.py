"""A service on PostgreSQL and Redis of its own, and the calls that a crowd of users makes of it."""

import secrets
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, chain, cycle, islice
from pathlib import Path
from random import Random
from typing import Any

import yaml
from sqlalchemy import make_url

from benchmarks import servers
from benchmarks.population import Population, user_id
from benchmarks.recall import User as Person
from benchmarks.recall import read_sets
from benchmarks.service import Service
from benchmarks.traffic import Call, call
from cluster.serve_config import BUNDLED
from memory.settings import MemorySettings

ACTIVE = 1000
"""The users whose context is warm. The nth is asked for 1/n as often as the first."""
READS = {"warm": 0.95, "cold": 0.05}
MIX = {"warm": 0.93, "cold": 0.05, "recall": 0.01, "write": 0.01}


@dataclass
class Stage:
    service: Service
    population: Population
    persons: list[Person]
    database_urls: list[str]
    """As the superuser."""
    redis_url: str


@contextmanager
def staged(data: Path, replicas: int = 1, **settings: Any) -> Iterator[Stage]:
    sets = read_sets(data)
    persons = list(chain.from_iterable(zip(sets["locomo"], sets["memdaily-zh"], strict=False)))
    with (
        servers.postgres("shared_buffers=2GB", "max_wal_size=16GB", "wal_level=minimal", "max_wal_senders=0") as sql,
        servers.redis() as redis,
        tempfile.TemporaryDirectory() as folder,
    ):
        urls = {"database_url": sql.new_database(), "keys_url": sql.new_database()}
        own = {"master_key": secrets.token_hex(), "redis_url": redis.url} | settings
        as_root = {name: str(make_url(url).set(username=make_url(sql.url).username)) for name, url in urls.items()}
        config = yaml.safe_load(BUNDLED.read_text())
        config["applications"][0]["args"]["gateway_autoscaling"] |= {"min_replicas": replicas, "max_replicas": replicas}
        (path := Path(folder, "config.yaml")).write_text(yaml.safe_dump(config))
        with Service(Path(folder), None, path, **urls, **own) as service:
            seeding = MemorySettings.model_validate(as_root | own | {"data_dir": Path(folder, "seeding")})
            yield Stage(service, Population(seeding, service, persons), persons, list(as_root.values()), redis.url)


class Crowd:
    def __init__(self, stage: Stage) -> None:
        self._api, self._random = stage.service, Random(stage.population.size)
        everyone = list(range(stage.population.size))
        self._random.shuffle(everyone)
        self.active, self._others = everyone[:ACTIVE], cycle(everyone[ACTIVE:])
        self._weights = list(accumulate(1 / rank for rank in range(1, ACTIVE + 1)))
        self._warm = {number: self._context("warm", number) for number in self.active}
        self._texts = cycle(message.content for person in stage.persons for message in person.messages)
        self._queries = cycle(question.query for person in stage.persons for question in person.questions)

    def each_active(self) -> Iterator[Call]:
        return iter(self._warm.values())

    def mixed(self, shares: Mapping[str, float]) -> Iterator[Call]:
        """A cold user is anyone else, and has not been asked for before. Active users write equally often."""
        kinds, weights = list(shares), list(accumulate(shares.values()))
        while True:
            match self._random.choices(kinds, cum_weights=weights)[0]:
                case "warm":
                    yield self._warm[self._popular()]
                case "cold":
                    yield self._context("cold", next(self._others))
                case "recall":
                    user = user_id(self._popular())
                    yield call(self._api, "recall", "/v1/recall", user_id=user, query=next(self._queries))
                case _:
                    yield self.write(self._random.choice(self.active))

    def write(self, number: int, count: int = 1) -> Call:
        user, messages = user_id(number), [{"role": "user", "content": text} for text in islice(self._texts, count)]
        return call(self._api, "write", "/v1/remember", user_id=user, session_id=f"chat-{number}", messages=messages)

    def _popular(self) -> int:
        return self._random.choices(self.active, cum_weights=self._weights)[0]

    def _context(self, kind: str, number: int) -> Call:
        return call(self._api, kind, "/v1/context", user_id=user_id(number))
