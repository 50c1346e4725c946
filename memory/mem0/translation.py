"""Each of mem0's calls as the core's, and the answers in mem0's shape."""

import ast
import math
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain
from typing import Any

from memory.access.caller import Caller
from memory.access.directory import id_of, reachable_epochs
from memory.audit.history import history
from memory.engine import Engine
from memory.errors import InvalidError, NotFoundError
from memory.listing import Kept, get_memory, present, shown
from memory.mem0 import requests
from memory.mem0.filters import Test, read_filters, required_tags
from memory.mem0.labels import METADATA, SCOPES, Labels, as_tags, categories, metadata_pairs, scoped
from memory.recall.recall import recall
from memory.snapshot import Snapshot
from memory.validation import validated
from memory.writing.editing import delete_memory, edit_memory
from memory.writing.forgetting import delete
from memory.writing.forms import add_memories
from memory.writing.remember import remember
from mnemoray.wire.items import SHARED_USER
from mnemoray.wire.memories import AddMemories, EditMemory, Memory
from mnemoray.wire.recall import Recall
from mnemoray.wire.remember import Remember

Json = dict[str, Any]
_EVENTS = {"created": "ADD", "imported": "ADD", "edited": "UPDATE"} | dict.fromkeys(
    ("deleted", "forgotten", "superseded"), "DELETE"
)


def add(engine: Engine, caller: Caller, request: requests.Add) -> Json:
    scope = request.filters.model_dump(exclude_none=True)
    for name, given in request.model_dump(include={"user_id", *SCOPES}, exclude_none=True).items():
        if scope.setdefault(name, given) != given:
            raise InvalidError(f"{name}: differs from the one in `filters`. Give it once.")
    user_id, _ = read_filters(scope)
    tags = as_tags(scope | {"metadata": request.metadata})
    at = None if request.timestamp is None else datetime.fromtimestamp(request.timestamp, UTC)
    messages = [message.model_copy(update={"timestamp": message.timestamp or at}) for message in request.messages]
    if not request.infer:
        said = (message for message in messages if message.role in ("user", "assistant") and message.content)
        notes = [{"text": message.content, "tags": tags, "valid_from": message.timestamp} for message in said]
        added = add_memories(engine, caller, validated(AddMemories, {"user_id": user_id, "memories": notes}))
        return {"results": [_shaped(memory, user_id) | {"event": "ADD"} for memory in added.memories]}
    kept = remember(engine, caller, validated(Remember, {"user_id": user_id, "messages": messages, "tags": tags}))
    sent = {message.id for message in kept.messages}
    results = [_shaped(memory, user_id) | {"event": _event(memory, sent)} for memory in kept.memories]
    return {"results": results, "messages": kept.messages, "degraded": kept.degraded}


def search(engine: Engine, caller: Caller, request: requests.Search) -> Json:
    """Only what is true now: mem0's callers have no way to tell what has been replaced."""
    user_id, meets = _selected(request)
    asked = validated(Recall, {"user_id": user_id, "query": request.query, "limit": request.top_k})
    asked.rerank, asked.filters.tag = request.rerank, list(required_tags(request.filters)) or None
    found = recall(engine, caller, asked, keep=lambda memory: memory.status == "active" and meets(memory))
    results = [_shaped(m, user_id) | {"score": round((1 + math.tanh(m.score / 4)) / 2, 4)} for m in found.memories]
    if request.fields:
        results = [{name: result.get(name) for name in request.fields} for result in results]
    return {"results": results, "degraded": found.degraded}


def get_all(engine: Engine, caller: Caller, request: requests.GetAll, page: requests.Page) -> Json:
    caller.require("read")
    bounds = {name: at for name, at in (("gte", request.start_date), ("lte", request.end_date)) if at is not None}
    user_id, meets = _selected(request, *([{"created_at": bounds}] if bounds else []))
    with engine.users.read(engine.users.find(caller, user_id)) as snapshot:
        matching = _matching(snapshot, caller, engine.clock(), meets)
        active = sorted((record for record in matching if record.status == "active"), key=lambda record: record.order)
        start = (page.page - 1) * page.page_size
        results = [_shaped(present(snapshot, record), user_id) for record in active[start : start + page.page_size]]
    return _paged(results, len(active), page)


def get(engine: Engine, caller: Caller, memory_id: str) -> Json:
    memory, changes = get_memory(engine, caller, memory_id), history(engine, caller, memory_id).history
    edited = max((entry.at for entry in changes if entry.action == "edited"), default=None)
    return _shaped(memory, _owner(engine, caller, memory_id)) | {"updated_at": edited}


def update(engine: Engine, caller: Caller, memory_id: str, request: requests.Update) -> Json:
    memory = edit_memory(engine, caller, memory_id, _edit(engine, caller, memory_id, request))
    return _shaped(memory, _owner(engine, caller, memory_id)) | {"updated_at": engine.clock()}


def update_batch(engine: Engine, caller: Caller, request: requests.BatchUpdate) -> Json:
    """Every id and field is checked first, and then each memory has a transaction of its own."""
    edits = [(one.memory_id, _edit(engine, caller, one.memory_id, one)) for one in request.memories]
    for memory_id, _ in edits:
        get_memory(engine, caller, memory_id)
    for memory_id, edit in edits:
        edit_memory(engine, caller, memory_id, edit)
    return {"message": f"{len(edits)} memories are updated."}


