import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.memory.erasure.steps import erase

MAPPING = """
tables:
  public.orders:
    user: customer
    entity: {type: order, aliases: item, state: [status, item]}
  customers:
    user: id
    slots: {risk_level: risk, phone: phone, birthday: born}
    columns: {born: date}
  payments:
    user: customer
    entity: {type: invoice}
"""


def event(op, lsn, table="orders", **row):
    source = {"connector": "postgresql", "db": "shop", "schema": "public", "table": table, "lsn": lsn}
    images = {"before": row, "after": None} if op == "d" else {"before": None, "after": row or None}
    return {**images, "source": source | {"ts_ms": 1_700_000_000_000 + lsn}, "op": op, "ts_ms": 1_700_000_100_000}


def order(op, lsn, status, id=1, customer="ana", item="kettle"):
    return event(op, lsn, id=id, customer=customer, status=status, item=item)


def customer(lsn, risk=None, phone=None, born=None):
    return event("u", lsn, "customers", id="ana", risk=risk, phone=phone, born=born)


def send(web, *events):
    return [one["outcome"] for one in web.call("POST", "/v1/cdc", list(events))["events"]]


def mapped(web):
    web.call("PUT", "/v1/cdc-mapping", {"document": MAPPING})
    return web


@pytest.fixture(autouse=True)
def _mapping(web):
    mapped(web)


def test_repeats_and_late_events_change_nothing(web, things):
    assert send(web, order("u", 20, "shipped")) == ["applied"]
    assert send(web, order("u", 20, "shipped"), order("c", 9, "new")) == ["stale", "stale"]
    assert things.states() == {"1": {"status": "shipped", "item": "kettle"}} and things.meant("my kettle") == "1"


def test_a_deletion_needs_only_the_key_and_bars_what_came_before(web, things):
    send(web, order("c", 1, "new"))
    tombstones = [None, {"schema": None, "payload": None}, {"key": {"id": 1}, "value": None}]
    assert send(web, event("d", 5, id=1, customer=None), *tombstones) == ["deleted", "ignored", "ignored", "ignored"]
    assert send(web, order("u", 3, "paid")) == ["stale"] and things.all() == []
    assert send(web, order("c", 6, "again"), None) == ["applied", "ignored"] and things.all()
    assert web.post("/v1/cdc", content="null", headers={"Content-Type": "application/json"}).status_code == 200


def test_any_order_of_arrival_ends_in_the_same_state(new_app, new_database, things_of):
    app = new_app(database_url=new_database())
    for seed in range(4):
        chance, web, events, last = random.Random(seed), mapped(app.tenant()), [], {}
        for lsn in range(1, 25):
            id, owner = chance.randrange(4), chance.choice(["ana", "bob", None])
            events.append(order("u", lsn, f"s{lsn}", id, owner) if owner else event("d", lsn, id=id))
            last[str(id)] = owner, f"s{lsn}"
        events = chance.sample(events * 2, 48)
        with ThreadPoolExecutor(1 + seed % 2) as pool:
            list(pool.map(send, [web] * 12, *(events[n::4] for n in range(4))))
        held = {(e["id"], (user, e["status"])) for user in ("ana", "bob") for e in things_of(web).all(user)}
        assert held == {(id, end) for id, end in last.items() if end[0]}


def test_mysql_events_of_one_second_are_ordered_by_binlog_position(web, things):
    def at(file, pos, status):
        source = {"table": "orders", "db": "public", "ts_ms": 1_700_000_000_000, "file": file, "pos": pos, "row": 0}
        return order("u", 0, status) | {"source": source}

    send(web, at("mysql-bin.1000000", 4, "last"))
    assert send(web, at("mysql-bin.999999", 900, "earlier")) == ["stale"]


def test_a_change_that_the_connector_met_after_an_incremental_snapshot_wins(web, things):
    def sent(change, ms, **source):
        return change | {"ts_ms": 1_700_000_100_000 + ms, "source": change["source"] | source}

    before, after = sent(order("c", 1, "new"), 0), sent(order("u", 2, "shipped"), 9)
    read = sent(order("r", 100_005, "paid"), 5, snapshot="incremental")
    read["source"]["lsn"] = None
    assert send(web, before, read, before, after, read) == ["applied", "applied", "stale", "applied", "stale"]
    assert things.states()["1"]["status"] == "shipped"


def test_a_log_that_a_failover_renumbered_is_followed(web, things):
    after = order("u", 5, "shipped")
    after["source"]["ts_ms"] += 600_000
    before = order("c", 900, "new")
    assert send(web, before, after, after, before) == ["applied", "applied", "stale", "stale"]
    assert things.states()["1"]["status"] == "shipped"


