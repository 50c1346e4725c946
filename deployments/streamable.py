"""MCP over streamable HTTP. It keeps no session, so any replica can answer any request."""

import logging
from typing import Any

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

import mnemoray
from deployments.failures import log_failure
from deployments.routing import in_thread
from memory.access.caller import Caller
from memory.agents.tools import call_tool
from memory.engine import Engine
from memory.errors import MnemorayError
from memory.validation import validated
from mnemoray.integrations.mcp import build_server
from mnemoray.wire.tools import CallTool, ToolResult

logging.getLogger(StreamableHTTPSessionManager.__module__).setLevel(logging.WARNING)  # Else two lines a request.


async def serve(engine: Engine, caller: Caller, user_id: str, scope: Scope, receive: Receive, send: Send) -> None:
    async def call(name: str, arguments: dict[str, Any]) -> ToolResult:
        try:
            request = validated(CallTool, {"user_id": user_id, "name": name, "arguments": arguments})
            return await in_thread(call_tool, engine, caller, request)
        except MnemorayError as error:
            raise mnemoray.MnemorayError(str(error)) from None
        except Exception as error:  # The SDK would log its message, which may quote a memory.
            log_failure("A tool", error)
            raise mnemoray.MnemorayError("The tool failed unexpectedly. The server's log says where.") from None

    manager = StreamableHTTPSessionManager(build_server(call), json_response=True, stateless=True)
    async with manager.run():
        await manager.handle_request(scope, receive, send)
