from concurrent.futures import ThreadPoolExecutor

import pytest

from models.cache import built_once, entry_for


def test_many_callers_build_once(tmp_path):
    builds = []

    def build(draft):
        builds.append(draft)
        draft.write_text("whole")

    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda _: built_once(tmp_path / "model", build).read_text(), range(8)))
    assert texts == ["whole"] * 8
    assert len(builds) == 1


def test_a_failed_build_leaves_nothing_and_the_next_one_works(tmp_path):
    def fail(draft):
        draft.write_text("half")
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        built_once(tmp_path / "model", fail)
    assert not (tmp_path / "model").exists()
    assert built_once(tmp_path / "model", lambda draft: draft.write_text("whole")).read_text() == "whole"


def test_a_folder_whose_files_changed_is_prepared_anew(tmp_path):
    (tmp_path / "weights").write_text("old")
    before = entry_for(tmp_path, "embedder", str(tmp_path))
    (tmp_path / "weights").write_text("retrained")
    assert entry_for(tmp_path, "embedder", str(tmp_path)) != before
