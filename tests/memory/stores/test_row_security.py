"""On PostgreSQL, as a role that owns the tables and is no superuser."""

import pytest
from fastapi import Request
from sqlalchemy import NullPool, create_engine, func, select
from sqlalchemy.exc import ProgrammingError

from deployments.routing import in_thread
from memory.erasure.coverage import all_tables
from memory.stores.row_security import role_is_exempt, unguarded_tables
from memory.stores.schema import receipts, records, users
from memory.stores.walls import within
from memory.upkeep.due import due
from tests.app import App

UNFILTERED = select(records.c.owner).union(select(receipts.c.owner))
"""One table has a tenant column, and the other has only an owner."""


@pytest.fixture(scope="module")
def app(new_postgres, encoder, tagger, tmp_path_factory):
    app = App(encoder, tagger, data_dir=tmp_path_factory.mktemp("walls"), database_url=new_postgres())
    app.other = app.tenant()
    for web, user in ((app.admin, "ana"), (app.admin, "bob"), (app.other, "ana")):
        web.say("My boat is moored at pier nine.", user=user, session_id=user)
    rows = app.engine.database.rows(select(users).order_by(users.c.active_at))
    app.ana, app.bob, app.stranger = (app.engine.users.at_epoch(row.epoch) for row in rows)
    yield app
    app.engine.close()


def owners(rows):
    return {row.owner for row in rows}


def test_every_table_of_a_tenant_or_a_user_has_its_policy_and_a_new_one_is_noticed(app):
    with app.engine.database.frozen() as connection:
        assert not role_is_exempt(connection)
        assert unguarded_tables(connection) == {}
        connection.exec_driver_sql("CREATE TABLE forgotten (owner text)")  # never committed
        assert unguarded_tables(connection) == {"forgotten": {"owner"}}


def test_a_route_that_forgot_its_filter_gets_only_its_own_tenants_rows(app):
    @app.admin.app.get("/v1/careless")
    async def careless(_: Request):
        in_pool = await in_thread(lambda: app.engine.pool.submit(app.engine.database.rows, UNFILTERED).result())
        return sorted(owners(in_pool))

    for _ in range(2):  # The second round takes connections that the other tenant has used.
        assert app.admin.call("GET", "/v1/careless") == sorted([app.ana.epoch, app.bob.epoch])
        assert app.other.call("GET", "/v1/careless") == [app.stranger.epoch]


def test_work_on_one_user_neither_reads_nor_changes_another(app):
    engine = app.engine
    with engine.users.read(app.ana):
        assert owners(engine.database.rows(UNFILTERED)) == {app.ana.epoch}
        with engine.database.frozen() as connection:
            assert owners(connection.execute(UNFILTERED)) == {app.ana.epoch}
            assert connection.execute(records.delete().filter_by(owner=app.bob.epoch)).rowcount == 0
        with pytest.raises(ProgrammingError, match="row-level security"), engine.database.transaction() as connection:
            connection.execute(receipts.insert().values(owner=app.bob.epoch, digest="x", sealed=b""))
    with within(app.ana.tenant, app.stranger.epoch):
        assert engine.database.rows(UNFILTERED) == []


def test_a_session_that_names_nobody_sees_nothing(app):
    with create_engine(app.engine.database.url, poolclass=NullPool).connect() as connection:
        walled = [table for table in all_tables() if {"tenant", "owner"} & set(table.c.keys())]
        assert {connection.scalar(select(func.count()).select_from(table)) for table in walled} == {0}


def test_the_keepers_queues_still_span_every_tenant(app):
    app.clock.advance(days=4000)
    assert {user.epoch for user, _ in due(app.engine, "expire")} == {app.ana.epoch, app.bob.epoch, app.stranger.epoch}
