import json

from benchmarks.locomo import main
from benchmarks.recall import Question, read_sets

MADE_UP = {
    "sample_id": "conv-1",
    "conversation": {
        "speaker_a": "Bo",
        "speaker_b": "Cy",
        "session_10_date_time": "12:05 am on 2 June, 2023",
        "session_10": [{"speaker": "Cy", "dia_id": "D10:1", "text": "Look!", "blip_caption": "a kite"}],
        "session_2_date_time": "1:56 pm on 8 May, 2023",
        "session_2": [
            {"speaker": "Bo", "dia_id": "D2:1", "text": "Any news?"},
            {"speaker": "Cy", "dia_id": "D2:2", "text": "I am making a kite."},
        ],
        "session_11_date_time": "9:00 am on 9 June, 2023",
    },
    "qa": [
        {"question": "What did Cy make?", "answer": "a kite", "evidence": ["D2:2; D10:01"], "category": 1},
        {"question": "Who won?", "evidence": ["D2:2", "D7:7"], "category": 4},
        {"question": "Why?", "evidence": [], "category": 3},
    ],
}


def test_the_converted_file_has_turns_in_order_and_only_questions_whose_evidence_resolves(tmp_path):
    (source := tmp_path / "locomo10.json").write_text(json.dumps([MADE_UP]))
    main(source, tmp_path)
    [user] = read_sets(tmp_path)["locomo"]
    assert [(message.id, f"{message.timestamp:%d %H:%M:%S}") for message in user.messages] == [
        ("D2:1", "08 13:56:00"),
        ("D2:2", "08 13:56:01"),
        ("D10:1", "02 00:05:00"),
    ]
    assert user.messages[2].content == "Look! [photo: a kite]"
    assert user.questions == [Question(query="What did Cy make?", evidence=["D2:2", "D10:1"])]


def test_only_the_first_ten_distinct_messages_count():
    recalled = ["0", "0", *map(str, range(1, 12))]
    assert Question(query="?", evidence=["9", "10"]).share_in(recalled) == 0.5
