"""How well memory serves a sample of users. The Keeper works it out, and stores it as gauges."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from functools import cache
from pathlib import Path
from statistics import fmean

import yaml
from sqlalchemy import func, select

from memory.access.caller import keeper
from memory.engine import Engine
from memory.language.lexicon import HAN
from memory.recall.recall import find, prepare_search
from memory.stores.rows import User
from memory.stores.schema import users
from mnemoray.wire.recall import Recall

SAMPLED_USERS = 100
_DAY = timedelta(days=1)
_OTHER_HITS = 9
"""A slot with one preference is searched to a depth of ten."""
_MOST_PREFERENCES = 100
_HAN = re.compile(f"[{HAN}]")


def sample_quality(engine: Engine) -> None:
    """Its searches are not counted as recalls, so they renew nothing."""
    since, found, confidences = engine.clock() - _DAY, list[bool](), list[float]()
    for user in _sample(engine):
        found += _preferences_found(engine, user)
        with engine.users.read(user) as snapshot:
            recent = (fact for fact in snapshot.facts.values() if fact.stored_at > since)
            confidences += [fact.confidence for fact in recent if fact.source == "conversation"]
    engine.meter.set(
        {
            ("sampled_preferences",): len(found),
            ("preference_recall",): fmean(found or [0]),
            ("sampled_facts",): len(confidences),
            ("mean_confidence",): fmean(confidences or [0]),
        }
    )


def _sample(engine: Engine) -> Iterator[User]:
    active = select(users.c.epoch).where(users.c.active_at > engine.clock() - _DAY)
    rows = engine.database.rows(active.order_by(func.random()).limit(SAMPLED_USERS))
    return filter(None, (engine.users.at_epoch(row.epoch) for row in rows))


def _preferences_found(engine: Engine, user: User) -> Iterator[bool]:
    wanted, now = defaultdict(list), engine.clock()
    with engine.users.read(user) as snapshot:
        for fact in snapshot.facts.values():
            if fact.slot in _questions() and (fact.subject, fact.status) == ("user", "active") and not fact.lapsed(now):
                language = "zh" if _HAN.search(snapshot.statement_of(fact).text) else "en"
                wanted[fact.slot].append((_questions()[fact.slot][language], {fact.id, *fact.cites()}))
    for facts in wanted.values():
        if len(facts) > _MOST_PREFERENCES:
            continue
        hits = {question: _hits(engine, user, question, len(facts) + _OTHER_HITS) for question in dict(facts)}
        yield from (bool(ids & hits[question]) for question, ids in facts)


def _hits(engine: Engine, user: User, question: str, limit: int) -> set[str]:
    encoding = engine.pool.submit(engine.encoder.encode, [question], query=True)
    asked = Recall.model_construct(user_id="", query=question, limit=limit)
    query, _ = prepare_search(engine, keeper(user.tenant), user, asked, question, encoding)
    with engine.users.read(user) as snapshot:
        return {hit.record.id for hit in find(snapshot, query)}


@cache
def _questions() -> dict[str, dict[str, str]]:
    return yaml.safe_load(Path(__file__).with_name("questions.yaml").read_bytes())
