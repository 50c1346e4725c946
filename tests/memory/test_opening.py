import shutil
import stat

import pytest

from memory.errors import SetupError
from memory.opening import prepare, reindex
from memory.settings import MemorySettings

MODEL = "the test's encoder"


def test_a_generated_key_is_shown_once_and_kept_for_its_owner_alone(tmp_path):
    settings = MemorySettings(data_dir=tmp_path)
    assert prepare(settings, MODEL) == (tmp_path / "api_key").read_text()
    assert prepare(settings, MODEL) is None
    assert {stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("api_key", "keys/master.key")} == {0o600}


def test_a_wrong_or_missing_key_is_a_refusal_and_never_an_empty_store(app, tmp_path):
    app.admin.add("The boiler was serviced in May")
    app.engine.close()
    with pytest.raises(SetupError, match="master key does not open"):
        prepare(MemorySettings(data_dir=app.settings.data_dir, master_key="some other master key"), MODEL)
    keys = app.settings.data_dir / "keys"
    shutil.copytree(keys, tmp_path / "saved")
    (keys / "master.key").unlink()
    with pytest.raises(SetupError, match="master key is missing"):
        prepare(app.settings, MODEL)
    shutil.rmtree(keys)
    with pytest.raises(SetupError, match="not the one that sealed"):
        prepare(app.settings, MODEL)
    shutil.rmtree(keys)
    shutil.copytree(tmp_path / "saved", keys)
    assert len(app.replica().admin.memories()) == 1


def test_a_changed_encoder_is_refused_until_a_reindex_has_finished(app, encoder):
    app.admin.add("I keep bees on the roof", "我的自行车是绿色的")
    with pytest.raises(SetupError, match="mnemoray reindex"):
        prepare(app.settings, "another")
    interrupted = reindex(app.settings, encoder, "another")
    next(interrupted)
    interrupted.close()
    for model in (MODEL, "another"):
        with pytest.raises(SetupError, match="unfinished"):
            prepare(app.settings, model)
    assert sum(reindex(app.settings, encoder, "another")) == 2
    prepare(app.settings, "another")
    assert "自行车" in app.admin.recall("What colour is my bicycle?")[0]["text"]
