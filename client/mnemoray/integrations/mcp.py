"""Memory as MCP tools."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from mnemoray import Mnemoray, MnemorayError
from mnemoray.wire.tools import TOOLS, ToolResult

_INSTRUCTIONS = "Long-term memory of the one user that you are talking to. Start with `context`."


def build_server(call: Callable[[str, dict[str, Any]], Awaitable[ToolResult]]) -> Server[Any]:
    """`call` is already bound to a user. The model is shown the message of a MnemorayError that it raises."""

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_tools())

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await call(params.name, params.arguments or {})
        except MnemorayError as error:
            return types.CallToolResult(content=[types.TextContent(text=error.detail)], is_error=True)
        return types.CallToolResult(content=[types.TextContent(text=result.text)], structured_content=result.data)

    return Server("mnemoray", instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool)


def serve_stdio(memory: Mnemoray, user_id: str | None) -> None:
    """Without `user_id`, the key must be confined to one user."""
    server = build_server(lambda name, arguments: asyncio.to_thread(memory.call_tool, user_id, name, arguments))

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.run(serve())


@cache
def _tools() -> list[types.Tool]:
    return [
        types.Tool(
            name=name,
            description=arguments.__doc__,
            input_schema=arguments.model_json_schema(),
            annotations=types.ToolAnnotations(
                read_only_hint=name in ("recall", "context"), destructive_hint=name == "forget", open_world_hint=False
            ),
        )
        for name, arguments in TOOLS.items()
    ]
