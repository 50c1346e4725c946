"""The read path."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from itertools import islice

from memory.access.caller import Caller
from memory.clock import in_utc
from memory.engine import Engine
from memory.entities.records import Anchor
from memory.errors import UnavailableError
from memory.freshness.tally import count_recalls
from memory.freshness.trials import in_trials
from memory.language.terms import terms
from memory.listing import present, present_anchor, reveal, shown
from memory.privacy.masking import mask
from memory.recall.search import RERANK_DEPTH, Hit, Search, blend, search
from memory.snapshot import Snapshot
from memory.stores.rows import User
from memory.vectors.shortlist import with_shortlist
from mnemoray.wire.inference import Encoding
from mnemoray.wire.memories import Memory
from mnemoray.wire.recall import Recall, Recalled, ScoredMemory


def recall(engine: Engine, caller: Caller, request: Recall, keep: Callable[[Memory], bool] | None = None) -> Recalled:
    """`keep` is a filter that the index cannot apply."""
    caller.require("read")
    caller = in_trials(engine, caller, request.user_id)
    text = mask(request.query).text
    encoding = engine.pool.submit(engine.encoder.encode, [text], query=True)
    user = engine.users.find(caller, request.user_id)
    query, degraded = prepare_search(engine, caller, user, request, text, encoding)
    with engine.users.read(user) as snapshot:
        hits = _find_kept(snapshot, query, keep) if keep else find(snapshot, query)
        memories = {hit.record.id: present(snapshot, hit.record, as_hit=True) for hit in hits}
        anchors = _anchors(snapshot, caller, query) if "anchor" in (request.filters.kind or ()) else []
    if request.rerank and hits:
        try:
            hits = blend(hits, engine.encoder.rerank(text, [memories[h.record.id].text for h in hits[:RERANK_DEPTH]]))
        except UnavailableError:
            degraded.append("reranker")
    scored = [
        ScoredMemory(**vars(memories[hit.record.id]), score=round(hit.score, 4), signals=hit.signals)
        for hit in hits[: request.limit]
    ]
    scored = (anchors + scored)[: request.limit]
    count_recalls(engine, user, (memory.id for memory in scored))
    if request.reveal:
        reveal(engine, caller, user, scored)
    return Recalled(memories=scored, degraded=degraded)


def prepare_search(
    engine: Engine,
    caller: Caller,
    user: User | None,
    request: Recall,
    text: str,
    encoding: Future[list[Encoding]],
    deadline_s: float | None = None,
) -> tuple[Search, list[str]]:
    """Loads the user while the query is encoded. Without the encoding, the search goes by keywords and says so."""
    started = time.monotonic()
    with engine.users.read(user) as snapshot:
        zone = snapshot.zone(request.timezone)
    try:
        encoded, degraded = encoding.result(deadline_s)[0], []
    except (UnavailableError, TimeoutError):
        encoded, degraded = None, ["encoder"]
    times = {name: in_utc(at, zone) for name in ("since", "until") if (at := getattr(request.filters, name))}
    query = Search(
        text,
        encoded,
        engine.clock(),
        zone,
        limit=max(request.limit, RERANK_DEPTH) if request.rerank else request.limit,
        slots=engine.policies.of(caller.tenant).slots,
        filters=request.filters.model_copy(update=times),
        as_of=request.as_of and in_utc(request.as_of, zone),
        domains=caller.domains,
        withheld=caller.withheld,
        explain=request.explain,
    )
    if user is None or encoded is None:
        return query, degraded
    return with_shortlist(engine, user, query, deadline_s and deadline_s - (time.monotonic() - started))


def _find_kept(snapshot: Snapshot, query: Search, keep: Callable[[Memory], bool]) -> list[Hit]:
    limit = query.limit
    while True:
        hits = find(snapshot, replace(query, limit=limit))
        kept = list(islice((hit for hit in hits if keep(present(snapshot, hit.record))), query.limit))
        if len(kept) == query.limit or limit >= len(snapshot.records):
            return kept
        limit *= 8


def find(snapshot: Snapshot, query: Search) -> list[Hit]:
    return [hit for hit in search(snapshot, query) if not hit.record.lapsed(query.as_of or query.now)]


def _anchors(snapshot: Snapshot, caller: Caller, query: Search) -> list[ScoredMemory]:
    """A person has few, of a few words each, so shared words and freshness rank them. None has a slot or a tag."""
    filters, asked, found = query.filters, set(terms(query.text)), []
    if filters.slot or filters.tag or "user" not in (filters.subject or ["user"]):
        return []
    for anchor in snapshot.of(Anchor).values():
        in_time = (filters.since or anchor.said_at) <= anchor.said_at <= (query.as_of or anchor.said_at)
        in_time &= filters.until is None or anchor.said_at < filters.until
        in_domain = anchor.domain in (filters.domain or [anchor.domain])
        if anchor.status == "active" and in_time and in_domain and shown(anchor, caller, query.now):
            score = len(asked.intersection(terms(anchor.phrase))) + anchor.weight(query.now)
            found.append(
                ScoredMemory(**vars(present_anchor(snapshot, caller, anchor, query.now)), score=round(score, 4))
            )
    return sorted(found, key=lambda memory: -memory.score)
