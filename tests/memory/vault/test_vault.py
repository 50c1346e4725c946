from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.exceptions import InvalidTag
from sqlalchemy import select

from memory.stores.schema import audit
from memory.vault import lock, share
from memory.vault.schema import vaults
from memory.vault.vault import FREE_TRIES

PARTS = {"user_id": "ana", "passphrase": "café by the river", "device_secret": "first-device-0123456789abcdef"}
VALUES = {"passport": "K7654321", "保险箱": "左三右七"}
OTHER_DEVICE = "other-device-0123456789abcdef"
REAL_ITERATIONS = lock.ITERATIONS


@pytest.fixture(autouse=True)
def quick_stretching(monkeypatch):
    monkeypatch.setattr(lock, "ITERATIONS", 1000)


def fill(web):
    web.call("POST", "/v1/vault", PARTS)
    web.call("POST", "/v1/vault/values", PARTS | {"values": VALUES})
    return web


def attempt(web, **changed):
    return web.post("/v1/vault/open", json=PARTS | changed)


def values(web, **changed):
    return attempt(web, **changed).json()["values"]


def test_it_opens_only_with_all_three_parts(app, monkeypatch):
    monkeypatch.setattr(lock, "ITERATIONS", REAL_ITERATIONS)
    web = fill(app.admin)
    assert values(web) == VALUES
    assert app.engine.database.row(select(vaults)).iterations >= 600_000
    wrong = attempt(web, passphrase="another phrase"), attempt(web, device_secret=OTHER_DEVICE)
    assert wrong[0].json() == wrong[1].json() and wrong[0].json()["code"] == "vault_parts_wrong"
    monkeypatch.setattr(lock, "unwrap_share", lambda *_: bytes(32))
    assert attempt(web).status_code == 403


def test_values_are_picked_replaced_and_deleted_by_name(web):
    fill(web).call("POST", "/v1/vault/values", PARTS | {"values": {"passport": None, "pin": "1"}})
    assert values(web, names=["pin", "passport"], passphrase="cafe\u0301 by the river") == {"pin": "1"}
    too_many = {f"v{n}": "x" for n in range(200)}
    assert web.post("/v1/vault/values", json=PARTS | {"values": too_many}).status_code == 422
    assert values(web).keys() == {"pin", "保险箱"}


@pytest.mark.parametrize("new", [{"passphrase": "a whole new phrase"}, {"device_secret": OTHER_DEVICE}])
def test_changing_a_part_keeps_the_values_voids_the_old_part_and_can_be_retried(web, new):
    fill(web)
    for _ in range(2):
        web.call("POST", "/v1/vault/rekey", PARTS | {f"new_{name}": value for name, value in new.items()})
    assert values(web, **new) == VALUES
    assert attempt(web).status_code == 403


def test_creating_again_never_overwrites(web):
    assert fill(web).call("POST", "/v1/vault", PARTS)["names"] == sorted(VALUES)
    assert web.post("/v1/vault", json=PARTS | {"passphrase": "another phrase"}).status_code == 409
    assert values(web) == VALUES


def test_the_share_is_wrapped_anew_each_hour_and_days_of_that_lose_nothing(new_app, new_database):
    app, wrappings = new_app(database_url=new_database()), set()
    web = fill(app.admin)
    app.run_job("vault shares")
    for _ in range(50):
        app.clock.advance(hours=1)
        assert app.run_job("vault shares")
        wrappings.add(row := app.engine.database.row(select(vaults.c.share_salt, vaults.c.wrapped_share)))
    assert len({salt for salt, _ in wrappings}) == 50
    assert values(web) == VALUES
    user = app.engine.users.at_epoch(app.engine.database.row(select(vaults.c.owner)).owner)
    earlier_salt = next(salt for salt, _ in wrappings if salt != row.share_salt)
    with pytest.raises(InvalidTag):
        share._wrapper(app.engine, user, earlier_salt).open(row.wrapped_share, "share")


def test_a_write_in_the_middle_of_a_rewrapping_is_kept(app, monkeypatch):
    web = fill(app.admin)

    def write_first(*arguments, wrap=share.wrap_share):
        web.call("POST", "/v1/vault/values", PARTS | {"values": {"late": "1"}})
        return wrap(*arguments)

    monkeypatch.setattr(share, "wrap_share", write_first)
    share.rewrap_shares(app.engine)
    assert values(web) == VALUES | {"late": "1"}


def test_guesses_sent_together_are_counted_and_lock_it_for_a_while(app):
    web = fill(app.admin)
    with ThreadPoolExecutor(12) as pool:
        statuses = list(pool.map(lambda n: attempt(web, passphrase=f"guess number {n}").status_code, range(12)))
    assert sorted(statuses) == [403] * FREE_TRIES + [423] * (12 - FREE_TRIES)
    assert attempt(web).status_code == 423
    app.clock.advance(seconds=61)
    assert values(web) == VALUES
    actions = [row.action for row in app.engine.database.rows(select(audit.c.action).order_by(audit.c.id))]
    assert actions[1:] == ["vault created", "vault written", *["vault refused"] * FREE_TRIES, "vault opened"]
    assert web.call("POST", "/v1/audit/verify", {})["faults"] == []


def test_no_other_route_or_file_shows_it_and_erasure_ends_it(app):
    web = fill(app.admin)
    shown = f"{web.memories()}{web.recall('passport')}{web.call('GET', '/v1/export', user_id='ana')}".encode()
    files = b"".join(path.read_bytes() for path in app.settings.data_dir.rglob("*") if path.is_file())
    for secret in (*VALUES, *VALUES.values(), PARTS["passphrase"], PARTS["device_secret"]):
        assert secret.encode() not in files + shown
    web.call("POST", "/v1/erasures", {"user_id": "ana"})
    assert attempt(web).status_code == 404
    app.run_job("erasure")
    assert not app.engine.database.rows(select(vaults))


def test_other_tenants_users_and_confined_agents_are_kept_out_and_only_an_admin_deletes(shared_app, web):
    fill(web)
    strangers = shared_app.tenant(), web.with_key(user_id="bob"), web.with_key(domains=["health"])
    assert [attempt(stranger).status_code for stranger in strangers] == [404, 404, 403]
    assert web.with_key().delete("/v1/vault", params={"user_id": "ana"}).status_code == 403
    web.call("DELETE", "/v1/vault", user_id="ana")
    assert attempt(web).status_code == 404


@pytest.mark.parametrize("bad", [{"passphrase": "tiny"}, {"device_secret": "1234567"}])
def test_a_weak_part_is_refused_without_being_quoted(web, bad):
    response = web.post("/v1/vault", json=PARTS | bad)
    assert response.status_code == 422 and next(iter(bad.values())) not in response.text


def test_a_whole_export_carries_it_locked_and_its_parts_open_the_copy(web, shared_app):
    masked, whole = (fill(web).call("GET", "/v1/export", user_id="ana", reveal=reveal) for reveal in (False, True))
    assert masked["has_vault"] and masked["vault"] is None and "K7654321" not in str(whole)
    other = shared_app.tenant()
    other.call("POST", "/v1/import", {"user_id": "copy", "export": whole})
    assert values(other, user_id="copy") == VALUES
    assert attempt(other, user_id="copy", device_secret=OTHER_DEVICE).status_code == 403
