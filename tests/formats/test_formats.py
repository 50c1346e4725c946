"""Each zip is a data folder that an earlier version wrote, with what it held. Never rewrite one: add another."""

import json
import shutil
from pathlib import Path

import pytest

from tests.app import App


def holds(found, recorded):
    """Later versions may add fields."""
    if isinstance(recorded, dict):
        return all(holds(found[name], value) for name, value in recorded.items())
    if isinstance(recorded, list):
        return len(found) == len(recorded) and all(map(holds, found, recorded))
    return found == recorded


@pytest.mark.parametrize("archive", sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def test_an_earlier_data_folder_opens_whole_and_takes_writes(archive, encoder, tagger, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    app = App(encoder, tagger, data_dir=tmp_path, master_key="the master key of the recorded folders")
    web = app.admin
    for path, recorded in json.loads((tmp_path / "answers.json").read_text("utf-8")).items():
        assert holds(web.get(path).json(), recorded), path
    for posts in tmp_path.glob("posts.json"):  # With a vault's parts, or with another key.
        for post in json.loads(posts.read_text("utf-8")):
            answer = web.post(post["path"], json=post["body"], headers={"Authorization": f"Bearer {post['key']}"})
            assert holds(answer.json(), post["answer"]), post["path"]
    assert "花生" in web.recall("What am I allergic to?")[0]["text"]
    assert web.say({"role": "user", "content": "I live in Leeds.", "id": "m1"}, session_id="s")["memories"] == []
    web.add({"slot": "residence", "value": "Ghent"})
    assert web.values("residence") == ["Ghent"]
    app.engine.close()
