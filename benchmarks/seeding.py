"""Fills a data folder with large users, far faster than the models could read their messages.

Each memory joins the start of one real message to the end of another, and its vector is a noisy mix of theirs. So
texts, vocabulary and vectors are lifelike enough to time, but say nothing of recall's quality.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import cast

import numpy as np

from cluster.settings import Settings
from memory.access.caller import Caller
from memory.engine import Engine
from memory.opening import prepare
from memory.ports import Tagger
from memory.recall.tables import matrix
from memory.records import Evidence, Fact, Record, Statement, new_id
from mnemoray.wire.inference import Vectors
from models import encoder

_SOURCES = 600
_SESSION_LENGTH = 20
_FACT_EVERY = 10
_SLOTS = ("likes", "dislikes", "owns", "goal")
_COMMIT = 1000
_SPAN = timedelta(days=700)
_NOISE = 0.01


def embedded(data_dir: Path, key: str, **others: object) -> Settings:
    """Embedded stores, whatever the environment says."""
    stores = dict.fromkeys(["database_url", "keys_url", "redis_url", "milvus_uri", "master_key"])
    return Settings.model_validate(stores | {"data_dir": data_dir, "api_key": key} | others)


def seed(settings: Settings, texts: Sequence[str], sizes: Mapping[str, int]) -> None:
    """Gives each named user of the first admin key's tenant that many memories. The service must be stopped."""
    assert settings.api_key
    encoder.prepare(settings)
    prepare(settings, settings.encoder_model)
    with closing(Engine(settings, encoder.Encoder(settings), cast(Tagger, None))) as engine:
        caller = engine.keys.authenticate(settings.api_key.get_secret_value())
        sources = texts[:: len(texts) // _SOURCES + 1]
        vectors = np.stack([matrix(each.vectors)[0] for each in engine.encoder.encode(sources)]).astype(np.float32)
        for user_id, size in sizes.items():
            _store(engine, caller, user_id, _memories(sources, vectors, size, engine.clock()))


def _store(engine: Engine, caller: Caller, user_id: str, memories: Iterator[list[Record]]) -> None:
    user = engine.users.ensure(caller, user_id)
    while batch := list(islice(memories, _COMMIT)):
        with engine.users.change(user, caller.cause("seeding")) as change:
            for record in (record for records in batch for record in records):
                change.put(record, "created", announce=False)
    engine.users.evict(user.epoch)


def _memories(texts: Sequence[str], vectors: np.ndarray, size: int, now: datetime) -> Iterator[list[Record]]:
    """A note, or for every tenth a fact with its statement."""
    random, words = np.random.default_rng(size), [text.split() for text in texts]
    for number, (first, second) in enumerate(random.integers(len(texts), size=(size, 2))):
        start, end = words[first], words[second]
        value = f"{start[0]} {random.integers(size):x}"  # a rare term, so that the vocabulary grows with the size
        text = " ".join([value, *start[1 : len(start) // 2], *end[len(end) // 2 :]])
        mixed = vectors[first] + vectors[second] + _NOISE * random.standard_normal(vectors.shape[1], np.float32)
        said_at, is_fact = now - _SPAN * (1 - number / size), number % _FACT_EVERY == 0
        statement = Statement(
            id=new_id(),
            text=text,
            said_at=said_at,
            stored_at=now,
            expires_at=now + _SPAN,
            note=not is_fact,
            session=f"session {number // _SESSION_LENGTH}",
            position=number % _SESSION_LENGTH,
            message_ids=(f"message {number}",),
            vectors=Vectors((mixed / np.linalg.norm(mixed)).astype(np.float16).tobytes(), len(mixed)),
        )
        if is_fact:
            slot, evidence = _SLOTS[first % len(_SLOTS)], (Evidence(statement.id, 0, len(value), said_at),)
            fact = Fact(id=new_id(), slot=slot, value=value, evidence=evidence, valid_from=said_at, stored_at=now)
            yield [statement, fact]
        else:
            yield [statement]
