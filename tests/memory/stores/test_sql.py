"""One suite over SQLite, PostgreSQL and MariaDB, with two replicas on each."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select

from memory.declared import declared
from memory.stores import rows
from memory.stores.keyring import key_metadata
from memory.stores.schema import audit, metadata, outbox
from tests.app import App


@pytest.fixture(scope="module")
def replicas(new_database, encoder, tagger, tmp_path_factory):
    urls = {"database_url": new_database(), "keys_url": new_database(), "master_key": "a master key for tests"}
    first = App(encoder, tagger, data_dir=tmp_path_factory.mktemp("sql"), **urls)
    second = first.replica()
    yield first, second
    first.engine.close()
    second.engine.close()


@pytest.fixture
def pair(replicas):
    """The same tenant's admin on each replica."""
    one = replicas[0].tenant()
    return one, type(one)(replicas[1].admin.app, headers=one.headers)


def count(app, table):
    return app.engine.database.row(select(func.count()).select_from(table))[0]


def test_the_migrations_build_the_declared_tables(replicas):
    declared("schema")
    engine = replicas[0].engine
    for database, tables, store in (
        (engine.database, metadata, "data"),
        (engine.keyring.database, key_metadata, "keys"),
    ):
        with database.transaction() as connection:
            context = MigrationContext.configure(connection, opts={"version_table": f"{store}_format"})
            assert compare_metadata(context, tables) == []


def test_a_write_an_edit_and_a_delete_reach_the_other_replica_at_once(pair):
    one, other = pair
    (note,) = one.add("The spare key is under the red pot 🪴")
    assert other.recall("spare key")[0]["text"] == note["text"]
    one.call("PATCH", f"/v1/memories/{note['id']}", {"text": "The spare key is with the neighbour"})
    assert "neighbour" in other.context()["prompt"]
    one.call("DELETE", f"/v1/memories/{note['id']}")
    assert other.recall("spare key") == other.memories() == other.context()["memories"] == []


def test_ids_that_a_collation_would_merge_are_different_users(pair):
    ids = ["bob", "Bob", "bób", "bob ", "b_b", "b%b", "b%", "a/b", "auth0|5f7c", "张三"]
    for number, user in enumerate(ids):
        pair[0].add(f"Locker number {number}", user=user)
    assert [[m["text"] for m in pair[1].memories(user)] for user in ids] == [[f"Locker number {n}"] for n in range(10)]


def test_two_tenants_with_the_same_user_id_see_nothing_of_each_other(replicas):
    ours, theirs = replicas[0].tenant(), replicas[0].tenant()
    (note,) = ours.say("My boat is moored at pier nine.", session_id="s")["memories"][:1]
    assert theirs.memories() == theirs.recall("boat") == []
    assert theirs.context(query="boat", session_id="s")["prompt"] == ""
    path = f"/v1/memories/{note['id']}"
    responses = (
        theirs.get(path),
        theirs.patch(path, json={"text": "x"}),
        theirs.delete(path),
        theirs.get(f"{path}/history"),
    )
    assert [response.status_code for response in responses] == [404] * 4


@pytest.mark.parametrize("how", ["key", "id", "history", "nothing"])
def test_fifty_concurrent_copies_of_a_request_are_stored_once(pair, how):
    message = {
        "role": "user",
        "content": "Our wedding rings are in the study safe.",
        "id": "m1" if how == "id" else None,
    }
    body = {"user_id": "ana", "messages": [message], "session_id": "s" if how in ("id", "history") else None}
    headers = {"Idempotency-Key": "once"} if how == "key" else {}
    with ThreadPoolExecutor(50) as pool:
        responses = list(pool.map(lambda n: pair[n % 2].post("/v1/remember", json=body, headers=headers), range(50)))
    assert {response.status_code for response in responses} == {200}
    assert len(pair[0].memories(status="all")) == 1


def test_concurrent_rivals_leave_one_active_value(pair):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: pair[n % 2].add({"slot": "residence", "value": f"Town {n}"}), range(16)))
    assert len(pair[0].values("residence")) == 1
    assert len(pair[1].values("residence", status="superseded")) == 15


def test_without_its_audit_entry_a_change_does_not_happen(replicas, pair, monkeypatch):
    pair[0].add({"slot": "residence", "value": "Leeds"})
    before = count(replicas[0], audit), count(replicas[0], outbox)
    with monkeypatch.context() as patch:
        patch.setattr(rows, "_INSERT_ENTRY", audit.insert().values(id=1))
        body = {"user_id": "ana", "memories": [{"slot": "residence", "value": "Porto"}]}
        assert pair[0].post("/v1/memories", json=body).status_code == 500
    assert pair[0].values("residence", status="all") == pair[1].values("residence") == ["Leeds"]
    assert (count(replicas[0], audit), count(replicas[0], outbox)) == before


def test_a_long_statement_is_stored_whole(pair):
    text = "这份合同的条款我逐条看过了。" * 1500 + "最后一条写着违约金是三万元。"
    pair[0].add(text)
    assert pair[1].recall("违约金")[0]["text"] == text
