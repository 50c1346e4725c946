import asyncio
import json
import random
from datetime import UTC, datetime
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore, GetOp, PutOp
from langgraph.store.memory import InMemoryStore

from memory.items import batch
from mnemoray import Mnemoray, errors
from mnemoray.integrations.langgraph import MnemorayStore

NAMESPACES = [
    ("users", "ana"),
    ("users", "ana", "prefs"),
    ("users", "anabel"),
    ("users", "Ana"),
    ("users",),
    ("memories", "张三"),
    ("ana", "memories"),
    ("docs", "a/b"),
    ("docs", "a", "b"),
    ("docs", "%_"),
]
FILTERS = [None, {"n": 2}, {"n": {"$gt": 1, "$lte": 3}}, {"n": {"$ne": 0}}, {"in": {"odd": True}}, {"list": [1, "x"]}]


@pytest.fixture
def store(memory):
    return MnemorayStore(memory)


def plain(items):
    return sorted((item.namespace, item.key, json.dumps(item.value)) for item in items if item)


@pytest.mark.parametrize("seed", range(2))
def test_it_answers_as_the_in_memory_store_does(memory, seed):
    rng, ours, theirs = random.Random(seed), MnemorayStore(memory, index=()), InMemoryStore()
    for _ in range(60):
        namespace, key, n = rng.choice(NAMESPACES), rng.choice(["a", "b", ""]), rng.randrange(5)
        value = None if rng.random() < 0.25 else {"n": n, "in": {"odd": n % 2 == 1}, "list": [n, "x"]}
        ops = [PutOp(namespace, key, value), GetOp(namespace, key)]
        assert plain(ours.batch(ops)) == plain(theirs.batch(ops))
        prefix, wanted = rng.choice(NAMESPACES)[: rng.randrange(4)], rng.choice(FILTERS)
        assert plain(ours.search(prefix, filter=wanted, limit=99)) == plain(
            theirs.search(prefix, filter=wanted, limit=99)
        )
    live = InMemoryStore()  # The reference goes on listing a namespace that is empty, or was only read.
    live.batch([PutOp(item.namespace, item.key, item.value) for item in theirs.search((), limit=99)])
    for asked in (
        {},
        {"prefix": ("users", "ana")},
        {"prefix": ("*", "a")},
        {"prefix": ("users", "*"), "suffix": ("prefs",)},
        {"suffix": ("a", "*")},
        {"max_depth": 1},
        {"max_depth": 2, "offset": 1, "limit": 3},
    ):
        assert ours.list_namespaces(**asked) == live.list_namespaces(**asked)


def test_pages_follow_the_order_of_first_putting(store):
    store.batch([PutOp(("docs",), key, {"v": 1}, index=False) for key in "cabd"])
    before = store.get(("docs",), "c")
    store.put(("docs",), "c", {"v": 2})
    assert [item.key for at in (0, 3) for item in store.search(("docs",), offset=at, limit=3)] == list("cabd")
    after = store.get(("docs",), "c")
    assert after.created_at == before.created_at < after.updated_at


def test_a_value_comes_back_unchanged_though_a_memory_would_be_masked(store, web):
    value = {
        "z": "my password is hunter2, card 4111 1111 1111 1111",
        "a": [1, 1.0, True, None, 10**30, -0.0, 1e-320, "", {}, []],
        "odd": "\0 \ud800 😀 \r\n 张三",
        "none": None,
    }
    for key in ("one", "twin"):
        store.put(("users", "ana"), key, value)
    assert [repr(item.value) for item in store.search(("users", "ana"))] == [repr(value)] * 2
    store.put(("users", "ana"), "empty", {})
    assert store.get(("users", "ana"), "empty").value == {}
    assert web.memories() == web.recall("password") == []


@pytest.mark.parametrize("odd", [(1, 2), {1: "a"}, datetime(2026, 1, 1, tzinfo=UTC), float("nan"), b"x"])
def test_what_json_would_change_is_refused(store, odd):
    with pytest.raises(TypeError, match=r"value\['field'\]"):
        store.put(("docs",), "k", {"field": odd})


