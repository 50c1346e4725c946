"""Through the SDK's own client."""

import asyncio
import json
import subprocess
import sys

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def over_http(url, key, scenario, mode="auto", **params):
    async def run():
        async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=60) as http:
            transport = streamable_http_client(str(httpx2.URL(f"{url}/mcp", params=params)), http_client=http)
            async with Client(transport, mode=mode) as client:
                return await scenario(client)

    return asyncio.run(run())


def call(url, key, name, arguments, **params):
    return over_http(url, key, lambda client: client.call_tool(name, arguments), **params)


async def round_trip(client):
    tools = (await client.list_tools()).tools
    assert [tool.name for tool in tools] == ["remember", "recall", "context", "forget"]
    assert not any("user" in name for tool in tools for name in tool.input_schema["properties"])
    kept = await client.call_tool("remember", {"text": "I am allergic to peanuts."})
    assert kept.structured_content["outcome"] == "stored"
    (found,) = json.loads((await client.call_tool("recall", {"query": "allergies"})).content[0].text)["memories"]
    assert (found["slot"], found["value"]) == ("allergy", "peanuts")
    assert "peanuts" in (await client.call_tool("context", {})).content[0].text
    assert not (await client.call_tool("forget", {"memory_id": found["id"]})).is_error
    assert "peanuts" not in (await client.call_tool("context", {})).content[0].text
    await client.call_tool("remember", {"text": "我住在杭州。"})


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_key_alone_binds_a_user_who_has_no_memories_yet(url, memory, mode):
    over_http(url, memory.create_key(user_id="auth0|张三").key, round_trip, mode)
    assert [kept.value for kept in memory.memories("auth0|张三")] == ["杭州"]


def test_stdio_serves_the_configured_user(url, key, memory):
    arguments = ["-m", "mnemoray.integrations.mcp_command", "--url", url, "--user", "ana"]

    async def run():
        server = StdioServerParameters(command=sys.executable, args=arguments, env={"MNEMORAY_API_KEY": key})
        async with Client(server) as client:
            await round_trip(client)
            assert (await client.call_tool("recall", {"query": "home", "user_id": "bob"})).is_error

    asyncio.run(run())
    assert [kept.value for kept in memory.memories("ana")] == ["杭州"]


def test_the_model_cannot_reach_another_user_even_with_a_key_that_can(url, key, web):
    (bobs,) = web.add("Bob keeps bees.", user="bob")
    assert call(url, key, "forget", {"memory_id": bobs["id"]}, user_id="ana").is_error
    named = call(url, key, "recall", {"query": "bees", "user_id": "bob"}, user_id="ana")
    assert named.is_error and "user_id" in named.content[0].text
    assert len(web.memories("bob")) == 1


def test_a_connection_without_its_user_is_refused(web):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    assert web.post("/mcp", json=ping).status_code == 422
    assert web.post("/mcp?user_id=", json=ping).status_code == 422
    assert web.with_key(user_id="ana").post("/mcp?user_id=bob", json=ping).status_code == 404
    assert web.post("/mcp?user_id=ana", json=ping, headers={"Authorization": ""}).status_code == 401


def test_the_keys_scopes_hold_and_the_model_is_told_why(url, memory):
    reader = memory.create_key(user_id="ana", scopes=["read"]).key
    refused = call(url, reader, "remember", {"text": "I live in Porto."})
    assert refused.is_error and "`write` scope" in refused.content[0].text


def test_mcp_works_behind_serve(service):
    key = service.new_tenant_key()
    over_http(service.url, key, round_trip, user_id="ana")
    over_http(service.url, key, round_trip, "legacy", user_id="bob")


def test_neither_the_client_nor_the_gateway_imports_a_framework_at_its_start():
    script = """
import sys, mnemoray
assert not {"torch", "ray", "numpy", "fastapi", "memory"} & sys.modules.keys()
import deployments.routes.tools, deployments.routes.items, deployments.routes.mem0
assert not {"mcp", "langgraph", "openai", "mem0"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
