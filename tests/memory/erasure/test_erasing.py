import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count as counter

import pytest
from sqlalchemy import Engine, event, select

from memory.access.caller import keeper
from memory.erasure import purging
from memory.erasure.erasing import begin_erasure
from memory.erasure.schema import erasures
from memory.stores.keyring import user_keys
from memory.stores.schema import records
from tests.memory.erasure.steps import count, epoch_of, erase, rows_of, texts
from tests.servers import free_port, wait_until

EVENT = {"intent": "check_balance", "timestamp": "2026-03-02T09:00:00Z"}


def fill(app, user="ana"):
    app.admin.say("I live in Porto.", user=user, session_id=f"session of {user}")
    app.admin.add("Prefers aisle seats.", "Plays the cello.", user=user)
    app.admin.call("POST", "/v1/events", {"user_id": user, "events": [EVENT]})
    app.admin.context(user)
    return epoch_of(app, user)


def write(web, text="Too late."):
    return web.post("/v1/memories", json={"user_id": "ana", "memories": [{"text": text}]})


def test_nothing_is_read_or_written_on_any_replica_from_the_answer_on(app, new_app):
    epoch, other = fill(app), new_app()
    memory_id = other.admin.memories()[0]["id"]
    begun = app.admin.call("POST", "/v1/erasures", {"user_id": "ana"})
    assert begun["phase"] == "pending" and app.engine.keyring.find(epoch) is None
    assert other.admin.memories() == other.admin.recall("Porto") == other.admin.context()["memories"] == []
    assert other.admin.get(f"/v1/memories/{memory_id}").status_code == 404
    assert write(other.admin).json()["code"] == "erasure_in_progress"
    assert other.admin.call("POST", "/v1/erasures", {"user_id": "ana"})["id"] == begun["id"]
    app.run_job("erasure")
    assert write(other.admin, "A fresh start.").is_success
    assert texts(app.admin) == ["A fresh start."]


def test_every_row_goes_and_a_neighbour_keeps_all_of_theirs(new_app, new_database, redis_url, monkeypatch):
    monkeypatch.setattr(purging, "BATCH", 2)
    app = new_app(database_url=new_database(), keys_url=new_database(), redis_url=redis_url)
    ana, neighbour = fill(app), fill(app, "Ana")
    before, theirs, said = rows_of(app, ana), rows_of(app, neighbour), texts(app.admin, "Ana")
    assert app.engine.volatile.client.keys(f"*{ana}*")
    done = erase(app)
    assert done["phase"] == "completed" and done["deleted"] == before | {"users": 1}
    assert rows_of(app, ana) == {} and not app.engine.volatile.client.keys(f"*{ana}*")
    assert (rows_of(app, neighbour), texts(app.admin, "Ana")) == (theirs, said)


def test_no_file_keeps_the_key_the_rows_or_the_id(app):
    user = "marker-7f3a@example.com"
    epoch = fill(app, user)
    confined = app.admin.with_key(name=f"phone of {user}", user_id=user)
    wrapped = app.engine.keyring.database.row(select(user_keys.c.wrapped).filter_by(epoch=epoch))[0]
    markers = [wrapped, user.encode(), app.engine.database.row(select(records.c.sealed).filter_by(id=epoch))[0]]

    def on_disk():
        contents = [path.read_bytes() for path in app.settings.data_dir.rglob("*.db*") if "shm" not in path.name]
        return [any(marker in content for content in contents) for marker in markers]

    assert on_disk() == [True, True, True]
    assert erase(app, user)["phase"] == "completed"
    assert on_disk() == [False, False, False]
    wait_until(lambda: confined.get("/v1/memories", params={"user_id": user}).status_code == 401, 30)


def test_another_process_drops_its_copies_without_being_asked(app, new_app):
    other = new_app()
    epoch = fill(other)
    assert epoch in other.engine.users._snapshots and any(key[0] == epoch for key in other.engine.volatile._items)
    erase(app)
    wait_until(lambda: not any(key[0] == epoch for key in list(other.engine.volatile._items)), 30)
    assert epoch not in other.engine.users._snapshots and epoch not in other.engine.users._sealers


