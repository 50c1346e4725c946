"""What an agent calls on every turn."""

from functools import partial
from typing import Annotated

from fastapi import Query, Request, Response

from deployments.routing import IdempotencyKey, in_thread, new_router
from deployments.together import Together
from memory.access.caller import Caller
from memory.context.context import context_json, is_standing, warm_contexts
from memory.context.preferences import preferences
from memory.engine import Engine
from memory.recall.recall import recall
from memory.writing.extract import extract
from memory.writing.remember import remember
from mnemoray.wire.fields import Id
from mnemoray.wire.recall import Context, GetContext, Preferences, Recall, Recalled
from mnemoray.wire.remember import Extract, Extracted, Remember, Remembered

router = new_router("conversation")


@router.post("/context", response_model=Context)
async def get_context(http: Request, body: GetContext) -> Response:
    """What an agent should know, as a prompt of at most `max_tokens`."""
    engine, caller = http.app.state.engine, http.scope["caller"]
    answer = await engine.part(_warm_contexts).run(caller.tenant, (caller, body)) if is_standing(body) else None
    return Response(answer or await in_thread(context_json, engine, caller, body), media_type="application/json")


def _warm_contexts(engine: Engine) -> Together[tuple[Caller, GetContext], bytes | None]:
    return Together(partial(warm_contexts, engine))


@router.post("/recall")
def recall_memories(engine: Engine, caller: Caller, body: Recall) -> Recalled:
    """Searches one user's memories, best first."""
    return recall(engine, caller, body)


@router.post("/remember")
def remember_messages(
    engine: Engine, caller: Caller, body: Remember, idempotency_key: IdempotencyKey = None
) -> Remembered:
    """Learns from a conversation's messages, and says what became of each."""
    return remember(engine, caller, body, idempotency_key)


@router.post("/extract")
def extract_memories(engine: Engine, caller: Caller, body: Extract) -> Extracted:
    """What each text would yield. Nothing is stored."""
    return extract(engine, caller, body)


@router.get("/preferences")
def get_preferences(engine: Engine, caller: Caller, user_id: Annotated[Id, Query()]) -> Preferences:
    """A user's likes and dislikes as vectors."""
    return preferences(engine, caller, user_id)
