from memory.access.caller import keeper
from memory.stores.users import Users


def test_the_cache_keeps_frequent_users_until_others_take_their_place(app):
    engine = app.engine
    users = Users(engine.database, engine.keyring, app.clock, cache_bytes=70_000)  # Room for three.

    def snapshot(name, times=1):
        for _ in range(times):
            with users.read(users.ensure(keeper("default"), name)) as held:
                pass
        return held

    old = [snapshot(name, 50) for name in "ab"]
    for passer_by in "cdef":
        snapshot(passer_by)
    assert [snapshot(name) for name in "ab"] == old

    app.clock.advance(hours=2)
    new = [snapshot(name, 5) for name in "xy"]
    snapshot("z")
    assert [snapshot(name) for name in "xy"] == new