def delete_batch(engine: Engine, caller: Caller, request: requests.BatchDelete) -> Json:
    ids = dict.fromkeys(get_memory(engine, caller, one.memory_id).id for one in request.memories)
    for memory_id in ids:
        with suppress(NotFoundError):  # It went with the statement of an earlier one.
            delete_memory(engine, caller, memory_id)
    return {"message": f"{len(ids)} memories are deleted."}


def delete_all(engine: Engine, caller: Caller, request: requests.DeleteAll) -> Json:
    """In one transaction, replaced memories too. The user stays, and can write again at once."""
    caller.require("write")
    given = request.model_dump(exclude={"filters"}, exclude_none=True)
    parts = [part for part in (given, request.filters and _literal(request.filters)) if part]
    user_id, meets = read_filters({"AND": parts} if parts else {})
    slots = engine.policies.of(caller.tenant).slots
    if user := engine.users.find(caller, user_id):
        with engine.users.change(user, caller.cause("delete")) as change:
            # Deleting a fact can leave the rest of its statement behind as a note.
            while matching := _matching(change.snapshot, caller, change.now, meets):
                for record_id in [record.id for record in matching]:
                    if isinstance(record := change.snapshot.records.get(record_id), Kept):
                        delete(change, record, slots)
    return {"message": "The memories are deleted."}


def changes(engine: Engine, caller: Caller, memory_id: str) -> list[Json]:
    """Once a memory is deleted its changes are still listed, but without their words."""
    entries, user_id = history(engine, caller, memory_id).history, _owner(engine, caller, memory_id)
    listed: list[Json] = []
    old = None
    for entry in (entry for entry in entries if entry.action in _EVENTS):
        event = _EVENTS[entry.action]
        new = None if event == "DELETE" else entry.evidence or old
        ids = {"id": f"{memory_id}-{len(listed)}", "memory_id": memory_id, "user_id": user_id}
        times = dict.fromkeys(("created_at", "updated_at"), entry.at)
        listed.append({**ids, "event": event, "old_memory": old, "new_memory": new, **times})
        old = new
    return listed


def users(engine: Engine, caller: Caller, page: requests.Page) -> Json:
    """As with entities, only an admin lists across users."""
    caller.require("read" if caller.user_ref else "admin")
    start = (page.page - 1) * page.page_size
    epochs = reachable_epochs(engine, caller, page.page_size + 1, start)
    names = (id_of(engine, engine.users.at_epoch(epoch)) for epoch in epochs[: page.page_size])
    results = [{"id": name, "name": name, "type": "user"} for name in names if name and name != SHARED_USER]
    return _paged(results, start + len(epochs), page) | {"count": len(results)}


def _edit(engine: Engine, caller: Caller, memory_id: str, request: requests.Update) -> EditMemory:
    tags = None
    if request.metadata is not None:
        others = [tag for tag in get_memory(engine, caller, memory_id).tags if not tag.startswith(METADATA)]
        tags = others + as_tags({"metadata": request.metadata})
    return validated(EditMemory, {"text": request.text, "tags": tags})


def _selected(request: requests.Selection, *more: Json) -> tuple[str, Test]:
    beside = request.model_dump(include={"categories", "metadata"}, exclude_none=True)
    return read_filters({"AND": [request.filters, *more], **beside} if request.filters else {})


def _matching(snapshot: Snapshot, caller: Caller, now: datetime, meets: Test) -> list[Kept]:
    kept: chain[Kept] = chain(snapshot.statements.values(), snapshot.facts.values())
    visible = (record for record in kept if shown(record, caller, now))
    return [r for r in visible if meets(Labels(r.id, r.tags, r.domain, snapshot.statement_of(r).said_at))]


def _literal(text: str) -> Any:
    try:
        return {**ast.literal_eval(text)}
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        raise InvalidError("filters: must be an object.") from None


def _owner(engine: Engine, caller: Caller, memory_id: str) -> str | None:
    return id_of(engine, engine.users.owning(caller, memory_id))


def _event(memory: Memory, sent: set[str]) -> str:
    if memory.status == "superseded":
        return "DELETE"
    return "ADD" if sent.issuperset(memory.message_ids) else "UPDATE"


def _shaped(memory: Memory, user_id: str | None) -> Json:
    return {
        "id": memory.id,
        "memory": memory.text,
        "user_id": user_id,
        **{scope: values[-1] for scope in SCOPES if (values := scoped(memory.tags, scope))},
        "metadata": dict(metadata_pairs(memory.tags)) or None,
        "categories": categories(memory),
        "created_at": memory.said_at,
        "updated_at": None,
        **memory.model_dump(include={"kind", "status", "subject", "slot", "value"}),
    }


def _paged(results: list[Json], count: int, page: requests.Page) -> Json:
    before, after = (f"?page={page.page + step}&page_size={page.page_size}" for step in (-1, 1))
    links = {
        "next": after if page.page * page.page_size < count else None,
        "previous": before if page.page > 1 else None,
    }
    return {"count": count, **links, "results": results}
