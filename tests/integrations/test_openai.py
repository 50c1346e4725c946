"""Against a local stand-in for the chat API."""

import asyncio
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import openai
import pytest

from mnemoray import Mnemoray
from mnemoray.integrations.openai import with_memory
from tests.servers import wait_until

PIECES = ["Noted", ", thanks."]
REPLY = "".join(PIECES)
MOVED = [{"role": "user", "content": "I moved to Porto last week."}]


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.seen.append(asked["messages"])
        base = {"id": "c", "created": 0, "model": asked["model"]}
        self.send_response(400 if asked["model"] == "missing" else 200)
        self.send_header("content-type", "text/event-stream" if asked.get("stream") else "application/json")
        self.end_headers()
        if asked.get("stream"):
            deltas = [{"role": "assistant"}, *({"content": piece} for piece in PIECES)]
            chunks = [[{"index": 0, "delta": delta}] for delta in deltas]
            chunks += [[{"index": 0, "delta": {}, "finish_reason": "stop"}], []]
            events = [json.dumps(base | {"object": "chat.completion.chunk", "choices": chunk}) for chunk in chunks]
            self.wfile.write("".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]).encode())
        else:
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": REPLY}}
            self.wfile.write(json.dumps(base | {"object": "chat.completion", "choices": [choice]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def llm():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.seen = []
        options = {"base_url": f"http://127.0.0.1:{server.server_port}/v1", "api_key": "unused", "max_retries": 0}
        server.client = lambda: openai.OpenAI(**options, http_client=openai.DefaultHttpxClient(trust_env=False))
        server.async_client = lambda: openai.AsyncOpenAI(
            **options, http_client=openai.DefaultAsyncHttpxClient(trust_env=False)
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def text_of(chunks):
    return "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices)


def plain(llm, **options):
    return with_memory(llm.client(), "ana", **options).chat.completions.create(model="m", messages=iter(MOVED))


def created(llm, **options):
    return plain(llm, **options).choices[0].message.content


def parsed(llm, **options):
    client = with_memory(llm.client(), "ana", **options).with_options(timeout=30)
    return client.chat.completions.parse(model="m", messages=MOVED).choices[0].message.content


def streamed(llm, **options):
    with with_memory(llm.client(), "ana", **options).chat.completions.create(
        model="m", messages=MOVED, stream=True
    ) as s:
        return text_of(s)


def helped(llm, **options):
    with with_memory(llm.client(), "ana", **options).chat.completions.stream(model="m", messages=MOVED) as stream:
        return stream.get_final_completion().choices[0].message.content


def awaited(llm, **options):
    completions = with_memory(llm.async_client(), "ana", **options).chat.completions
    return asyncio.run(completions.create(model="m", messages=MOVED)).choices[0].message.content


def awaited_stream(llm, **options):
    async def run():
        completions = with_memory(llm.async_client(), "ana", **options).chat.completions
        async with await completions.create(model="m", messages=MOVED, stream=True) as stream:
            return text_of([chunk async for chunk in stream])

    return asyncio.run(run())


@pytest.mark.parametrize("chat", [created, parsed, streamed, helped, awaited, awaited_stream])
def test_the_context_goes_in_and_the_conversation_is_remembered(llm, memory, web, chat):
    web.add({"slot": "allergy", "value": "peanuts"})
    assert chat(llm, memory=memory, session_id="s", wait_s=60) == REPLY
    ((context, *rest),) = llm.seen
    assert context["role"] == "system" and "peanuts" in context["content"] and rest == MOVED
    assert web.values("residence") == ["Porto"]
    session = memory.get_session("ana", "s").model_dump_json()
    assert session.count(REPLY) == session.count(MOVED[0]["content"]) == 1


def test_a_resent_history_does_not_bring_back_a_deleted_memory(llm, memory, web):
    original = llm.client()
    completions = with_memory(original, "ana", memory=memory, wait_s=60).chat.completions
    history = [{"role": "system", "content": "Be brief."}, *MOVED]
    history.append(completions.create(model="m", messages=history).choices[0].message)
    memory.delete_memory(web.memories()[0]["id"])
    web.add({"slot": "name", "value": "Ana"})
    history.append({"role": "user", "content": [{"type": "text", "text": "I am allergic to peanuts."}]})
    completions.create(model="m", messages=history)
    assert [kept["value"] for kept in web.memories()] == ["Ana", "peanuts"]
    assert [message["role"] for message in llm.seen[-1]] == ["system", "system", "user", "assistant", "user"]
    assert llm.seen[-1][0]["content"] == "Be brief." and len(history) == 4
    original.chat.completions.create(model="m", messages=MOVED)
    assert llm.seen[-1] == MOVED


def test_an_abandoned_stream_still_keeps_the_users_words(llm, memory, web):
    stream = with_memory(llm.client(), "ana", memory=memory).chat.completions.create(
        model="m", messages=MOVED, stream=True
    )
    next(stream)
    stream.close()
    wait_until(lambda: web.values("residence") == ["Porto"])


@pytest.mark.parametrize("chat", [created, streamed, awaited_stream])
@pytest.mark.parametrize("hangs", [False, True])
def test_the_chat_goes_on_when_memory_is_down(llm, chat, hangs, caplog):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if hangs:
            dead.listen()
        memory = Mnemoray(f"http://127.0.0.1:{dead.getsockname()[1]}", "a key", retries=0)
        assert chat(llm, memory=memory, wait_s=0.05) == REPLY
    assert llm.seen == [MOVED]
    assert "goes on" in caplog.text and "Porto" not in caplog.text


def test_the_chats_own_error_is_raised_and_nothing_is_remembered(llm, memory, web):
    with pytest.raises(openai.BadRequestError):
        with_memory(llm.client(), "ana", memory=memory).chat.completions.create(model="missing", messages=MOVED)
    assert web.memories() == []


def test_what_an_outage_held_up_is_sent_with_the_next_chat(llm, url, key, web):
    down = [True]

    def unless_down(request):
        if down:
            raise httpx.ConnectError("down")

    memory = Mnemoray(url, key, retries=0, event_hooks={"request": [unless_down]})
    completions = with_memory(llm.client(), "ana", memory=memory, wait_s=60).chat.completions
    completions.create(model="m", messages=MOVED)
    assert web.memories() == []
    down.clear()
    completions.create(model="m", messages=[{"role": "user", "content": "I am allergic to peanuts."}])
    assert [kept["value"] for kept in web.memories()] == ["Porto", "peanuts"]


def test_a_nul_in_the_history_does_not_end_the_remembering(llm, memory, web):
    history = [{"role": "user", "content": "What is \0 in C?"}, {"role": "assistant", "content": REPLY}, *MOVED]
    with_memory(llm.client(), "ana", memory=memory, wait_s=60).chat.completions.create(model="m", messages=history)
    assert web.values("residence") == ["Porto"] and llm.seen == [history]
