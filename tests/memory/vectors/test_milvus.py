import sqlite3
from contextlib import closing

import numpy as np
import pytest
from sqlalchemy import select

from memory.errors import SetupError, UnavailableError
from memory.opening import reindex
from memory.recall.tables import matrix
from memory.settings import MemorySettings
from memory.stores.schema import outbox, users
from memory.vectors import feeding
from memory.vectors.erasing import erase_vectors
from memory.vectors.lite import lite_path
from memory.vectors.milvus import Milvus
from memory.vectors.schema import vector_feeds
from mnemoray.wire.inference import Encoding, Vectors
from tests.memory.vectors.steps import COLLECTION, NOTES, asked, held, held_ids, ids, only_user


def test_milvus_holds_only_hex_ids_and_vectors_turned_for_each_user(app, raw, settle):
    ana, ben = app.admin.add(*NOTES[:3]), app.admin.add(*NOTES[:3], user="ben")
    settle(app)
    rows = {row["statement"]: row for row in held(raw, "*")}
    assert set(rows) == ids(ana + ben)
    for row in rows.values():
        assert set(row) == {"id", "owner", "statement", "vector"}
        assert set(row["id"] + row["owner"] + row["statement"]) <= set("0123456789abcdef")
    plain = np.concatenate([matrix(each.vectors) for each in app.encoder.encode(NOTES[:3])]).astype(float)
    hers, his = (np.array([rows[memory["id"]]["vector"] for memory in each]) for each in (ana, ben))
    assert hers @ hers.T == pytest.approx(plain @ plain.T, abs=0.03)
    assert np.abs(hers @ plain.T).max() < 0.35
    assert np.abs(hers @ his.T).max() < 0.35


def test_the_index_is_hnsw_under_a_partition_key(app, raw, settle):
    app.admin.add(NOTES[0])
    settle(app)
    index = raw.describe_index(COLLECTION, "vector")
    assert (index["index_type"], int(index.get("params", index)["efConstruction"])) == ("HNSW", 500)
    assert [f["name"] for f in raw.describe_collection(COLLECTION)["fields"] if f.get("is_partition_key")] == ["owner"]


def test_a_user_enters_milvus_on_reaching_the_size(new_app, lite_uri, raw, settle):
    app = new_app(milvus_uri=lite_uri, milvus_min_memories=3)
    large, small = app.admin.add(*NOTES[:3], user="ben"), app.admin.add(*NOTES[:2])
    settle(app)
    assert held_ids(raw) == ids(large)
    small += app.admin.add(NOTES[2])
    settle(app)
    assert held_ids(raw) == ids(large + small)


def test_a_deleted_memory_is_not_returned_while_milvus_still_holds_it(app, raw, settle):
    cello, *rest = app.admin.add(*NOTES)
    settle(app)
    app.admin.call("DELETE", f"/v1/memories/{cello['id']}")
    assert cello["id"] in held_ids(raw)
    assert cello["id"] not in ids(asked(app.admin)["memories"])
    settle(app)
    assert held_ids(raw) == ids(rest)


def test_an_edit_replaces_every_chunk_without_the_outbox(app, raw, settle):
    (long,) = app.admin.add(" ".join(NOTES * 4))
    settle(app)
    assert len(held(raw)) > 1
    app.admin.call("PATCH", f"/v1/memories/{long['id']}", {"text": NOTES[0]})
    with app.engine.database.transaction() as connection:
        connection.execute(outbox.delete())
    settle(app)
    assert len(held(raw)) == 1


def test_a_feed_that_fails_goes_on_after_a_restart(new_app, new_database, lite_uri, raw, settle, monkeypatch):
    app = new_app(milvus_uri=lite_uri, milvus_min_memories=2, database_url=new_database())
    added = [memory for note in NOTES[:5] for memory in app.admin.add(note)]
    monkeypatch.setattr(feeding, "_PAGE", 2)
    put, calls = Milvus.put, iter([True, False])

    def failing(*arguments):
        if not next(calls, True):
            raise UnavailableError("Down.")
        put(*arguments)

    monkeypatch.setattr(Milvus, "put", failing)
    with pytest.raises(UnavailableError):
        settle(app)
    assert set() < held_ids(raw) < ids(added)
    settle(restarted := app.replica())
    restarted.engine.close()
    assert held_ids(raw) == ids(added)
    assert app.admin.call("GET", "/v1/vectors") == {"enabled": True, "min_memories": 2, "users": 1, "behind": 0}


