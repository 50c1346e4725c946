import threading

import numpy as np
import pytest

from memory.recall import meaning, recall
from memory.vectors import milvus
from memory.vectors.erasing import erase_vectors
from memory.vectors.milvus import Milvus
from tests.memory.vectors.steps import NOTES, asked, ids, only_user


@pytest.fixture
def shortlists(monkeypatch):
    """That of each search, as the ranking is given it."""
    seen, find = [], recall.find
    monkeypatch.setattr(recall, "find", lambda snapshot, query: seen.append(query.shortlist) or find(snapshot, query))
    return seen


def test_recall_compares_the_users_own_nearest(app, settle, shortlists, monkeypatch):
    monkeypatch.setattr(meaning, "_SAMPLE", 4)
    own = app.admin.add(*NOTES)
    app.admin.add("Which musical instrument?", *NOTES, user="ben")
    settle(app)
    answer = asked(app.admin)
    assert (answer["memories"][0]["text"], answer["degraded"]) == (NOTES[0], [])
    assert len(shortlists[0]) == 4
    assert shortlists[0] < ids(own)


def test_a_write_is_read_at_every_stage_of_its_way_to_milvus(app, settle, shortlists, monkeypatch):
    monkeypatch.setattr(meaning, "_SAMPLE", 4)
    app.admin.add(*NOTES[1:])
    settle(app)
    stale = Milvus.nearest(app.engine.part(Milvus), only_user(app).epoch, np.ones(384, np.float32), 4)
    (new,) = app.admin.add(NOTES[0])
    with monkeypatch.context() as lagging:
        lagging.setattr(Milvus, "nearest", lambda *_: stale)
        for _ in "unsent", "sent, but perhaps not shown":
            assert asked(app.admin)["memories"][0]["id"] == new["id"]
            assert new["id"] in shortlists[-1]
            settle(app, rounds=1)
    assert asked(app.admin)["memories"][0]["id"] == new["id"]
    assert len(shortlists[-1]) == 4


@pytest.mark.parametrize("narrowing", [{"filters": {"kind": ["note"]}}, {"as_of": "2100-01-01T00:00:00Z"}])
def test_a_narrowed_search_is_exact(app, settle, shortlists, narrowing):
    app.admin.add(*NOTES)
    settle(app)
    assert asked(app.admin, **narrowing)["memories"][0]["text"] == NOTES[0]
    asked(app.admin.with_key(scopes=["read"], domains=["general"]))
    assert shortlists == [None, None]


def test_milvus_is_never_asked_under_a_snapshots_lock(app, settle, monkeypatch):
    app.admin.add(*NOTES)
    settle(app)
    with app.engine.users.read(only_user(app)) as snapshot:
        lock, free = snapshot.lock, []
    connected = Milvus._connected

    def try_lock():
        free.append(lock.acquire(blocking=False))
        if free[-1]:
            lock.release()

    def watched(self):
        (other := threading.Thread(target=try_lock)).start()
        other.join()
        return connected(self)

    monkeypatch.setattr(Milvus, "_connected", watched)
    asked(app.admin)
    app.admin.add("I bought a kayak.")
    settle(app)
    assert len(free) > 2
    assert all(free)


def test_without_milvus_recall_is_exact_and_says_so(new_app, tmp_path, monkeypatch):
    monkeypatch.setattr(milvus, "_CONNECT_TIMEOUT_S", 0.1)
    app = new_app(milvus_uri=f"unix:{tmp_path / 'nobody'}", milvus_min_memories=0)
    app.admin.add(*NOTES)
    for _ in range(3):
        answer = asked(app.admin)
        assert (answer["memories"][0]["text"], answer["degraded"]) == (NOTES[0], ["milvus"])
    assert app.engine.part(Milvus).breaker.is_open
    assert app.admin.context(query="music")["degraded"] == ["milvus"]
    assert not erase_vectors(app.engine, only_user(app).epoch)


def test_a_shortlist_of_what_is_gone_gives_way_to_the_exact_scan(app, settle, shortlists):
    added = app.admin.add(*NOTES)
    settle(app)
    asked(app.admin)
    for gone in shortlists[0]:
        app.admin.call("DELETE", f"/v1/memories/{gone}")
    assert ids(asked(app.admin)["memories"]) < ids(added) - shortlists[0]
    assert shortlists[1] is None
