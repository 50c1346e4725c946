import shutil
import sqlite3
from contextlib import closing

import pytest

from cluster.cli import backups
from memory.errors import InvalidError, SetupError
from memory.stores.schema import users
from tests.memory.erasure.steps import count, epoch_of, erase, rows_of, texts, verify

MASTER_KEY = "a master key for tests"


@pytest.fixture
def settings(monkeypatch):
    """What the commands read from the environment."""

    def use(**values):
        for name in ("database_url", "keys_url", "redis_url", "master_key"):
            monkeypatch.setenv(f"MNEMORAY_{name.upper()}", values.get(name, ""))
        return values

    use()
    return use


def test_a_restore_undoes_later_changes_on_every_replica_but_no_erasure(new_app, new_database, redis_url, tmp_path):
    stores = {"database_url": new_database(), "redis_url": redis_url}
    app, other = new_app(**stores, backup_dir=tmp_path / "shelf"), new_app(**stores)
    _, deleted = app.admin.add({"slot": "residence", "value": "Porto"}, "Keeps bees.")
    app.admin.add("Plays the cello.", user="erased")
    confined, before = app.admin.with_key(user_id="erased"), app.admin.memories(status="all")
    app.run_job("audit chain")
    backup = app.admin.call("POST", "/v1/backups")
    app.admin.add({"slot": "residence", "value": "Bergen"})
    app.admin.call("DELETE", f"/v1/memories/{deleted['id']}")
    app.admin.add("Came later.", user="newer")
    erase(app, "erased")
    assert "Bergen" in other.admin.context()["prompt"] and texts(other.admin, "newer")

    assert app.admin.call("POST", f"/v1/backups/{backup['id']}/restore") == {"users": 1, "emptied": 1, "erased": 1}
    prompt = other.admin.context()["prompt"]
    assert other.admin.memories(status="all") == before and "Porto" in prompt and "Bergen" not in prompt
    assert other.admin.recall("beekeeping")[0]["text"] == "Keeps bees."
    assert texts(other.admin, "erased") == texts(other.admin, "newer") == []
    assert confined.get("/v1/memories", params={"user_id": "erased"}).status_code == 401
    app.run_job("audit chain")
    assert verify(app.admin)["faults"] == []


def test_a_lost_installation_comes_back_on_any_database(new_app, new_database, settings, tmp_path):
    app = new_app(**settings(master_key=MASTER_KEY))
    app.admin.add("Keeps bees.")
    app.admin.add("Plays the cello.", user="erased")
    checkpoint = app.admin.call("POST", "/v1/audit/checkpoints")
    backups.backup(tmp_path / "monday", data_dir=app.settings.data_dir)
    erase(app, "erased")
    backups.backup(tmp_path / "tuesday", data_dir=app.settings.data_dir)
    assert b"bees" not in (tmp_path / "monday/data.backup").read_bytes()

    stores = settings(master_key=MASTER_KEY, database_url=new_database(), keys_url=new_database())
    for _ in range(2):
        backups.restore(tmp_path / "monday", keys=tmp_path / "tuesday/keys.backup", yes=True, data_dir=tmp_path / "new")
    risen = new_app(**stores, data_dir=tmp_path / "new")
    risen.admin.add("Prefers aisle seats.")
    risen.run_job("audit chain")
    assert texts(risen.admin) == ["Keeps bees.", "Prefers aisle seats."] and texts(risen.admin, "erased") == []
    assert verify(risen.admin, checkpoint)["faults"] == []


def test_data_put_back_by_other_means_is_unreadable_and_is_erased_again(app, new_app, tmp_path):
    app.admin.add("Keeps bees.")
    epoch, live, copy = epoch_of(app), app.engine.database.url.database, tmp_path / "copy.db"

    def overwrite(source, target):
        with closing(sqlite3.connect(source)) as reading, closing(sqlite3.connect(target)) as writing:
            reading.backup(writing)

    overwrite(live, copy)
    erase(app)
    overwrite(copy, live)
    restarted = new_app()
    assert rows_of(restarted, epoch) and texts(restarted.admin) == []
    restarted.run_job("erasure replay")
    restarted.run_job("erasure")
    assert rows_of(restarted, epoch) == {} and count(restarted, users) == 0


@pytest.mark.parametrize("master_key", ["", "not the right master key"])
def test_a_wrong_or_missing_master_key_is_refused(new_app, settings, tmp_path, master_key):
    app = new_app(**settings(master_key=MASTER_KEY))
    app.admin.add("Keeps bees.")
    backups.backup(tmp_path / "saved", data_dir=app.settings.data_dir)
    settings(master_key=master_key)
    with pytest.raises(SetupError, match="master key"):
        backups.restore(tmp_path / "saved", yes=True, data_dir=tmp_path / "new")
    with pytest.raises(SetupError, match="master key"):
        new_app(master_key=master_key or None)
    assert texts(new_app(master_key=MASTER_KEY).admin) == ["Keeps bees."]


def test_a_backup_that_does_not_fit_changes_nothing(app, new_app, settings, tmp_path):
    app.admin.add("Keeps bees.")
    backups.backup(tmp_path / "foreign", data_dir=new_app(data_dir=tmp_path / "other").settings.data_dir)
    backups.backup(tmp_path / "cut", data_dir=app.settings.data_dir)
    shutil.copytree(tmp_path / "cut", tmp_path / "mixed")
    shutil.copy(tmp_path / "foreign/keys.backup", tmp_path / "mixed")
    (tmp_path / "cut/data.backup").write_bytes((tmp_path / "cut/data.backup").read_bytes()[:20_000])
    refusals = {"foreign": "another installation", "mixed": "different", "cut": "damaged", "absent": "Cannot read"}
    for folder, reason in refusals.items():
        with pytest.raises(InvalidError, match=reason):
            backups.restore(tmp_path / folder, yes=True, data_dir=app.settings.data_dir)
    with pytest.raises(InvalidError, match="already"):
        backups.backup(tmp_path / "cut", data_dir=app.settings.data_dir)
    assert texts(app.admin) == ["Keeps bees."]


def test_only_the_operator_backs_up(web):
    assert web.post("/v1/backups").status_code == web.post("/v1/backups/any/restore").status_code == 403