def test_a_lost_index_is_named_and_rebuilt_from_sql(app, raw, settle):
    added = app.admin.add(*NOTES)
    settle(app)
    raw.drop_collection(COLLECTION)
    for _ in range(2):
        answer = asked(app.admin)
        assert (answer["memories"][0]["text"], answer["degraded"]) == (NOTES[0], ["milvus"])
    assert app.admin.with_key(scopes=["read", "write"]).post("/v1/vectors/rebuild").status_code == 403
    assert app.tenant().call("POST", "/v1/vectors/rebuild")["users"] == 0
    assert app.admin.call("POST", "/v1/vectors/rebuild")["behind"] == 1
    settle(app)
    assert held_ids(raw) == ids(added)
    assert asked(app.admin)["degraded"] == []


def test_an_emptied_milvus_is_filled_again_unasked(app, raw, settle):
    added = app.admin.add(*NOTES[:3])
    settle(app)
    for name in raw.list_collections():
        raw.drop_collection(name)
    settle(restarted := app.replica())
    restarted.engine.close()
    assert held_ids(raw) == ids(added)


def test_milvus_follows_a_database_that_was_put_back_by_its_own_tools(app, raw, settle):
    added = app.admin.add(*NOTES[:3])
    settle(app)
    with closing(sqlite3.connect(app.engine.database.url.database)) as live, closing(sqlite3.connect("")) as copy:
        live.backup(copy)
        app.admin.call("DELETE", f"/v1/memories/{added[0]['id']}")
        app.admin.add(NOTES[3])
        settle(app)
        assert app.engine.database.rows(select(vector_feeds.c.rebuilds)) == [(0,)]
        copy.backup(live)
    settle(restarted := app.replica())
    restarted.engine.close()
    assert held_ids(raw) == ids(added)


def test_a_large_user_who_writes_no_more_enters_milvus_when_searched(app, raw, settle):
    added = app.admin.add(*NOTES[:3])
    app.clock.advance(days=1)
    settle(app)
    assert raw.list_collections() == []
    assert asked(app.admin)["degraded"] == []
    settle(app)
    assert held_ids(raw) == ids(added)


def test_reindexing_moves_the_vectors_to_the_new_encoders_collection(app, raw, settle, encoder):
    class Narrower:
        def encode(self, texts, query=False):
            return [Encoding(Vectors(each.vectors.data[:64], 32), each.domains) for each in encoder.encode(texts)]

    app.admin.add(*NOTES)
    settle(app)
    list(reindex(app.settings, Narrower(), "a narrower encoder"))
    settle(app)
    assert held(raw) == []
    assert app.engine.part(Milvus).count(only_user(app).epoch) == len(NOTES)


def test_erasing_spares_the_neighbours_and_catches_a_late_feed(app, raw, settle):
    app.admin.add(*NOTES[:2])
    epoch = only_user(app).epoch
    spared = app.admin.add(*NOTES[:2], user="ben")
    settle(app)
    with app.engine.database.transaction() as connection:
        connection.execute(users.update().where(users.c.epoch == epoch).values(ended_at=app.clock()))
    assert erase_vectors(app.engine, epoch)
    assert held_ids(raw) == ids(spared)
    app.engine.part(Milvus).put(epoch, [("a" * 32, 0)], np.ones((1, 384), np.float32))
    settle(app)
    assert held_ids(raw) == ids(spared)
    assert app.engine.database.rows(select(vector_feeds).where(vector_feeds.c.epoch == epoch)) == []


def test_unset_there_is_nothing_to_erase_or_rebuild(shared_app, web):
    assert erase_vectors(shared_app.engine, "0" * 32)
    assert web.post("/v1/vectors/rebuild").status_code == 409


def test_only_hex_enters_a_filter(app):
    with pytest.raises(ValueError, match="hex"):
        app.engine.part(Milvus).remove('" or owner != "')


def test_a_uri_that_could_never_work_is_refused():
    with pytest.raises(SetupError, match=r"ends in \.db"):
        lite_path(MemorySettings(milvus_uri="localhost:19530"))