def test_writes_that_race_an_erasure_leave_nothing(new_app, new_database):
    app = new_app(database_url=new_database())
    epoch, written = fill(app), threading.Semaphore(0)

    def write_until_refused(writer):
        turns = counter()
        while (response := write(app.admin, f"Note {next(turns)} of writer {writer}.")).is_success:
            written.release()
        return response.status_code

    with ThreadPoolExecutor(3) as pool:
        refusals = pool.map(write_until_refused, range(3))
        assert all(written.acquire(timeout=60) for _ in range(4))
        app.admin.call("POST", "/v1/erasures", {"user_id": "ana"})
    app.run_job("erasure")
    assert set(refusals) == {409} and rows_of(app, epoch) == {} and app.admin.memories() == []


class Killed(BaseException):
    pass


def test_it_resumes_after_a_kill_before_any_write(app):
    for fatal in counter():
        app.admin.add("Plays the cello.")
        epoch, writes = epoch_of(app), counter()

        def kill(_connection, _cursor, sql, *_, fatal=fatal, writes=writes):
            if sql.startswith(("INSERT", "UPDATE", "DELETE")) and next(writes) == fatal:
                raise Killed

        event.listen(Engine, "before_cursor_execute", kill)
        try:
            begin_erasure(app.engine, keeper("default"), "ana")
            app.run_job("erasure")
            break
        except Killed:
            pass
        finally:
            event.remove(Engine, "before_cursor_execute", kill)
        if not count(app, erasures, epoch=epoch):
            assert texts(app.admin) == ["Plays the cello."]
            continue
        app.run_job("erasure")
        assert count(app, erasures, epoch=epoch, phase="completed") == 1
        assert rows_of(app, epoch) == {} and app.engine.keyring.find(epoch) is None
    assert fatal > 10


def test_it_is_not_completed_while_a_store_cannot_be_checked(app, new_app):
    fill(app)
    waiting = erase(new_app(redis_url=f"redis://127.0.0.1:{free_port()}"))
    assert waiting["phase"] == "in_progress" and "Redis" in waiting["waiting_for"]
    assert app.admin.get(f"/v1/erasures/{waiting['id']}/receipt").status_code == 409
    app.clock.advance(seconds=6)
    app.run_job("erasure")
    done = app.admin.call("GET", f"/v1/erasures/{waiting['id']}")
    assert (done["phase"], done["waiting_for"]) == ("completed", None)


def test_a_late_retry_does_not_erase_the_ids_next_user(app):
    def ask():
        return app.admin.post("/v1/erasures", json={"user_id": "ana"}, headers={"Idempotency-Key": "once"}).json()

    write(app.admin)
    first = ask()
    app.run_job("erasure")
    write(app.admin, "A fresh start.")
    assert ask()["id"] == first["id"] and texts(app.admin) == ["A fresh start."]


@pytest.mark.parametrize(
    ("key", "status"), [({"scopes": ["read"]}, 403), ({"domains": ["health"]}, 403), ({"user_id": "bob"}, 404)]
)
def test_a_narrower_key_cannot_erase(web, key, status):
    write(web, "Still here.")
    assert web.with_key(**key).post("/v1/erasures", json={"user_id": "ana"}).status_code == status
    assert texts(web) == ["Still here."]


def test_erasures_are_listed_only_to_those_whom_they_concern(web, shared_app):
    ids = [web.call("POST", "/v1/erasures", {"user_id": user})["id"] for user in ("a", "b", "c")]
    page = web.call("GET", "/v1/erasures", limit=2)
    rest = web.call("GET", "/v1/erasures", cursor=page["next_cursor"])
    assert [erasure["id"] for erasure in page["erasures"] + rest["erasures"]] == ids[::-1]
    assert [erasure["id"] for erasure in web.call("GET", "/v1/erasures", user_id="b")["erasures"]] == [ids[1]]
    for outsider in (shared_app.tenant(), web.with_key(user_id="d")):
        assert outsider.get(f"/v1/erasures/{ids[0]}").status_code == 404
        assert outsider.call("GET", "/v1/erasures")["erasures"] == []
