"""The client against the real service."""

import asyncio
from datetime import UTC, datetime

import pytest

from mnemoray import AsyncMnemoray, Mnemoray, errors
from mnemoray.wire.recall import Filters


@pytest.fixture
def key(service):
    return service.new_tenant_key()


@pytest.fixture
def memory(service, key):
    with Mnemoray(service.url, key) as client:
        yield client


def test_typed_arguments_reach_the_server(memory):
    said_at = datetime(2025, 3, 2, 9, tzinfo=UTC)
    memory.remember("a/b", [{"role": "user", "content": "I live in Porto.", "timestamp": said_at}], tags=["crm"])
    (found,) = memory.recall("a/b", "home", limit=1, filters=Filters(tag=["crm"])).memories
    assert (found.text, found.said_at) == ("I live in Porto.", said_at)
    assert len(memory.extract(["I live in Bergen."]).results) == 1


def test_both_clients_walk_every_page(service, key, memory):
    texts = {f"Locker {number} is mine." for number in range(5)}
    memory.add_memories("ana", [{"text": text} for text in texts])

    async def walk():
        async with AsyncMnemoray(service.url, key) as client:
            return [kept.text async for kept in client.memories("ana", page_size=2)]

    assert sorted(texts) == sorted(asyncio.run(walk())) == sorted(m.text for m in memory.memories("ana", page_size=2))


def test_fifty_concurrent_copies_of_a_request_store_it_once(service, key, memory):
    async def send():
        async with AsyncMnemoray(service.url, key) as client:
            copies = (client.remember("ana", "I keep bees on my roof.", idempotency_key="once") for _ in range(50))
            return await asyncio.gather(*copies)

    answers = asyncio.run(send())
    kept = list(memory.memories("ana", status="all"))
    assert kept and len(kept) == len({(m.kind, m.slot, m.value) for m in kept})
    assert {m.id for answer in answers for m in answer.memories} == {m.id for m in kept}


@pytest.mark.parametrize("text", ["a\0b", "a\ud800b"])
def test_bad_text_is_refused_with_its_field(memory, text):
    with pytest.raises(errors.InvalidError, match="content"):
        memory.remember("ana", text)


def test_a_key_is_held_to_its_scopes(service, memory):
    with Mnemoray(service.url, memory.create_key(scopes=["read"]).key) as reader, pytest.raises(errors.ForbiddenError):
        reader.remember("ana", "I live in Porto.")


def test_a_session_is_read_and_ended_whatever_its_id(memory):
    memory.remember("ana", "I like jazz.", session_id="web/1 ?.")
    assert [turn.text for turn in memory.get_session("ana", "web/1 ?.").turns] == ["I like jazz."]
    memory.end_session("ana", "web/1 ?.")
    with pytest.raises(errors.NotFoundError):
        memory.get_session("ana", "web/1 ?.")


def test_preferences_are_vectors(memory):
    memory.add_memories("ana", [{"slot": "likes", "value": "jazz"}])
    preferences = memory.preferences("ana")
    assert preferences.likes and preferences.dislikes is None


def test_the_business_endpoint_is_set_and_removed(service, memory):
    assert memory.put_business_endpoint(f"{service.url}/check").url == memory.get_business_endpoint().url
    assert memory.put_business_endpoint(None).url is None
