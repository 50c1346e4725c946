"""What an agent should know: critical memories always, important ones under a deadline, then whatever fits."""

import time
from dataclasses import replace
from datetime import datetime

from memory.access.caller import Caller
from memory.context.prompt import Prompt
from memory.context.tiers import Tiers
from memory.context.tokens import estimate_tokens
from memory.context.warm import warm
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


def context(engine: Engine, caller: Caller, request: GetContext) -> Context:
    return Context.model_validate_json(context_json(engine, caller, request))


def context_json(engine: Engine, caller: Caller, request: GetContext) -> bytes:
    """As JSON, as a warm one is kept. If SQL is down it is empty and degraded, so that an agent can still greet."""
    caller.require("read")
    try:
        user = engine.users.find(caller, request.user_id)
        if user is None:
            return _json(Context(prompt="", tokens=0, memories=[]))
        caller = in_trials(engine, caller, request.user_id)
        if request.session_id or (request.query or "").strip():
            built = _assemble(engine, caller, user, request, *_important(engine, caller, user, request))
            return counted(engine, user, _json(built))
        return counted(engine, user, standing_context(engine, caller, user, request))
    except UnavailableError:
        engine.meter.count("failed_loads")
        return _json(Context(prompt="", tokens=0, memories=[], degraded=["memory"]))


def standing_context(engine: Engine, caller: Caller, user: User, request: GetContext) -> bytes:
    """With no query and no session, it depends only on the user's revision."""

    def build() -> tuple[bytes, datetime | None]:
        built = _assemble(engine, caller, user, request, None, None, [])
        return _json(built), min((memory.expires_at for memory in built.memories if memory.expires_at), default=None)

    domains, versions = sorted(caller.domains or ()), engine.policies.of(user.tenant).versions
    asked = request.max_tokens, request.timezone, domains, versions, sorted(caller.withheld)
    return warm(engine, user, "context", asked, build)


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
