"""What an agent should know: critical memories always, important ones under a deadline, then whatever fits."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from memory.access.caller import Caller
from memory.context.prompt import Prompt
from memory.context.tiers import Tiers
from memory.context.tokens import estimate_tokens
from memory.context.warm import Place, kept, place, warm
from memory.engine import Engine
from memory.errors import UnavailableError
from memory.freshness.tally import counted
from memory.freshness.trials import in_trials
from memory.privacy.masking import mask
from memory.recall.recall import find, prepare_search
from memory.recall.search import Search
from memory.session.reading import open_session
from memory.session.session import Session
from memory.stores.rows import User
from mnemoray.wire.fields import MAX_ITEMS
from mnemoray.wire.recall import Context, GetContext, Recall

_TOKENS_PER_HIT = 60
_FEWEST_HITS = 8


def context_json(engine: Engine, caller: Caller, request: GetContext) -> bytes:
    """As JSON, as a warm one is kept. If SQL is down it is empty and degraded, so that an agent can still greet."""
    caller.require("read")
    try:
        user = engine.users.find(caller, request.user_id)
        if user is None:
            return _json(Context(prompt="", tokens=0, memories=[]))
        caller = in_trials(engine, caller, request.user_id)
        if not is_standing(request):
            built = _assemble(engine, caller, user, request, *_important(engine, caller, user, request))
            return counted(engine, user, _json(built))
        return counted(engine, user, standing_context(engine, caller, user, request))
    except UnavailableError:
        return without_memory(engine)


def is_standing(request: GetContext) -> bool:
    """With no query and no session, the context depends only on the user's revision."""
    return not (request.session_id or (request.query or "").strip())


def warm_contexts(engine: Engine, asks: Sequence[tuple[Caller, GetContext]]) -> list[bytes | None]:
    """Many standing contexts, for one trip to each store. None is left to `context_json`, to build or to refuse."""
    refs = {}
    for number, (caller, request) in enumerate(asks):
        if "read" in caller.scopes and caller.reaches(
            caller.tenant, ref := engine.users.ref(caller.tenant, request.user_id)
        ):
            refs[number] = ref
    try:
        users, places = engine.users.find_many(list(set(refs.values()))), {}
        for number, (caller, request) in enumerate(asks):
            if user := users.get(refs.get(number, "")):
                places[number] = _place(engine, in_trials(engine, caller, request.user_id), user, request)
    except UnavailableError:
        return [without_memory(engine) if number in refs else None for number in range(len(asks))]
    answers: list[bytes | None] = [None] * len(asks)
    for (number, at), answer in zip(places.items(), kept(engine, list(places.values())), strict=True):
        answers[number] = answer and counted(engine, at.user, answer)
    return answers


def standing_context(engine: Engine, caller: Caller, user: User, request: GetContext) -> bytes:
    def build() -> tuple[bytes, datetime | None]:
        built = _assemble(engine, caller, user, request, None, None, [])
        return _json(built), min((memory.expires_at for memory in built.memories if memory.expires_at), default=None)

    return warm(engine, _place(engine, caller, user, request), build)


def _place(engine: Engine, caller: Caller, user: User, request: GetContext) -> Place:
    domains, versions = sorted(caller.domains or ()), engine.policies.of(user.tenant).versions
    return place(user, "context", (request.max_tokens, request.timezone, domains, versions, sorted(caller.withheld)))


def without_memory(engine: Engine) -> bytes:
    engine.meter.count("failed_loads")
    return _json(Context(prompt="", tokens=0, memories=[], degraded=["memory"]))


def _important(
    engine: Engine, caller: Caller, user: User, request: GetContext
) -> tuple[Search | None, Session | None, list[str]]:
    """Loads the session and encodes the query side by side. What misses the deadline is named."""
    deadline = time.monotonic() + engine.settings.context_deadline_s
    text = mask(request.query or "").text.strip()
    encoding = engine.pool.submit(engine.encoder.encode, [text], query=True) if text else None
    loading = engine.pool.submit(open_session, engine, caller, user, request.session_id) if request.session_id else None
    query, session, degraded = None, None, []
    try:
        session = loading.result(deadline - time.monotonic()) if loading else None
    except (UnavailableError, TimeoutError):
        degraded.append("session")
    if encoding:
        limit = min(MAX_ITEMS, max(_FEWEST_HITS, request.max_tokens // _TOKENS_PER_HIT))
        asked = Recall.model_construct(user_id=request.user_id, query=text, limit=limit, timezone=request.timezone)
        query, late = prepare_search(engine, caller, user, asked, text, encoding, deadline - time.monotonic())
        if session and (meant := session.values.meant_by(text, query.zone)):
            query = replace(query, text=f"{meant} {text}")
        degraded += late
    return query, session, degraded


def _assemble(
    engine: Engine,
    caller: Caller,
    user: User,
    request: GetContext,
    query: Search | None,
    session: Session | None,
    degraded: list[str],
) -> Context:
    prompt, policy = Prompt(request.max_tokens), engine.policies.of(user.tenant)
    with engine.users.read(user) as snapshot:
        zone = snapshot.zone(request.timezone)
        tiers = Tiers(snapshot, caller, policy.slots, policy.entity_types, zone, engine.clock(), prompt)
        if not tiers.critical():
            degraded.append("critical_over_budget")
        if query:
            tiers.referred_to(query.text)
        if session and not tiers.session(session):
            degraded.append("session_over_budget")
        if query:
            tiers.relevant((hit.record for hit in find(snapshot, query)), query.text)
        tiers.optional()
    text = prompt.text()
    memories, entities = list(prompt.memories.values()), list(prompt.entities.values())
    return Context(prompt=text, tokens=estimate_tokens(text), memories=memories, entities=entities, degraded=degraded)


def _json(built: Context) -> bytes:
    return built.model_dump_json().encode()
