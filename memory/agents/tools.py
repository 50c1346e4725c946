"""Runs a model's tool call for the one user that the key or the configuration names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import to_json

from memory.access.caller import Caller
from memory.access.directory import id_of, reachable_epochs
from memory.context.context import context_json
from memory.engine import Engine
from memory.errors import InvalidError
from memory.recall.recall import recall
from memory.validation import validated
from memory.writing.editing import delete_memory
from memory.writing.remember import remember
from mnemoray.wire.memories import Memory
from mnemoray.wire.recall import Context, GetContext, Recall
from mnemoray.wire.remember import Message, Remember
from mnemoray.wire.tools import TOOLS, CallTool, ContextTool, ForgetTool, RecallTool, RememberTool, ToolResult

_SHOWN = {"id", "text", "subject", "slot", "value", "status", "valid_from", "valid_until"}
_ADVICE = {
    "confirm_to_forget": "Nothing was deleted; tell the user so. If they confirm, find each memory with `recall` and "
    "delete it with `forget`. Only the application can erase everything that is kept about them.",
    "nothing_matched_to_forget": "Nothing was deleted. Look for the memory with `recall`, and delete it with `forget`.",
}


def bound_user(engine: Engine, caller: Caller, user_id: str | None) -> str:
    if user_id is not None:
        engine.users.find(caller, user_id)  # Refuses a key that is confined to another user.
        return user_id
    for epoch in reachable_epochs(engine, caller, 1) if caller.user_ref else ():
        if own := id_of(engine, engine.users.at_epoch(epoch)):
            return own
    raise InvalidError("user_id: is missing. Use a key that is confined to one user, or configure the user's id.")


def call_tool(engine: Engine, caller: Caller, request: CallTool, idempotency_key: str | None = None) -> ToolResult:
    if request.name not in TOOLS:
        raise InvalidError(f"name: must be one of {', '.join(TOOLS)}.")
    arguments = validated(TOOLS[request.name], request.arguments)
    user_id = bound_user(engine, caller, request.user_id)
    # Whatever the key may reach, an id that the model made up or overheard must not lead to another user.
    caller = replace(caller, user_ref=engine.users.ref(caller.tenant, user_id))
    match arguments:
        case RememberTool(text=text):
            said = Remember(user_id=user_id, messages=[Message(role="user", content=text)])
            kept = remember(engine, caller, said, idempotency_key)
            fate = kept.messages[0].model_dump(include={"outcome", "reason"})
            if advice := _ADVICE.get(fate["reason"]):
                fate["advice"] = advice
            return _result(**fate, memories=_brief(kept.memories), degraded=kept.degraded)
        case RecallTool(query=query, limit=limit):
            found = recall(engine, caller, Recall(user_id=user_id, query=query, limit=limit))
            return _result(memories=_brief(found.memories), degraded=found.degraded)
        case ContextTool(query=query, max_tokens=max_tokens):
            asked = GetContext(user_id=user_id, query=query, max_tokens=max_tokens)
            context = Context.model_validate_json(context_json(engine, caller, asked))
            data = {"prompt": context.prompt, "degraded": context.degraded}
            return ToolResult(text=context.prompt or "Nothing is known of the user yet.", data=data)
    assert isinstance(arguments, ForgetTool)
    delete_memory(engine, caller, arguments.memory_id)
    return _result(deleted=arguments.memory_id)


def _brief(memories: Sequence[Memory]) -> list[dict[str, Any]]:
    return [memory.model_dump(mode="json", include=_SHOWN, exclude_none=True) for memory in memories]


def _result(**data: Any) -> ToolResult:
    return ToolResult(text=to_json(data).decode(), data=data)
