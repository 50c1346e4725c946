"""/v1/recall itself; the ranking has its own tests."""


def test_filters_explain_and_rerank_work_together(web):
    web.add({"slot": "likes", "value": "jazz", "tags": ["music"]}, "I heard jazz at the pier", "The boiler is new")
    (found,) = web.recall("jazz", filters={"kind": "fact", "tag": "music"}, explain=True, rerank=True)
    assert found["value"] == "jazz"
    assert abs(sum(found["signals"].values()) - found["score"]) < 0.01


def test_anchors_are_found_when_they_are_asked_for(web):
    web.say("Please pull up last month's expense report.", "Where is the March invoice?")
    assert "expense report" in web.recall("the expense report", filters={"kind": "anchor"})[0]["text"]
    assert web.recall("the expense report", filters={"kind": "anchor", "until": "2020-01-01"}) == []
