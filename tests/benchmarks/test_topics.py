from benchmarks.topics import served_starts
from mnemoray.wire.inference import Turn
from tests.app import App
from training.topics.dialogues import Dialogue


def test_the_benchmark_reads_units_from_the_service(encoder, tagger, tmp_path):
    turns = [
        Turn("user", "Where can I get my bicycle fixed?"),
        Turn("assistant", "There is a repair shop on Elm Street."),
        Turn("user", "Thanks!"),
        Turn("assistant", "You're welcome."),
        Turn("user", "I need a birthday present for my niece."),
    ]
    app = App(encoder, tagger, data_dir=tmp_path)
    assert served_starts(app.tenant(), Dialogue(turns, [])) == [4]
    app.engine.close()
