import pytest

from memory.vectors import shortlist
from memory.vectors.feeding import LAG

pymilvus = pytest.importorskip("pymilvus")


@pytest.fixture
def lite_uri(tmp_path_factory):
    """Milvus Lite, shared as `mnemoray up` shares it."""
    from memory.settings import MemorySettings
    from memory.vectors.lite import sharing_lite

    folder = tmp_path_factory.mktemp("lite")
    with sharing_lite(MemorySettings(milvus_uri=str(folder / "milvus.db")), folder) as settings:
        yield settings.milvus_uri.get_secret_value()


@pytest.fixture
def app(new_app, lite_uri, monkeypatch):
    """Every user is in Milvus, which is asked for so few that a small user's shortlist leaves most out."""
    monkeypatch.setattr(shortlist, "NEAREST", 4)
    monkeypatch.setattr(shortlist, "_NEAREST_PER_HIT", 1)
    monkeypatch.setattr(shortlist, "SEARCH_TIMEOUT_S", 60)
    return new_app(milvus_uri=lite_uri, milvus_min_memories=0)


@pytest.fixture
def raw(lite_uri):
    client = pymilvus.MilvusClient(lite_uri)
    yield client
    client.close()


@pytest.fixture
def settle():
    """Runs the Keeper until Milvus surely shows all that was written."""

    def run(app, rounds=2):
        for _ in range(rounds):
            app.clock.offset += LAG
            app.run_job("milvus")

    return run
