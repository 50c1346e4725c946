"""The tools that a model may call: by plain HTTP, and by MCP over streamable HTTP."""

from importlib import import_module

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from deployments.routing import IdempotencyKey, in_thread, new_router
from memory.access.caller import Caller
from memory.agents import tools
from memory.engine import Engine
from memory.validation import validated
from mnemoray.wire.tools import CallTool, ToolResult

router = new_router("tools", prefix="")


@router.post("/v1/tools/call")
def call_tool(engine: Engine, caller: Caller, body: CallTool, idempotency_key: IdempotencyKey = None) -> ToolResult:
    """Runs `remember`, `recall`, `context` or `forget` as a model asked, for one user. /mcp serves the same tools."""
    return tools.call_tool(engine, caller, body, idempotency_key)


class _Mcp:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        engine, caller = request.app.state.engine, scope["caller"]
        given = validated(CallTool, {"name": "mcp", **request.query_params}).user_id
        user_id = await in_thread(tools.bound_user, engine, caller, given)
        # The SDK takes half a second to import, which a Gateway should pay neither at its start nor on its loop.
        streamable = await in_thread(import_module, "deployments.streamable")
        await streamable.serve(engine, caller, user_id, scope, receive, send)


router.add_route("/mcp", _Mcp(), methods=["POST"], include_in_schema=False)  # type: ignore[arg-type]
