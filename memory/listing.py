"""Records as the memories that callers see."""

import heapq
from collections.abc import Iterable
from datetime import datetime
from itertools import chain

from memory.access.caller import Caller
from memory.change import Change
from memory.engine import Engine
from memory.entities.records import Anchor, StoredEntity
from memory.errors import InvalidError, NotFoundError
from memory.identity.records import Shared
from memory.records import Fact, Record, Statement
from memory.snapshot import Snapshot
from memory.stores.rows import User
from mnemoray.wire.memories import ListMemories, Memory, MemoryPage

Kept = Fact | Statement
Listed = Kept | Anchor


def list_memories(engine: Engine, caller: Caller, request: ListMemories) -> MemoryPage:
    """Oldest first."""
    caller.require("read")
    user, after, now = engine.users.find(caller, request.user_id), int(request.cursor or 0), engine.clock()
    with engine.users.read(user) as snapshot:
        kept: Iterable[Listed] = chain(
            snapshot.statements.values(), snapshot.facts.values(), snapshot.of(Anchor).values()
        )
        wanted = (r for r in kept if r.order > after and request.status in ("all", r.status) and shown(r, caller, now))
        page = heapq.nsmallest(request.limit + 1, wanted, key=lambda record: record.order)
        memories = [_present_listed(snapshot, caller, record, now) for record in page[: request.limit]]
    if request.reveal:
        reveal(engine, caller, user, memories)
    return MemoryPage(memories=memories, next_cursor=str(page[-2].order) if len(page) > request.limit else None)


def get_memory(engine: Engine, caller: Caller, memory_id: str, *, whole: bool = False) -> Memory:
    caller.require("read")
    user = engine.users.owning(caller, memory_id)
    with engine.users.read(user) as snapshot:
        now = engine.clock()
        memory = _present_listed(snapshot, caller, find_listed(snapshot, caller, memory_id, now), now)
    if whole:
        reveal(engine, caller, user, [memory])
    return memory


def find_memory(snapshot: Snapshot, caller: Caller, memory_id: str, now: datetime) -> Kept:
    record = find_listed(snapshot, caller, memory_id, now)
    if isinstance(record, Anchor):
        raise InvalidError("An anchor can only be read or deleted.")
    return record


def find_listed(snapshot: Snapshot, caller: Caller, memory_id: str, now: datetime) -> Listed:
    record = snapshot.records.get(memory_id)
    if not isinstance(record, Listed) or not shown(record, caller, now):
        raise NotFoundError("No memory has this id.")
    return record


def shown(record: Listed, caller: Caller, now: datetime) -> bool:
    if isinstance(record, Fact) and record.slot in caller.withheld:
        return False
    return record.is_memory() and caller.sees(record.domain) and not record.lapsed(now)


def present_all(snapshot: Snapshot, caller: Caller, now: datetime, records: Iterable[Record | None]) -> list[Memory]:
    return [
        _present_listed(snapshot, caller, r, now) for r in records if isinstance(r, Listed) and shown(r, caller, now)
    ]


def tellable(change: Change, caller: Caller, records: Iterable[Record]) -> tuple[str, ...]:
    """The ids that a write may answer with. A key that cannot read is shown only the words that it has just sent."""

    def is_new(record: Record) -> bool:
        worded_id = record.evidence[0].statement_id if isinstance(record, Fact) else record.id
        return change.before.get(worded_id, record) is None

    return tuple(record.id for record in records if "read" in caller.scopes or is_new(record))


def present(snapshot: Snapshot, record: Kept, *, as_hit: bool = False) -> Memory:
    """As a search hit, a fact does not claim the messages of notes that repeat it: those are hits of their own."""
    statement = snapshot.statement_of(record)
    shared = {name: getattr(record, name) for name in ("id", "status", "source", "domain", "tags", "expires_at")}
    shared |= {"text": statement.text, "said_at": statement.said_at}
    marks = {"shared": "devices"} if snapshot.of(Shared) else {}
    if isinstance(record, Statement):
        outdated = sorted({fact.slot for fact in snapshot.citing(record.id) if fact.status == "superseded"})
        return Memory(
            **shared,
            kind="note",
            subject=record.speaker,
            valid_from=record.said_at,
            message_ids=list(record.message_ids),
            details=record.details | marks | ({"outdated": ", ".join(outdated)} if outdated else {}),
        )
    cited = (snapshot.statements[evidence.statement_id] for evidence in record.evidence)
    message_ids = (one.message_ids for one in cited if one is statement or not (as_hit and one.note))
    return Memory(
        **shared,
        kind="inference" if record.source == "inferred" else "fact",
        subject=record.subject,
        subject_id=record.subject_id,
        slot=record.slot,
        value=record.value,
        evidence=(record.evidence[0].start, record.evidence[0].end),
        confidence=round(record.confidence, 4),
        valid_from=record.valid_from,
        valid_until=record.valid_until,
        message_ids=list(dict.fromkeys(chain.from_iterable(message_ids))),
        details=statement.details | record.details | marks,
    )


def present_anchor(snapshot: Snapshot, caller: Caller, anchor: Anchor, now: datetime) -> Memory:
    details = {"period": "/".join(time.isoformat() for time in anchor.about)} if anchor.about else {}
    if (entity := snapshot.of(StoredEntity).get(anchor.entity_id or "")) and caller.sees(entity.domain):
        details |= {"entity_type": entity.type, "entity_id": entity.key}
    return Memory(
        **{name: getattr(anchor, name) for name in ("id", "status", "domain", "said_at", "expires_at", "message_ids")},
        kind="anchor",
        text=anchor.phrase,
        confidence=round(anchor.weight(now), 4),
        valid_from=anchor.said_at,
        details=details,
    )


def _present_listed(snapshot: Snapshot, caller: Caller, record: Listed, now: datetime) -> Memory:
    return present_anchor(snapshot, caller, record, now) if isinstance(record, Anchor) else present(snapshot, record)


def reveal(engine: Engine, caller: Caller, user: User | None, memories: Iterable[Memory]) -> None:
    """Puts the masked numbers back, and audits that they were shown."""
    caller.require("reveal")
    if user is None:
        return
    with engine.users.change(user, caller.cause("reveal")) as change:
        for memory in memories:
            record = change.snapshot.records.get(memory.id)
            if isinstance(record, Kept) and (numbers := change.snapshot.statement_of(record).numbers):
                for masked, whole in numbers:
                    memory.text = memory.text.replace(masked, whole, 1)
                    memory.value = memory.value and memory.value.replace(masked, whole, 1)
                memory.evidence = None
                change.log(memory.id, "revealed")
