"""Through mem0's own client, unmodified."""

import socket
from importlib import import_module, metadata

import pytest

ANA = {"user_id": "ana"}


@pytest.fixture(scope="session")
def mem0(tmp_path_factory):
    """It reads both settings when it is imported."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEM0_TELEMETRY", "False")
        patch.setenv("MEM0_DIR", str(tmp_path_factory.mktemp("mem0")))
        module = pytest.importorskip("mem0", reason="`make install` installs mem0ai")
    assert metadata.version("mem0ai").startswith("2."), "These tests are of mem0ai 2. See docs/integrations.md."
    assert import_module("mem0.memory.telemetry").client_telemetry.posthog is None
    return module


@pytest.fixture
def client(mem0, url, key, monkeypatch):
    """Any connection but to our server fails the test."""
    strays, resolve = [], socket.getaddrinfo

    def only_ours(host, port, *arguments, **options):
        if f"http://{host}:{port}" != url:
            strays.append(host)
            raise OSError("not our server")
        return resolve(host, port, *arguments, **options)

    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(socket, "getaddrinfo", only_ours)
    yield mem0.MemoryClient(api_key=key, host=f"{url}/mem0")
    assert strays == []


@pytest.fixture
def refused(mem0):
    return lambda match: pytest.raises(import_module("mem0.exceptions").ValidationError, match=match)


def texts(answer):
    return [result["memory"] for result in answer["results"]]


def test_a_memory_is_added_found_changed_and_deleted(client, web):
    (added,) = client.add("I live in Porto.", user_id="ana", metadata={"via": "web"}, timestamp=1_700_000_000)[
        "results"
    ]
    assert (added["event"], added["memory"], added["created_at"]) == ("ADD", "I live in Porto.", "2023-11-14T22:13:20Z")
    (found,) = client.search("Where do I live?", filters=ANA)["results"]
    assert found["id"] == added["id"] and 0 <= found["score"] <= 1 and found["metadata"] == {"via": "web"}

    client.update(added["id"], text="I live in Lisbon.", metadata={"n": [1]})
    got = client.get(added["id"])
    assert (got["memory"], got["metadata"], got["user_id"]) == ("I live in Lisbon.", {"n": [1]}, "ana")
    assert got["updated_at"] and web.values("residence") == ["Lisbon"]
    changes = [(change["event"], change["old_memory"], change["new_memory"]) for change in client.history(added["id"])]
    assert changes[:2] == [("ADD", None, "I live in Porto."), ("UPDATE", "I live in Porto.", "I live in Lisbon.")]

    client.delete(added["id"])
    assert client.history(added["id"])[-1]["event"] == "DELETE" and "Porto" not in str(client.history(added["id"]))
    with pytest.raises(import_module("mem0.exceptions").MemoryNotFoundError):
        client.get(added["id"])


def test_what_was_replaced_is_not_found(client):
    client.add("I live in Porto.", filters=ANA)
    events = {result["event"]: result["memory"] for result in client.add("I live in Oslo.", **ANA)["results"]}
    assert events == {"ADD": "I live in Oslo.", "DELETE": "I live in Porto."}
    assert texts(client.search("Porto", filters=ANA)) == texts(client.get_all(filters=ANA)) == ["I live in Oslo."]


def test_pages_cover_every_memory_once(client):
    notes = [f"Note about {thing}" for thing in ("bees", "boats", "chess", "rain", "tea")]
    client.add([{"role": "user", "content": note} for note in notes], infer=False, **ANA)
    pages = [client.get_all(filters=ANA, page=page, page_size=2) for page in (1, 2, 3, 4)]
    assert [text for page in pages for text in texts(page)] == notes
    assert [(page["count"], bool(page["next"])) for page in pages] == [(5, True), (5, True), (5, False), (5, False)]


def test_filters_narrow_searches_and_listings_alike(client):
    client.add([{"role": "user", "content": f"Tea number {n}"} for n in range(12)], infer=False, **ANA)
    client.add("Bees", infer=False, agent_id="a", metadata={"n": 1}, timestamp=1_700_000_000, **ANA)
    client.add("Boats", infer=False, agent_id="b", run_id="r", metadata={"n": 2}, **ANA)
    client.add("Bob's bees", infer=False, agent_id="a", user_id="bob")
    for filters, wanted in (
        ({"agent_id": "a"}, {"Bees"}),
        ({"agent_id": "a", "run_id": "r"}, set()),
        ({"agent_id": "*"}, {"Bees", "Boats"}),
        ({"OR": [{"run_id": "r"}, {"metadata": {"n": 1}}]}, {"Bees", "Boats"}),
        ({"agent_id": {"in": ["a", "b"]}, "NOT": [{"metadata": {"n": 2}}]}, {"Bees"}),
        ({"created_at": {"lte": "2023-11-14"}}, {"Bees"}),
    ):
        both = {"AND": [ANA, filters]}
        assert (
            set(texts(client.get_all(filters=both)))
            == set(texts(client.search("tea", filters=both, top_k=2)))
            == wanted
        )


def test_what_is_not_supported_is_an_error(client, refused):
    for filters in (
        {},
        {"agent_id": "a"},
        {"user_id": "*"},
        {"user_id": ""},
        {"user_id": {"in": ["ana", "bob"]}},
        {"OR": [ANA, {"agent_id": "a"}]},
        {"AND": [ANA, {"user_id": "bob"}]},
        ANA | {"keywords": {"contains": "tea"}},
        ANA | {"agent_id": {"icontains": "a"}},
        ANA | {"metadata": {"n": {"gt": 1}}},
        ANA | {"created_at": {"gte": "yesterday"}},
    ):
        with refused("filters|user_id"):
            client.get_all(filters=filters)
    with refused("threshold"):
        client.search("tea", filters=ANA, threshold=0.5)
    with refused("expiration_date"):
        client.add("Tea", expiration_date="2030-01-01", **ANA)
    with refused("password"):
        client.add("Tea", metadata={"password": "hunter2!x"}, **ANA)
    with refused("user_id"):
        client.add("Tea", agent_id="a")


def test_delete_all_needs_a_user_and_keeps_to_its_scope(client, refused, web):
    client.add("I live in Porto. I had a long and rainy walk by the river.", agent_id="a", **ANA)
    client.add("I live in Oslo and I am allergic to peanuts.", agent_id="a", **ANA)
    client.add("Boats", infer=False, agent_id="b", **ANA)
    client.add("Bees", infer=False, user_id="bob")
    for scope in ({}, {"user_id": None}, {"user_id": ""}, {"user_id": "*"}, {"filters": {}}, {"agent_id": "a"}):
        with refused("user_id"):
            client.delete_all(**scope)
    for odd in ("0", {"user_id": "\ud800"}):
        with refused("filters|user_id"):
            client.delete_all(filters=odd)
    client.delete_all(filters=ANA | {"agent_id": "a"})
    assert [kept["text"] for kept in web.memories(status="all")] == ["Boats"]
    client.delete_all(**ANA)
    assert web.memories(status="all") == [] and len(web.memories("bob")) == 1
    assert texts(client.add("Boats", infer=False, **ANA)) == ["Boats"]


def test_users_are_those_of_the_key_and_can_be_erased(client, web, shared_app):
    for user in ("ana", "a/b 张三"):
        client.add("Bees", infer=False, user_id=user)
    shared_app.tenant().add("Boats", user="stranger")
    assert {(user["type"], user["name"]) for user in client.users()["results"]} == {
        ("user", "ana"),
        ("user", "a/b 张三"),
    }
    assert [user["name"] for user in web.with_key(**ANA).call("GET", "/mem0/v1/entities/")["results"]] == ["ana"]
    assert web.with_key().get("/mem0/v1/entities/").status_code == 403
    client.delete_users(user_id="a/b 张三")
    assert [user["name"] for user in client.users()["results"]] == ["ana"]


def test_a_wrong_key_fails_in_the_constructor(client, mem0):
    with pytest.raises(ValueError, match="unknown or revoked"):
        mem0.MemoryClient(api_key="wrong", host=client.host)


def test_a_batch_with_a_wrong_id_changes_nothing(client, shared_app):
    notes = [{"role": "user", "content": note} for note in ("Bees", "Boats", "Chess")]
    bees, boats, _ = ({"memory_id": added["id"]} for added in client.add(notes, infer=False, **ANA)["results"])
    foreign = {"memory_id": shared_app.tenant().add("Rain")[0]["id"]}
    for call, fields in ((client.batch_update, {"text": "Wasps"}), (client.batch_delete, {})):
        with pytest.raises(import_module("mem0.exceptions").MemoryNotFoundError):
            call([bees | fields, foreign | fields])
    assert texts(client.get_all(filters=ANA)) == ["Bees", "Boats", "Chess"]
    client.batch_update([bees | {"text": "Wasps"}, boats | {"metadata": {"n": 1}}])
    found = client.search("x", filters=ANA | {"metadata": {"n": 1}}, fields=["memory"])
    assert found["results"] == [{"memory": "Boats"}] and client.get(bees["memory_id"])["memory"] == "Wasps"
    client.batch_delete([bees, boats, bees])
    assert texts(client.get_all(filters=ANA)) == ["Chess"]


def test_an_errors_message_is_its_detail(client, refused):
    with refused("^top_k: ") as raised:
        client.search("tea", filters=ANA, top_k=0)
    assert raised.value.details["code"] == "invalid_request"
