import pytest

from memory.settings import MemorySettings
from memory.vectors.feeding import LAG
from memory.vectors.lite import sharing_lite
from memory.vectors.milvus import Milvus
from tests.memory.erasure.steps import epoch_of, erase


def test_an_erasure_empties_milvus_before_it_completes(new_app, tmp_path):
    pytest.importorskip("pymilvus")
    with sharing_lite(MemorySettings(milvus_uri=str(tmp_path / "milvus.db")), tmp_path) as shared:
        app = new_app(milvus_uri=shared.milvus_uri, milvus_min_memories=0)
        for user in ("ana", "bob"):
            app.admin.add("Keeps bees.", user=user)
        app.clock.offset += LAG
        app.run_job("milvus")
        epochs, milvus = [epoch_of(app, "ana"), epoch_of(app, "bob")], app.engine.part(Milvus)
        assert [milvus.count(epoch) for epoch in epochs] == [1, 1]
        assert "Milvus" in erase(app)["checked"]
        assert [milvus.count(epoch) for epoch in epochs] == [0, 1]
