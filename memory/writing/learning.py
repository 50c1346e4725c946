"""What one statement does to a user's memory."""

from dataclasses import dataclass
from dataclasses import replace as with_fields
from typing import NamedTuple

from msgspec.structs import replace

from memory.access.caller import Caller
from memory.change import Change
from memory.entities.anchors import forget_anchors, note_anchors, settled_reference
from memory.language.terms import terms
from memory.policy.rules import CLEAR, SLOT_ACTIONS, RuleMatch
from memory.policy.tenants import Policy
from memory.records import Fact, Statement
from memory.writing.admission import PASSING_LIFE, refuse_read
from memory.writing.arbitration import overruled, propose
from memory.writing.checks import open_check
from memory.writing.claims import Occasion, draw_claim, in_order, rule_operation
from memory.writing.forgetting import cut, delete, discard_statement, forget
from memory.writing.lookup import Claims
from memory.writing.notes import sort_out
from memory.writing.overrides import weigh_act
from memory.writing.pointing import Pointer, is_retraction, with_one_ending
from memory.writing.statements import keep
from memory.writing.subjects import find_subject
from memory.writing.weighing import DOUBTED, is_addition, is_sweeping, speaks_broadly, weigh, weigh_match
from mnemoray.wire.inference import Operation, Reading
from mnemoray.wire.remember import Outcome


class Learned(NamedTuple):
    outcome: Outcome
    reason: str
    statement_id: str | None = None
    asked_to_forget: bool = False
    """Then its words are kept out of the session too."""


