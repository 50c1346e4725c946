import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from memory.backup.files import open_backup, write_backup
from memory.errors import ConflictError, SetupError
from memory.keys import master, rotation
from memory.settings import MemorySettings
from memory.stores.opening import prepare_stores
from tests.servers import require

OLD, NEW = "the old master key", "the new master key"


def opens(app, **settings):
    """Whether a replica that started now, with these settings, would get the same root key."""
    try:
        database, keyring = prepare_stores(app.settings.model_copy(update=dict(_given(settings))))
    except SetupError:
        return False
    database.close()
    keyring.database.close()
    return keyring.root.digest("x") == app.engine.keyring.root.digest("x")


def _given(settings):
    return ((name, value) for name, value in MemorySettings(**settings) if name in settings)


def test_rotating_while_serving_loses_nothing_and_voids_the_old_key(app):
    file = app.settings.data_dir / "keys" / "master.key"
    old = file.read_text()
    with ThreadPoolExecutor(4) as pool:
        writes = [pool.submit(app.admin.add, f"Locker {n} is mine", user=f"u{n}") for n in range(8)]
        rotations = [pool.submit(app.admin.call, "POST", "/v1/master-key/rotate") for _ in range(3)]
    assert all(future.result() for future in writes + rotations)
    assert opens(app) and opens(app, master_key=file.read_text()) and not opens(app, master_key=old)
    restarted = app.replica().admin
    assert [len(restarted.memories(f"u{n}")) for n in range(8)] == [1] * 8


@pytest.mark.parametrize("files_written", [1, 2])
def test_a_rotation_that_dies_midway_leaves_a_store_that_opens(app, monkeypatch, files_written):
    written = []

    def write_then_die(path, text, write=master.write_private):
        written.append(write(path, text))
        if len(written) == files_written:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(master, "write_private", write_then_die)
        rotation.rotate(app.engine.keyring, app.clock())
    assert opens(app)
    app.admin.call("POST", "/v1/master-key/rotate")
    assert opens(app, master_key=(app.settings.data_dir / "keys" / "master.key").read_text())


def test_a_backup_from_before_a_rotation_opens_with_the_retired_key(app, tmp_path):
    files = tmp_path / "data.backup", tmp_path / "keys.backup"
    write_backup(app.engine, *files)
    app.admin.call("POST", "/v1/master-key/rotate")
    shutil.copytree(app.settings.data_dir / "keys", tmp_path / "new" / "keys", ignore=shutil.ignore_patterns("*.db*"))
    with open_backup(*files) as saved:
        _, keyring = prepare_stores(MemorySettings(data_dir=tmp_path / "new"), root_from=saved.keys)
    assert keyring.root.digest("x") == app.engine.keyring.root.digest("x")


def test_an_operators_old_key_works_until_the_service_has_the_new_one(new_app, new_database):
    stores = {"keys_url": new_database()}
    app = new_app(master_key=OLD, **stores)
    assert app.admin.post("/v1/master-key/rotate").status_code == 409
    for bad, error in ((OLD, ConflictError), ("short", SetupError)):
        with pytest.raises(error):
            rotation.add(app.engine.keyring, bad, app.clock())
    assert rotation.add(app.engine.keyring, NEW, app.clock()).older_keys == 1
    assert app.admin.post("/v1/master-key/retire").status_code == 409
    assert opens(app, master_key=OLD) and opens(app, master_key=NEW)
    assert new_app(master_key=NEW, **stores).admin.call("POST", "/v1/master-key/retire")["older_keys"] == 0
    assert opens(app, master_key=NEW) and not opens(app, master_key=OLD)


def test_a_key_file_is_never_invented_and_is_changed_without_a_restart(new_app, tmp_path):
    file = tmp_path / "secret"
    with pytest.raises(SetupError, match="missing"):
        new_app(master_key_file=file)
    file.write_text(f"{OLD}\n")
    app = new_app(master_key_file=file)
    rotation.add(app.engine.keyring, NEW, app.clock())
    file.write_text(NEW)
    assert app.admin.call("POST", "/v1/master-key/retire")["source"] == "file"
    assert opens(app) and not opens(app, master_key=OLD)


def test_a_key_is_overdue_after_90_days_and_only_the_operator_may_touch_it(app):
    tenant = app.tenant()
    calls = tenant.get("/v1/master-key"), tenant.post("/v1/master-key/rotate"), tenant.post("/v1/master-key/retire")
    assert [response.status_code for response in calls] == [403] * 3
    app.clock.advance(days=89)
    assert not app.admin.call("GET", "/v1/master-key")["overdue"]
    app.clock.advance(days=2)
    assert app.admin.call("GET", "/v1/master-key")["overdue"]
    assert not app.admin.call("POST", "/v1/master-key/rotate")["overdue"]


@pytest.fixture(scope="module")
def token(tmp_path_factory):
    pytest.importorskip("pkcs11")
    tool, folder = require("softhsm2-util"), tmp_path_factory.mktemp("softhsm")
    (folder / "conf").write_text(f"directories.tokendir = {folder}\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOFTHSM2_CONF", str(folder / "conf"))
        for label in ("mnemoray", "empty"):
            options = ["--init-token", "--free", "--label", label, "--pin", "4321", "--so-pin", "8765"]
            subprocess.run([tool, *options], check=True, capture_output=True)
        yield {"pkcs11_module": Path(tool).parents[1] / "lib/softhsm/libsofthsm2.so", "pkcs11_pin": "4321"}


def test_a_token_makes_keeps_and_rotates_the_key(new_app, token):
    app = new_app(**token)
    app.admin.add("The boiler was serviced in May")
    assert app.admin.call("POST", "/v1/master-key/rotate")["in_token"]
    assert len(app.replica().admin.memories()) == 1
    assert not list(app.settings.data_dir.rglob("*.key"))
    for wrong in ({"pkcs11_pin": "0000"}, {"pkcs11_token": "empty"}, {"pkcs11_token": "x"}, {"pkcs11_module": None}):
        assert not opens(app, **wrong)


def test_a_store_moves_into_a_token_by_a_rotation(new_app, token):
    before = new_app()
    moved = new_app(**token)
    assert not moved.admin.call("GET", "/v1/master-key")["in_token"]
    moved.admin.call("POST", "/v1/master-key/rotate")
    assert opens(moved) and not opens(before)
