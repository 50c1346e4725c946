import random
from pathlib import Path

import pytest
import yaml

from memory.recall.index import Index
from memory.snapshot import Snapshot

EVERYDAY = yaml.safe_load(Path(__file__).with_name("everyday.yaml").read_text("utf-8"))
DOMAINS = ["general", "health"]


def change_something(person, rng):
    statements, facts = list(person.snapshot.statements.values()), list(person.snapshot.facts.values())
    text, step = rng.choice(EVERYDAY)[0], rng.random()
    if step < 0.5 or not statements:
        turn = {"session": rng.choice("ab"), "position": len(person.snapshot.records) * 1000 + rng.randrange(1000)}
        person.says(text, domain=rng.choice(DOMAINS), speaker=rng.choice(["user", "Bo"]), **turn)
        return
    statement = rng.choice(statements)
    if step < 0.65:
        person.adds_fact(statement, rng.choice(["likes", "pet"]), statement.text[:4], domain=statement.domain)
    elif step < 0.8:
        person.changes(statement, **rng.choice([{"text": text}, {"used_at": person.now}, {"status": "archived"}]))
    elif step < 0.9 and facts:
        person.snapshot.apply({rng.choice(facts).id: None})
    else:
        person.snapshot.apply({record.id: None for record in [statement, *person.snapshot.citing(statement.id)]})


def assert_same_scores(person, records, query, **options):
    """Against a fresh snapshot of these records."""
    kept, scores = person.snapshot, {hit.record.id: hit.score for hit in person.hits(query, limit=99, **options)}
    person.snapshot = Snapshot(records)
    assert scores == pytest.approx({hit.record.id: hit.score for hit in person.hits(query, limit=99)}, abs=1e-3)
    person.snapshot = kept


@pytest.mark.parametrize("seed", range(3))
def test_an_updated_index_scores_as_a_new_one_does(ana, seed):
    rng = random.Random(seed)
    for _ in range(60):
        change_something(ana, rng)
        assert_same_scores(ana, ana.snapshot.records.values(), rng.choice(EVERYDAY)[1])


def test_hidden_memories_move_no_score(ana):
    rng = random.Random(0)
    for position, (text, *_) in enumerate(EVERYDAY * 2):
        speaker = rng.choice(["user", "Bo"])
        ana.says(text, domain=rng.choice(DOMAINS), speaker=speaker, session=str(position // 9), position=position)
    readable = [record for record in ana.snapshot.records.values() if record.domain == "general"]
    for _, question, _ in EVERYDAY[::3]:
        assert_same_scores(ana, readable, f"Bo: {question}", domains=frozenset({"general"}))


def test_a_write_adds_only_its_own_row_and_a_use_adds_none(ana):
    first = ana.says("I keep bees.")
    index = ana.snapshot.view(Index)
    words = index.words
    ana.says("I brew cider.")
    ana.changes(first, used_at=ana.now)
    assert ana.snapshot.view(Index).words is words
    assert len(index.statements.values) == 2


def test_dead_rows_do_not_pile_up(ana):
    statement = ana.says("I keep bees.")
    for number in range(2500):
        statement = ana.changes(statement, text=f"I keep {number} bees.")
        index = ana.snapshot.view(Index)
    assert len(index.statements.values) < 1100
    assert ana.recalls("bees") == [statement]
