"""Lists, adds, edits and deletes memories."""

from typing import Annotated

from fastapi import Query

from deployments.routing import IdempotencyKey, new_router
from memory import listing
from memory.access.caller import Caller
from memory.audit.history import history
from memory.engine import Engine
from memory.writing import editing, forms
from mnemoray.wire.memories import AddMemories, EditMemory, History, ListMemories, Memories, Memory, MemoryPage

router = new_router("memories")


@router.get("/memories")
def list_memories(engine: Engine, caller: Caller, query: Annotated[ListMemories, Query()]) -> MemoryPage:
    """One user's memories, oldest first. Pass `next_cursor` back as `cursor` until it is null."""
    return listing.list_memories(engine, caller, query)


@router.post("/memories")
def add_memories(engine: Engine, caller: Caller, body: AddMemories, idempotency_key: IdempotencyKey = None) -> Memories:
    """Stores notes and facts as they are given. No tagger reads them, but secrets are masked."""
    return forms.add_memories(engine, caller, body, idempotency_key)


@router.get("/memories/{memory_id}")
def get_memory(engine: Engine, caller: Caller, memory_id: str, reveal: bool = False) -> Memory:
    """With `reveal`, and a key with that scope, masked numbers are shown whole."""
    return listing.get_memory(engine, caller, memory_id, whole=reveal)


@router.patch("/memories/{memory_id}")
def edit_memory(engine: Engine, caller: Caller, memory_id: str, body: EditMemory) -> Memory:
    """The memory keeps its id. A fact whose new text no longer fills its slot becomes a note."""
    return editing.edit_memory(engine, caller, memory_id, body)


@router.delete("/memories/{memory_id}", status_code=204)
def delete_memory(engine: Engine, caller: Caller, memory_id: str) -> None:
    """Its words also leave its history, the session and the training samples."""
    editing.delete_memory(engine, caller, memory_id)


@router.get("/memories/{memory_id}/history")
def get_history(engine: Engine, caller: Caller, memory_id: str) -> History:
    """Who changed it, why and how surely, oldest first."""
    return history(engine, caller, memory_id)
