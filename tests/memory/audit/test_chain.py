from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, text

from memory.audit import chain
from memory.audit.schema import audit_archive, audit_checkpoints, audit_links
from memory.stores.schema import audit, records, users
from tests.memory.erasure.steps import check_signature, count, epoch_of, erase, execute, texts, verify
from tests.memory.events.receiver import deliver, receiver


def logged(app):
    """Three links. Returns the id of the memory in the middle one."""
    ids = []
    for user, said in (("ana", "Plays the cello."), ("bob", "Keeps bees."), ("ana", "Prefers aisle seats.")):
        ids.append(app.admin.add(said, user=user)[0]["id"])
        app.run_job("audit chain")
    return ids[1]


def faults(app, *checkpoints):
    result = verify(app.admin, *checkpoints)
    assert result["intact"] == (not result["faults"])
    return [(fault["kind"], fault["link"]) for fault in result["faults"]]


def archive(app):
    app.run_job("audit archive")
    app.clock.advance(days=91)
    assert app.run_job("audit archive")


def test_the_log_verifies_after_archiving_and_after_an_erasure(new_app, new_database):
    app = new_app(database_url=new_database())
    path = f"/v1/memories/{logged(app)}/history"
    entries, history = count(app, audit), app.admin.call("GET", path)
    checkpoint = app.admin.call("POST", "/v1/audit/checkpoints")
    archive(app)
    assert count(app, audit) == 0 and app.admin.call("GET", path) == history
    assert verify(app.admin)["entries"] == entries and faults(app, checkpoint) == []
    erase(app, "bob")
    result = verify(app.admin, checkpoint)
    assert result["intact"] and 0 < result["erased_entries"] == entries - result["entries"]


@pytest.mark.parametrize(
    ("tamper", "fault"),
    [
        (lambda id: audit.update().filter_by(record_id=id).values(action="reviewed"), ("altered", 2)),
        (lambda id: audit.delete().filter_by(record_id=id), ("removed", 2)),
        (lambda id: audit_links.update().filter_by(number=2).values(entries=9), ("altered", 2)),
        (lambda id: audit_links.delete().filter_by(number=2), ("removed", 2)),
        (lambda id: audit_links.delete().filter_by(number=3), ("removed", None)),
        (lambda id: records.update().filter_by(id=id).values(revision=1), ("missing", 2)),
        (lambda id: users.delete().where(users.c.revision == 2), ("removed", 2)),
        (
            lambda id: audit.insert().from_select(audit.c[1:], select(*audit.c[1:]).filter_by(record_id=id)),
            ("inserted", 2),
        ),
    ],
)
def test_tampering_is_found_and_placed(app, tamper, fault):
    execute(app, tamper(logged(app)))
    assert faults(app)[0] == fault


def test_an_entry_removed_before_it_was_chained_is_missed(app):
    (memory,) = app.admin.add("Keeps bees.")
    execute(app, audit.delete().filter_by(record_id=memory["id"]))
    assert faults(app) == [("missing", None)]
    app.run_job("audit chain")
    assert faults(app) == [("missing", 1)]


def test_tampering_with_the_archive_is_found(app):
    logged(app)
    archive(app)
    execute(app, audit_archive.update().filter_by(owner=epoch_of(app, "bob")).values(sealed=b"x" * 40))
    assert faults(app) == [("removed", 2)]


def test_a_checkpoint_kept_outside_exposes_a_log_that_was_wiped_whole(app):
    with receiver(app.admin, types=["audit.checkpoint"]) as ledger:
        logged(app)
        for _ in range(3):
            app.run_job("audit checkpoints")
            app.clock.advance(minutes=11)
        deliver(app)
    (checkpoint,) = [event["data"] for event in ledger.events]
    check_signature(app.admin, checkpoint)
    for table in (audit, audit_links, audit_checkpoints, records, users):
        execute(app, table.delete())
    assert faults(app) == [] and faults(app, checkpoint) == [("removed", 3)]
    checkpoint["statement"]["link"] = 0
    assert app.admin.post("/v1/audit/verify", json={"checkpoints": [checkpoint]}).status_code == 422


def test_two_keepers_chain_every_entry_once_while_users_write(new_app, new_database, monkeypatch):
    monkeypatch.setattr(chain, "_ENTRIES_PER_LINK", 2)
    app = new_app(database_url=new_database())
    with ThreadPoolExecutor(4) as pool:
        work = [pool.submit(app.admin.add, f"Note {n}.", user=f"user {n % 3}") for n in range(12)]
        while not all(write.done() for write in work):
            with ThreadPoolExecutor(2) as keepers:
                list(keepers.map(app.run_job, ["audit chain"] * 2))
            assert faults(app) == []
    app.run_job("audit chain")
    assert faults(app) == [] and verify(app.admin)["entries"] == count(app, audit) >= 15


def test_a_change_whose_entry_cannot_be_written_is_not_made(app):
    app.admin.add("Keeps bees.")
    execute(app, text("CREATE TRIGGER refuse BEFORE INSERT ON audit BEGIN SELECT RAISE(ABORT, 'full'); END"))
    assert app.admin.post("/v1/memories", json={"user_id": "ana", "memories": [{"text": "Lost."}]}).is_server_error
    assert texts(app.admin) == ["Keeps bees."] and count(app, records) == 2


def test_only_an_admin_verifies(web):
    assert web.with_key().post("/v1/audit/verify", json={}).status_code == 403