def test_oracle_changes_of_one_scn_are_ordered_by_their_redo_record(web, things):
    def at(rs_id, status):
        source = {"table": "orders", "schema": "public", "ts_ms": 1_700_000_000_000, "scn": "7", "rs_id": rs_id}
        return order("u", 0, status) | {"source": source}

    first, second = at("0x000003.0000009f.0010", "paid"), at("0x000003.000000a0.0010", "shipped")
    assert send(web, first, second, first) == ["applied", "applied", "stale"]


def test_neither_a_replay_nor_a_snapshot_undoes_an_erasure(app, things_of):
    web = mapped(app.admin)
    send(web, order("c", 1, "new"))
    erase(app)
    app.clock.advance(minutes=1)
    snapshot, news = order("r", 2, "new"), order("c", 3, "new", id=2)
    for later in (snapshot, news):
        later["source"]["ts_ms"] = int(app.clock().timestamp() * 1000)
    assert send(web, order("c", 1, "new"), snapshot, order("c", 4, "new", 3, "bob")) == ["ignored"] * 2 + ["applied"]
    assert things_of(web).all() == []
    assert send(web, news, order("u", 5, "old", id=4)) == ["applied", "ignored"]
    assert list(things_of(web).states()) == ["2"]


def test_columns_fill_slots_that_chat_cannot_overwrite(web):
    web.add({"slot": "risk_level", "value": "reckless"})
    send(web, customer(1, "low", "+44 20 7946 0000", 7305))
    send(web, customer(3, "high", None, 7305))
    send(web, customer(2, "medium", "+44 20 7946 0001", 7305))
    assert [web.values(slot) for slot in ("risk_level", "phone", "birthday")] == [["high"], [], ["1990-01-01"]]
    assert {memory["source"] for memory in web.memories()} == {"sync"}
    form = {"user_id": "ana", "memories": [{"slot": "risk_level", "value": "low"}]}
    assert web.post("/v1/memories", json=form).status_code == 409
    send(web, event("d", 4, "customers", id="ana"))
    assert web.memories() == []
    send(web, customer(5, "high"))
    assert web.values("risk_level") == ["high"]


def test_a_cell_that_its_slot_refuses_is_named_and_stops_nothing(web):
    (answer,) = web.call("POST", "/v1/cdc", customer(1, "low", "n/a"))["events"]
    assert answer["reasons"][0].startswith("phone") and web.values("risk_level") == ["low"]


def test_a_schema_decodes_dates_and_decimals(web, things):
    columns = [
        {"field": "total", "name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "2"}},
        {"field": "paid", "name": "io.debezium.time.MicroTimestamp"},
    ]
    payload = event("r", 1, "payments", id=7, customer="ana", total="B88=", paid=1529507596945104)
    send(web, {"schema": {"fields": [{"field": "after", "fields": columns}]}, "payload": payload})
    assert things.states()["7"] == {"id": 7, "customer": "ana", "total": "19.99", "paid": "2018-06-20T15:13:16.945104"}


def test_an_unchanged_large_column_keeps_its_value(web, things):
    send(web, order("c", 1, "new"), order("u", 2, "paid", item="__debezium_unavailable_value"))
    assert things.states() == {"1": {"status": "paid", "item": "kettle"}} and things.all()[0]["aliases"] == ["kettle"]


def test_a_truncation_removes_only_what_came_before(web, things):
    send(web, order("c", 1, "old"), order("c", 9, "new", id=2))
    send(web, event("t", 5))
    assert send(web, order("c", 2, "late", id=3)) == ["stale"] and list(things.states()) == ["2"]


def test_other_tables_and_messages_are_ignored(web):
    assert set(send(web, event("c", 1, "stock", id=1), {"op": "m"}, {"ts_ms": 1}, {"ddl": "DROP"})) == {"ignored"}


@pytest.mark.parametrize(
    "bad",
    [
        {"id": 1},
        "text",
        event("x", 2, id=1),
        event("u", 2, id=1),
        event("d", 2),
        event("u", 2) | {"source": {"table": "orders", "db": "public", "lsn": "?"}},
    ],
)
def test_one_faulty_event_refuses_the_request(web, things, bad):
    response = web.post("/v1/cdc", json=[order("c", 1, "new"), bad])
    assert response.status_code == 422 and "events.1" in response.text and things.all() == []


@pytest.mark.parametrize(
    "document",
    [
        "tables: {t: {user: u}}",
        "tables: {t: {user: u, slots: {shoe: s}}}",
        "tables: {t: {user: u, entity: {type: x}}}",
        "- a",
        "reconcile: {url: 'http://far.invalid/', types: [order]}",
    ],
)
def test_a_faulty_mapping_leaves_the_old_one(web, document):
    assert web.put("/v1/cdc-mapping", json={"document": document}).status_code == 422
    assert web.call("GET", "/v1/cdc-mapping")["document"] == MAPPING


def test_a_confined_key_sends_no_events(web):
    assert web.with_key(scopes=["write"], user_id="ana").post("/v1/cdc", json=order("c", 1, "x")).status_code == 403
