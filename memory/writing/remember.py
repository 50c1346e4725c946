"""The write path."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from memory.access.caller import Caller
from memory.change import Change
from memory.clock import in_utc
from memory.engine import Engine
from memory.freshness.shortcuts import note_requests
from memory.limits.pace import Pace
from memory.listing import present_all, tellable
from memory.privacy.masking import mask
from memory.records import Fact, Record
from memory.session.session import Session, load_session, save_session
from memory.stores.rows import User
from memory.writing.checks import run_check
from memory.writing.claims import Occasion
from memory.writing.finishing import encode_reworded
from memory.writing.hearing import Heard, mask_all, read_all
from memory.writing.learning import Learned, Learner
from memory.writing.notes import domain_of
from memory.writing.resends import Answer, Receipts, Result, Seen, Sent
from memory.writing.statements import keep, new_statement
from memory.writing.turns import in_turn
from mnemoray.wire.remember import MessageResult, Remember, Remembered

_CHECKS_IN_THE_REQUEST = 3
_DEFERRED = ["deferred", "tagger", "encoder"]


def remember(engine: Engine, caller: Caller, request: Remember, idempotency_key: str | None = None) -> Remembered:
    caller.require("write")
    user = engine.users.ensure(caller, request.user_id)
    session_id = request.session_id or user.sealer.digest("session id", idempotency_key or secrets.token_hex(16))
    sent = [Sent(m, user.sealer.digest(m.role, m.name, _masked_for_hashing(m.content))) for m in request.messages]
    write = _Write(engine, caller, user, request, session_id, sent, idempotency_key)
    answer, degraded = in_turn((user.epoch, session_id), write.run)
    with engine.users.read(engine.users.at_epoch(user.epoch) if write.replayed else user) as snapshot:
        memories = present_all(snapshot, caller, engine.clock(), map(snapshot.records.get, answer.memory_ids))
    results = [MessageResult(**result._asdict()) for result in answer.messages]
    return Remembered(session_id=session_id, messages=results, memories=memories, degraded=degraded)


@dataclass
class _Write:
    engine: Engine
    caller: Caller
    user: User
    request: Remember
    session_id: str
    sent: list[Sent]
    key: str | None
    replayed: bool = False

    def run(self) -> tuple[Answer, list[str]]:
        """Recognise resends, mask, read with the models, then learn and record it all in one transaction."""
        engine, user = self.engine, self.user
        ids = [one.message.id for one in self.sent if one.message.id]
        receipts = Receipts(engine.database.rows, user, self.key, self.session_id, ids)
        if answer := receipts.earlier_answer(self._digest()):
            self.replayed = True
            return answer, []
        known = receipts.recognise(self.sent)
        fresh = [index for index in range(len(self.sent)) if index not in known]
        session, degraded = load_session(engine, user, self.session_id, receipts.log)
        policy = engine.policies.of(user.tenant)
        spoken = [self.sent[index].message for index in fresh]
        texts = [message.content or "" for message in spoken if message.role in ("user", "assistant")]
        with engine.part(Pace).write(texts) as deferred:
            heard = mask_all(engine, self.sent, fresh, session)
            session.state, down = (
                (session.state, _DEFERRED) if deferred else read_all(engine, user.tenant, policy, heard, session.state)
            )
            with engine.users.change(user, self.caller.cause("message", "auto")) as change:
                receipts.confirm(change.connection)
                learner = Learner(change, self.caller, policy, engine.settings.review_below)
                results = dict(zip(fresh, self._learn_all(learner, heard, session, receipts), strict=True))
                note_requests(change, user, heard)
                changed = change.changed()
                answer = Answer(
                    self._digest(), _memory_ids(change, self.caller, changed), self._outcomes(results, known)
                )
                receipts.note_answer(answer)
                receipts.save(change.connection)
                session.scrub(change.snapshot, change.revision)
        degraded += save_session(engine, user, self.session_id, session)
        if not down:
            encode_reworded(engine, user, changed)
        return answer, list(dict.fromkeys(degraded + down + self._check(changed)))

    def _learn_all(
        self, learner: Learner, heard: Sequence[Heard], session: Session, receipts: Receipts
    ) -> list[Result]:
        change = learner.change
        change.set_timezone(self.request.timezone)
        zone, position = change.snapshot.zone(), receipts.log.position
        results, placed = [], []
        for one in heard:
            message = one.sent.message
            message_id = message.id or self._id_at(position, message.role)
            learned, unit = self._learn(learner, one, session, zone, message_id, position)
            results.append(Result(message_id, unit, learned.outcome, learned.reason))
            placed.append((one.sent, position, unit))
            position += message.role not in ("system", "developer")
        receipts.note_messages(placed, session.unit)
        return results

    def _learn(
        self, learner: Learner, one: Heard, session: Session, zone: ZoneInfo, message_id: str, position: int
    ) -> tuple[Learned, int]:
        message, now, tags = one.sent.message, learner.change.now, tuple(self.request.tags)
        if not one.is_turn:
            return Learned("skipped", one.refused or "empty"), max(session.unit, 0)
        said_at = in_utc(message.timestamp, zone) if message.timestamp else now
        speaker = "assistant" if message.role == "assistant" else (self.request.group and message.name) or "user"
        domain, learned = domain_of(one.encoding), Learned("skipped", one.refused or "")
        about = session.values.work_out(one.masked.text, said_at, zone)
        if not one.refused:
            fields = {"speaker": speaker, "session": self.session_id, "position": position, "tags": tags}
            said = new_statement(one.masked, one.encoding, said_at, zone, now, message_ids=(message_id,), **fields)
            said = replace(said, about=None if "recurs" in said.details else about)
            if one.reading:
                occasion = Occasion(said, said_at, zone, now, tags, one.kept_previous)
                learned = learner.learn(occasion, one.reading, session.values.order)
            else:
                said = replace(said, untagged=True, previous=one.kept_previous, writer_domains=self.caller.domains)
                learned = Learned("queued", "tagger_unavailable", keep(learner.change, said)[0].id)
            if learned.outcome == "stored" and one.encoding is None:
                learned = Learned("queued", "encoder_unavailable", learned.statement_id)
            if stored := learner.change.snapshot.statements.get(learned.statement_id or ""):
                domain = stored.domain
        text = "" if one.reading and learner.asks_to_forget(one.reading) else one.masked.text
        return learned, session.add(speaker, text, one.starts, said_at, domain, learned.statement_id)

    def _outcomes(self, results: dict[int, Result], known: dict[int, Seen | int]) -> tuple[Result, ...]:
        for index, seen in sorted(known.items()):
            message = self.sent[index].message
            unit = seen.unit if isinstance(seen, Seen) else results[seen].unit
            position = seen.position if isinstance(seen, Seen) else 0
            results[index] = Result(
                message.id or self._id_at(position, message.role), unit, "duplicate", "already_seen"
            )
        return tuple(results[index] for index in range(len(self.sent)))

    def _check(self, changed: list[Record]) -> list[str]:
        """The Keeper takes over the rest, and whatever gets no answer."""
        waiting = [record.id for record in changed if isinstance(record, Fact) and record.waits_for == "check"]
        answered = all(run_check(self.engine, self.user, fact_id) for fact_id in waiting[:_CHECKS_IN_THE_REQUEST])
        return [] if answered else ["business_check"]

    def _id_at(self, position: int, role: str) -> str:
        return self.user.sealer.digest("message id", self.session_id, position, role)[:16]

    def _digest(self) -> str:
        messages = [(one.content, one.message.id, one.message.timestamp) for one in self.sent]
        return self.user.sealer.digest(self.session_id, self.request.group, self.request.tags, messages)


def _masked_for_hashing(content: str | None) -> tuple[object, ...]:
    """Not even a hash of a password is kept."""
    masked = mask(content or "")
    return masked.text, masked.numbers


def _memory_ids(change: Change, caller: Caller, changed: list[Record]) -> tuple[str, ...]:
    """What the request brought comes first, and what it ended after."""
    memories = [record for record in changed if record.is_memory()]
    return tellable(change, caller, sorted(memories, key=lambda record: change.before[record.id] is not None))
