"""One suite over the in-process store and Redis."""

import secrets
import time

import pytest

from memory.errors import UnavailableError
from memory.stores.volatile import InProcess, Redis
from tests.servers import free_port


@pytest.fixture(params=["in-process", "redis"])
def store(request):
    return InProcess() if request.param == "in-process" else Redis(request.getfixturevalue("redis_url"))


@pytest.fixture
def owner():
    return secrets.token_hex(16)


def test_the_last_value_is_read_until_it_is_deleted(store, owner):
    assert store.get(owner, "a") is None
    store.put(owner, "a", b"\x00first", 60)
    store.put(owner, "a", b"\xffsecond", 60)
    assert store.get(owner, "a") == b"\xffsecond"
    store.delete(owner, "a")
    assert store.get(owner, "a") is None


def test_a_value_goes_when_its_time_is_up(store, owner):
    store.put(owner, "a", b"1", 0.01)
    time.sleep(0.03)
    assert store.get(owner, "a") is None


def test_a_drop_spares_the_neighbours(store, owner):
    for name in "ab":
        store.put(owner, name, b"1", 60)
    store.put(f"{owner}0", "a", b"2", 60)
    assert store.drop(owner) == 2
    assert (store.get(owner, "a"), store.get(owner, "b"), store.get(f"{owner}0", "a")) == (None, None, b"2")
    assert store.drop(owner) == 0


def test_the_in_process_store_is_bounded_in_bytes():
    store = InProcess(max_bytes=50_000)
    for number in range(100):
        store.put("owner", str(number), bytes(5000), 60)
    assert store.get("owner", "99") is not None
    assert store.drop("owner") < 10


def test_a_failing_redis_is_left_alone():
    store, details = Redis(f"redis://127.0.0.1:{free_port()}"), []
    for _ in range(12):
        with pytest.raises(UnavailableError) as raised:
            store.get("owner", "a")
        details.append(str(raised.value))
    assert "did not answer" in details[0]
    assert "left alone" in details[-1]
