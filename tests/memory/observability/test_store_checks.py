import shutil
from contextlib import closing
from types import SimpleNamespace

import numpy as np

from cluster.checkup import examine
from cluster.settings import Settings
from memory.vectors.lite import sharing_lite
from memory.vectors.milvus import Milvus
from tests import servers


def findings(app, **settings):
    found = examine(Settings(**app.settings.model_dump() | settings))
    return {one.check for one in found}, {one.check: f"{one.found} {one.fix}" for one in found if one.fix}


def test_a_lost_index_is_flagged_with_a_fix_that_works(new_app, new_database):
    app = new_app(database_url=new_database())
    database = app.engine.database
    checks, faults = findings(app)
    assert faults == {} and checks >= {"database", "indexes", "sync lag", "disk"}
    assert ("pools" in checks) == (database.dialect != "sqlite")
    with database.transaction() as connection:
        connection.exec_driver_sql("DROP INDEX ix_records_task_due_at" + " ON records" * (database.dialect == "mysql"))
    fix = findings(app)[1]["indexes"].split("`")[1]
    with database.transaction() as connection:
        connection.exec_driver_sql(fix)
    assert findings(app)[1] == {}


def test_a_queue_that_is_behind_and_a_full_disk_are_flagged(app, monkeypatch):
    app.clock.advance(minutes=-20)
    app.tagger.down = True
    app.admin.say("I live in Porto.")
    app.run_job("audit chain")
    app.run_job("outbox")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**20))
    faults = findings(app)[1]
    assert "`finish` queue is 20 minutes behind" in faults["sync lag"] and "Free some space" in faults["disk"]


def test_a_redis_that_saves_to_disk_or_is_down_is_flagged(new_app):
    with servers.redis() as url:
        app = new_app(redis_url=url)
        assert findings(app)[1] == {}
        app.engine.volatile.client.config_set("save", "3600 1")
        assert "appendonly no" in findings(app)[1]["redis"]
    assert "did not answer" in findings(app)[1]["redis"]


def test_the_index_that_the_service_builds_in_milvus_passes(app, tmp_path_factory):
    lite = Settings(data_dir=app.settings.data_dir, milvus_uri=str(tmp_path_factory.mktemp("lite") / "vectors.db"))
    with sharing_lite(lite, tmp_path_factory.mktemp("s")) as shared:
        with closing(Milvus(SimpleNamespace(settings=shared, meter=app.engine.meter))) as milvus:
            milvus.put("a" * 32, [("b" * 32, 0)], np.ones((1, 8), np.float32))
        found = examine(shared)
    assert [(one.found, one.fix) for one in found if one.check == "milvus"][1:] == [
        ("mnemoray_8 has HNSW on IP.", None)
    ]
