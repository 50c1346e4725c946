"""The write path."""

import secrets
from functools import partial

from memory.access.caller import Caller
from memory.change import Change
from memory.engine import Engine
from memory.freshness.shortcuts import note_requests
from memory.limits.pace import Pace
from memory.listing import present_all, tellable
from memory.records import Record
from memory.session.session import load_session, save_session
from memory.stores.rows import User
from memory.writing.checks import run_first_checks
from memory.writing.finishing import encode_reworded
from memory.writing.hearing import mask_all, read_all
from memory.writing.learning import Learner
from memory.writing.resends import Answer, Receipts, Sent, hashed
from memory.writing.telling import Telling
from memory.writing.turns import in_turn
from mnemoray.wire.remember import MessageResult, Remember, Remembered

_DEFERRED = ["deferred", "tagger", "encoder"]


def remember(engine: Engine, caller: Caller, request: Remember, idempotency_key: str | None = None) -> Remembered:
    caller.require("write")
    user = engine.users.ensure(caller, request.user_id)
    session_id = request.session_id or user.sealer.digest("session id", idempotency_key or secrets.token_hex(16))
    attempt = partial(_write, engine, caller, user, request, session_id, idempotency_key)
    answer, degraded, user_now = in_turn((user.epoch, session_id), attempt)
    with engine.users.read(user_now) as snapshot:
        memories = present_all(snapshot, caller, engine.clock(), map(snapshot.records.get, answer.memory_ids))
    results = [MessageResult(**result._asdict()) for result in answer.messages]
    return Remembered(session_id=session_id, messages=results, memories=memories, degraded=degraded)


def _write(
    engine: Engine, caller: Caller, user: User, request: Remember, session_id: str, key: str | None
) -> tuple[Answer, list[str], User | None]:
    """Recognise resends, mask, read with the models, then learn and record it all in one transaction."""
    sent = [hashed(user, message) for message in request.messages]
    digest = _digest(user, request, session_id, sent)
    receipts = Receipts(engine.database.rows, user, key, session_id, [m.id for m in request.messages if m.id])
    if answer := receipts.earlier_answer(digest):
        return answer, [], engine.users.at_epoch(user.epoch)  # Its memories may have changed since.
    known = receipts.recognise(sent)
    fresh = [index for index in range(len(sent)) if index not in known]
    session, degraded = load_session(engine, user, session_id, receipts.log)
    policy = engine.policies.of(user.tenant)
    spoken = [sent[index].message.content or "" for index in fresh if sent[index].message.role in ("user", "assistant")]
    with engine.part(Pace).write(spoken) as deferred:
        heard = mask_all(engine, sent, fresh, session)
        down = _DEFERRED if deferred else read_all(engine, user.tenant, policy, heard, session)
        with engine.users.change(user, caller.cause("message", "auto")) as change:
            receipts.confirm(change.connection)
            learner = Learner(change, caller, policy, engine.settings.review_below)
            results = Telling(learner, request, session_id, session).tell_all(heard, receipts)
            note_requests(change, user, heard)
            changed = change.changed()
            answer = Answer(digest, _memory_ids(change, caller, changed), receipts.outcomes(sent, known, results))
            receipts.note_answer(answer)
            receipts.save(change.connection)
            session.scrub(change.snapshot, change.revision)
    degraded += save_session(engine, user, session_id, session)
    if not down:
        encode_reworded(engine, user, changed)
    unchecked = [] if run_first_checks(engine, user, changed) else ["business_check"]
    return answer, list(dict.fromkeys(degraded + down + unchecked)), user


def _digest(user: User, request: Remember, session_id: str, sent: list[Sent]) -> str:
    messages = [(one.content, one.message.id, one.message.timestamp) for one in sent]
    return user.sealer.digest(session_id, request.group, request.tags, messages)


def _memory_ids(change: Change, caller: Caller, changed: list[Record]) -> tuple[str, ...]:
    """What the request brought comes first, and what it ended after."""
    memories = [record for record in changed if record.is_memory()]
    return tellable(change, caller, sorted(memories, key=lambda record: change.before[record.id] is not None))
