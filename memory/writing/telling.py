"""Takes a request's messages in order: each becomes a statement to learn from, and a turn of the session."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from memory.clock import in_utc
from memory.session.session import Session
from memory.writing.claims import Occasion
from memory.writing.filing import is_sensitive_answer
from memory.writing.hearing import Heard
from memory.writing.learning import Learned, Learner
from memory.writing.notes import domain_of, is_plain, stricter
from memory.writing.resends import NOT_HISTORY, Receipts, Result
from memory.writing.statements import keep, new_statement
from mnemoray.wire.remember import Remember


@dataclass(frozen=True)
class Telling:
    learner: Learner
    request: Remember
    session_id: str
    session: Session

    def tell_all(self, heard: Sequence[Heard], receipts: Receipts) -> list[Result]:
        self.learner.change.set_timezone(self.request.timezone)
        results, placed, position = [], [], receipts.log.position
        for one in heard:
            message_id = receipts.id_of(one.sent.message, position)
            learned, unit = self._tell(one, message_id, position)
            results.append(Result(message_id, unit, learned.outcome, learned.reason))
            placed.append((one.sent, position, unit))
            position += one.sent.message.role not in NOT_HISTORY
        receipts.note_messages(placed, self.session.unit)
        return results

    def _tell(self, one: Heard, message_id: str, position: int) -> tuple[Learned, int]:
        """What was learned, and the unit that the message begins in."""
        if not one.is_turn:
            return Learned("skipped", one.refused or "empty"), max(self.session.unit, 0)
        message, change = one.sent.message, self.learner.change
        said_at = in_utc(message.timestamp, change.snapshot.zone()) if message.timestamp else change.now
        speaker = "assistant" if message.role == "assistant" else (self.request.group and message.name) or "user"
        about, domain = (
            self.session.values.work_out(one.masked.text, said_at, change.snapshot.zone()),
            self._domain(one),
        )
        learned = Learned("skipped", one.refused or "")
        if not one.refused:
            fields = {"speaker": speaker, "position": position, "message_ids": (message_id,), "domain": domain}
            learned = self._learn(one, self._occasion(one, said_at, about, fields))
        if stored := change.snapshot.statements.get(learned.statement_id or ""):
            domain = stored.domain
        text = "" if learned.asked_to_forget else one.masked.text
        return learned, self.session.add(speaker, text, one.starts, said_at, domain, learned.statement_id)

    def _domain(self, one: Heard) -> str:
        text, asked = one.masked.text, next(reversed(self.session.turns), None)
        stated = [(op.target, op.value) for op in one.reading.operations] if one.reading else []
        if is_plain(text, stated, self.learner.policy.slots):
            return domain_of(one.encoding, is_placed=True)
        if asked and asked.speaker == "assistant" and is_sensitive_answer(text, asked.text, asked.domain):
            return stricter(asked.domain, domain_of(one.encoding, is_placed=True))
        return domain_of(one.encoding)

    def _occasion(
        self, one: Heard, said_at: datetime, about: tuple[datetime, datetime] | None, fields: dict[str, object]
    ) -> Occasion:
        zone, now, tags = self.learner.change.snapshot.zone(), self.learner.change.now, tuple(self.request.tags)
        said = new_statement(one.masked, one.encoding, said_at, zone, now, session=self.session_id, tags=tags, **fields)
        said = replace(said, about=None if "recurs" in said.details else about)
        follows = next(
            (turn.statement_id for turn in reversed(self.session.turns) if turn.speaker == said.speaker), None
        )
        return Occasion(said, said_at, zone, now, tags, one.kept_previous, follows)

    def _learn(self, one: Heard, occasion: Occasion) -> Learned:
        """What a model could not do is left for the Keeper to finish."""
        if one.reading is None:
            unread = {"previous": occasion.previous, "follows": occasion.follows}
            said = replace(occasion.statement, untagged=True, writer_domains=self.learner.caller.domains, **unread)
            return Learned("queued", "tagger_unavailable", keep(self.learner.change, said)[0].id)
        learned = self.learner.learn(occasion, one.reading, self.session.values.order)
        if learned.outcome == "stored" and one.encoding is None:
            return learned._replace(outcome="queued", reason="encoder_unavailable")
        return learned
