import pytest
from cryptography.exceptions import InvalidTag
from sqlalchemy import select

from memory.freshness import folding
from memory.freshness.schema import recalls
from tests.memory.timeline import run

JAZZ = {"slot": "likes", "value": "jazz"}


def read_once(web, *users):
    for user in users:
        web.add(JAZZ, user=user)
        web.context(user)


def recalls_of(web, user):
    return [use["recalls"] for use in web.call("GET", "/v1/memory-health", user_id=user)["memories"]]


def recalls_of_likes(web):
    return next(use["recalls"] for use in web.call("GET", "/v1/slot-report")["slots"] if use["slot"] == "likes")


def folded(app):
    return sorted(row.folded for row in app.engine.database.rows(select(recalls)))


def test_users_folded_together_keep_their_own_counts_and_tenants(new_app, new_database, monkeypatch):
    monkeypatch.setattr(folding, "USERS_AT_ONCE", 3)
    monkeypatch.setattr(folding, "LONGEST_PAUSE_S", 0)
    app = new_app(database_url=new_database())
    other = app.tenant()
    read_once(app.admin, "ana", "bo", "cy")
    read_once(other, "ana", "bo")
    run(app, "renewal")
    app.admin.context("ana")
    run(app, "renewal", "renewal")
    assert folded(app) == [True] * 5
    assert [recalls_of(app.admin, "ana"), recalls_of(app.admin, "bo"), recalls_of(other, "ana")] == [[2], [1], [1]]
    assert [recalls_of_likes(app.admin), recalls_of_likes(other)] == [4, 2]


def test_a_damaged_row_spares_the_other_users(app):
    read_once(app.admin, "ana", "bo", "cy")
    run(app)
    with app.engine.database.transaction() as connection:
        first = connection.scalar(select(recalls.c.id).order_by(recalls.c.owner))
        connection.execute(recalls.update().filter_by(id=first).values(sealed=bytes(64)))
    with pytest.raises(InvalidTag):
        run(app, "renewal")
    assert folded(app) == [False, True, True] and recalls_of_likes(app.admin) == 2


def test_what_another_keeper_folded_meanwhile_counts_once(new_app, new_database, monkeypatch):
    app, renew = new_app(database_url=new_database()), folding.renew

    def overtaken(*given):
        monkeypatch.setattr(folding, "renew", renew)
        run(app, "renewal")
        renew(*given)

    read_once(app.admin, "ana", "bo")
    monkeypatch.setattr(folding, "renew", overtaken)
    run(app, "renewal")
    assert folded(app) == [True, True] and recalls_of(app.admin, "ana") == [1] and recalls_of_likes(app.admin) == 2