@dataclass(frozen=True)
class Learner:
    change: Change
    caller: Caller
    policy: Policy
    review_below: float

    def learn(self, occasion: Occasion, reading: Reading, order: str | None = None) -> Learned:
        """`order` is the one that the session is about, for a rule that finds none in the message."""
        said, types = occasion.statement, self.policy.entity_types
        cause = self.caller.cause("message", "auto" if self.caller.key_id else "system")
        self.change.cause = replace(cause, model=reading.model, statement_id=said.id)
        pointer = Pointer(self.change.snapshot, self.caller, occasion, self.policy.slots)
        if said.speaker != "assistant" and is_retraction(said.text):
            if not pointer.retracts_clearly():
                self._withdraw(said)
                return Learned("skipped", "confirm_to_forget")
            return self._retract(said, pointer.last_statement())._replace(asked_to_forget=True)
        reading, matches = self._read(said, reading, pointer)
        if reading.kind == "vague" and (meant := settled_reference(self.change, self.caller, types, said)):
            said, reading = replace(said, details=said.details | meant), with_fields(reading, kind="statement")
        if reading.kind == "forget" or self._sure_forgets(reading):
            return self._obey(occasion, reading, matches, order)._replace(asked_to_forget=True)
        reading = with_fields(reading, operations=[op for op in reading.operations if op.action != "forget"])
        if reading.kind == "passing" and not reading.operations:
            said = replace(said, passing=True, expires_at=occasion.said_at + PASSING_LIFE)
        if reason := refuse_read(said.text, reading) or ("expired" if said.lapsed(occasion.now) else None):
            self._withdraw(said)
            learned = Learned("skipped", reason)
        else:
            learned = self._store(with_fields(occasion, statement=said), reading.operations, matches, order)
        if learned.reason not in ("secret", "expired"):
            note_anchors(self.change, self.caller, types, said, learned.statement_id)
        return learned

    def _read(self, said: Statement, reading: Reading, pointer: Pointer) -> tuple[Reading, list[RuleMatch]]:
        """The tagger's reading, joined with the rules'. The assistant's words are never more than notes."""
        if said.speaker == "assistant":
            return with_fields(reading, operations=[], kind="request" if reading.kind == "forget" else reading.kind), []
        found = [weigh_match(said.text, match) for match in self.policy.rules.apply(said.text)]
        matches, reading = pointer.settle(found, reading), with_one_ending(reading, found)
        ruled = [*map(rule_operation, matches), *pointer.corrections(reading)]
        return weigh(said.text, pointer.with_people(reading), ruled, self.policy.slots), matches

    def _sure_forgets(self, reading: Reading) -> list[Operation]:
        """A span of small words alone ("my") names nothing, and would match nearly every statement."""
        sure = (op for op in reading.operations if op.action == "forget" and op.confidence >= self.review_below)
        return [op for op in sure if terms(op.value) and not is_sweeping(op.value)]

    def _retract(self, said: Statement, last: Statement | None) -> Learned:
        self._withdraw(said)
        self.change.void_transcripts()  # The words may be in the session, though they were never stored.
        if last is None:
            return Learned("skipped", "nothing_matched_to_forget")
        for fact in self.change.snapshot.citing(last.id):
            is_its_own = fact.source != "sync" and set(fact.cites()) == {last.id}
            if is_its_own and self.caller.sees(fact.domain) and fact.id in self.change.snapshot.facts:
                delete(self.change, self.change.snapshot.facts[fact.id], self.policy.slots, "forgotten")
        if left := self.change.snapshot.statements.get(last.id):
            delete(self.change, left, self.policy.slots, "forgotten")
        return Learned("skipped", "forgotten")

    def _obey(self, occasion: Occasion, reading: Reading, matches: list[RuleMatch], order: str | None) -> Learned:
        """Forgets, then keeps whatever else the message tells, less the words that it asked to have forgotten."""
        if self._withdraw(occasion.statement):
            self.change.void_transcripts()  # The request went into its session unread.
        touched = sum(self._forget(occasion.statement, op) for op in self._sure_forgets(reading))
        asked = [op for op in reading.operations if op.action == "forget"]
        others = [op for op in reading.operations if op.action != "forget"]
        if reading.kind != "statement" and not any(op.action == "assert" for op in others):
            return Learned("skipped", "forgotten" if touched else self._why_not_forgotten(occasion.statement, asked))
        learned = self._store(occasion, others, matches, order)
        statements = self.change.snapshot.statements
        cut(self.change, statements[learned.statement_id or ""], [op.evidence for op in asked], self.policy.slots)
        return learned if learned.statement_id in statements else Learned("skipped", "forgotten")

    def _why_not_forgotten(self, said: Statement, asked: list[Operation]) -> str:
        """No model's guess deletes everything, and an unsure one deletes nothing. The agent must ask the person."""
        held_back = [
            op for op in asked if is_sweeping(op.value) or (op.confidence < self.review_below and terms(op.value))
        ]
        return (
            "confirm_to_forget"
            if held_back or (not asked and speaks_broadly(said.text))
            else "nothing_matched_to_forget"
        )

    def _store(
        self, occasion: Occasion, operations: list[Operation], matches: list[RuleMatch], order: str | None
    ) -> Learned:
        change, slots = self.change, self.policy.slots
        filled = [slots[op.target].domain for op in operations if op.target in slots]
        statement, is_new = keep(change, occasion.statement, filled)
        occasion, cause = with_fields(occasion, statement=statement), replace(change.cause, statement_id=statement.id)
        rules = {rule_operation(match): match for match in matches}
        facts, reason = [], "passing" if statement.passing else "note"
        for operation, name in in_order(operations):
            if (claim := draw_claim(change.snapshot, occasion, operation, name, slots)) is None:
                continue
            match = rules.get(operation)
            trigger = f"rule {match.rule}" if match else "tagger"
            change.cause = replace(cause, trigger=trigger, confidence=claim.confidence)
            if overruled(change, claim, slots):
                reason = "slot_owned_by_sync"
            elif fact := self._apply(claim, operation, match, occasion, order):
                facts.append(fact)
        change.cause = cause
        sort_out(change, [statement.id], slots)
        restated = all(change.before.get(fact.id, fact) or len(fact.evidence) > 1 for fact in facts)
        if not is_new and restated:
            return Learned("duplicate", "same_words", statement.id)
        if facts and restated and not change.snapshot.statements[statement.id].note:
            return Learned("duplicate", "restated", statement.id)
        if facts:
            reason = "review" if any(fact.waits_for == "review" for fact in facts) else "fact"
        return Learned("stored", reason, statement.id)

    def _apply(
        self, claim: Fact, operation: Operation, match: RuleMatch | None, occasion: Occasion, order: str | None
    ) -> Fact | None:
        change, slots = self.change, self.policy.slots
        if operation.action == "act":
            return weigh_act(change, claim, slots) if claim.confidence >= self.review_below else None
        if match and (match.action not in {*SLOT_ACTIONS, CLEAR} or slots[claim.slot].business):
            claim = replace(claim, subject_id=match.reference or order)
            return open_check(change, claim, self.policy, self.review_below)
        if not match and self._has_no_room(claim, operation, occasion.statement.text):
            claim = replace(claim, confidence=claim.confidence * DOUBTED)
        fact = propose(change, claim, slots, self.review_below)
        if fact and fact.id == claim.id and fact.waits_for and occasion.previous and not change.deleted_words:
            return change.amend(fact, previous=occasion.previous)
        return fact

    def _has_no_room(self, claim: Fact, operation: Operation, text: str) -> bool:
        """Whether it is told as one more value, of a slot that holds only one and is filled."""
        if claim.denial or self.policy.slots[claim.slot].several or not is_addition(text, operation.evidence):
            return False
        in_slot = self.change.snapshot.view(Claims).in_slot(claim.subject, claim.subject_id, claim.slot)
        return any(fact.status == "active" for fact in in_slot)

    def _forget(self, said: Statement, operation: Operation) -> int:
        subject = find_subject(self.change.snapshot, said.speaker, operation.subject)
        if subject is None:
            return 0
        touched = forget(self.change, self.caller, subject, operation.target, operation.value, self.policy.slots)
        return touched + forget_anchors(self.change, self.caller, operation.value)

    def _withdraw(self, said: Statement) -> bool:
        """Returns whether it was in the store, as it is only if it came while the tagger was down."""
        if was_stored := said.id in self.change.snapshot.records:
            discard_statement(self.change, said, self.policy.slots, "refused")
        return was_stored