def test_a_bad_batch_stores_nothing(store):
    with pytest.raises(errors.InvalidError, match="MiB"):
        store.batch([PutOp(("docs",), "small", {"v": 1}), PutOp(("users", "ana"), "big", {"v": "x" * 2**20})])
    with pytest.raises(errors.InvalidError, match="operators"):
        store.search(("docs",), filter={"n": {"$regex": "a"}})
    with pytest.raises(errors.InvalidError, match="nested"):
        store.search(("docs",), filter=json.loads('{"a":' * 101 + "1" + "}" * 101))
    assert store.search(()) == []


def test_a_query_ranks_by_meaning_even_what_was_put_while_the_encoder_was_down(store, shared_app):
    store.put(("users", "ana"), "hidden", {"text": "I love pizza"}, index=False)
    store.put(("users", "ana"), "car", {"text": "I drive an old Volvo", "noise": "food"}, index=["text"])
    shared_app.encoder.down = True
    try:
        store.put(("users", "ana"), "food", {"text": "我最爱吃饺子"})
        assert {item.score for item in store.search(("users", "ana"), query="food")} == {None}
    finally:
        shared_app.encoder.down = False
    found = store.search(("users", "ana"), query="favourite food")
    assert [(item.key, item.score is None) for item in found] == [("food", False), ("car", False), ("hidden", True)]


def test_items_are_sealed_and_erased_with_the_user_that_their_namespace_names(memory, shared_app):
    store = MnemorayStore(memory, user_namespaces=[("orgs", "*", "{user_id}")])
    for namespace in (("orgs", "acme", "ana"), ("orgs", "acme", "bob"), ("orgs", "acme")):
        store.put(namespace, "marker-key", {"text": "marker-value"})
    files = [path.read_bytes() for path in shared_app.settings.data_dir.rglob("*") if path.is_file()]
    assert any(b"created" in content for content in files)
    assert not any(marker in content for content in files for marker in (b"marker-key", b"marker-value", b"acme"))
    assert "marker-value" in str(memory.export_user("ana").records)
    memory.erase("ana")
    assert store.list_namespaces() == [("orgs", "acme"), ("orgs", "acme", "bob")]


def test_no_tenant_or_confined_key_reads_or_plants_what_is_not_theirs(store, memory, url, shared_app):
    store.put(("users", "ana"), "k", {"v": "ana's"})
    key = memory.create_key(user_id="bob").key
    bobs = MnemorayStore(Mnemoray(url, key))
    assert bobs.search(()) == bobs.search(("users", "ana")) == []
    with pytest.raises(errors.NotFoundError):
        bobs.put(("users", "ana"), "k", {"v": "bob's"})
    MnemorayStore(Mnemoray(url, key), user_namespaces=[("*", "*", "{user_id}")]).put(("users", "ana", "bob"), "k", {})
    assert [item.value for item in store.search(("users",))] == [{"v": "ana's"}]
    everything = {"operations": [{"op": "search"}]}
    assert shared_app.tenant().call("POST", "/v1/items/batch", everything)["results"][0]["items"] == []


def test_a_prefix_that_spans_too_many_users_is_refused(store, monkeypatch):
    monkeypatch.setattr(batch, "MAX_USERS_SPANNED", 1)
    store.batch([PutOp(("users", name), "k", {}) for name in ("ana", "bob")])
    assert len(store.search(("users", "ana"))) == 1
    with pytest.raises(errors.InvalidError, match="names a user"):
        store.search(("users",))


def test_a_graph_remembers_across_runs(store):
    class State(TypedDict):
        said: str
        known: list[str]

    async def node(state: State, config, *, store: BaseStore):
        namespace = ("memories", config["configurable"]["user_id"])
        known = [item.value["text"] for item in await store.asearch(namespace, query=state["said"])]
        await store.aput(namespace, state["said"], {"text": state["said"]})
        return {"known": known}

    graph = StateGraph(State).add_node(node).add_edge(START, "node").compile(store=store)

    def run(user, said):
        return asyncio.run(graph.ainvoke({"said": said}, {"configurable": {"user_id": user}}))["known"]

    assert run("ana", "I keep bees") == run("bob", "I sail") == []
    assert run("ana", "What do I keep?") == ["I keep bees"]
