"""What one statement does to a user's memory."""

import heapq
from dataclasses import dataclass
from dataclasses import replace as with_fields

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
from memory.writing.forgetting import cut, discard_statement, forget, overlapping
from memory.writing.notes import sort_out
from memory.writing.overrides import weigh_act
from memory.writing.statements import keep
from memory.writing.subjects import find_subject
from mnemoray.wire.inference import Operation, Reading
from mnemoray.wire.remember import Outcome

WORTH_A_REVIEW = 0.35
"""A tagger's weaker guesses would only flood the queue. Their statement is still a note."""
MAX_OPERATIONS = 100
"""From the tagger, for one message. Each fact shows the whole statement, so more would make answers quadratic."""


@dataclass(frozen=True)
class Learned:
    outcome: Outcome
    reason: str
    statement_id: str | None = None


@dataclass(frozen=True)
class Learner:
    change: Change
    caller: Caller
    policy: Policy
    review_below: float

    def learn(self, occasion: Occasion, reading: Reading, order: str | None = None) -> Learned:
        """`order` is the one that the session is about, for a rule that finds none in the message."""
        said = occasion.statement
        cause = self.caller.cause("message", "auto" if self.caller.key_id else "system")
        self.change.cause = replace(cause, model=reading.model, statement_id=said.id)
        matches = self.policy.rules.apply(said.text) if said.speaker != "assistant" else []
        reading, types = _joined(reading, matches, said), self.policy.entity_types
        if reading.kind == "vague" and (meant := settled_reference(self.change, self.caller, types, said)):
            said, reading = replace(said, details=said.details | meant), with_fields(reading, kind="statement")
        if self.asks_to_forget(reading):
            return self._obey(occasion, reading, matches, order)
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

    def asks_to_forget(self, reading: Reading) -> bool:
        return reading.kind == "forget" or bool(self._sure_forgets(reading))

    def _sure_forgets(self, reading: Reading) -> list[Operation]:
        """A span of small words alone ("my") names nothing, and would match nearly every statement."""
        sure = (op for op in reading.operations if op.action == "forget" and op.confidence >= self.review_below)
        return [op for op in sure if terms(op.value)]

    def _obey(self, occasion: Occasion, reading: Reading, matches: list[RuleMatch], order: str | None) -> Learned:
        """Forgets, then keeps whatever else the message tells, less the words that it asked to have forgotten."""
        if self._withdraw(occasion.statement):
            self.change.void_transcripts()  # The request went into its session unread.
        touched = sum(self._forget(occasion.statement, op) for op in self._sure_forgets(reading))
        others = [op for op in reading.operations if op.action != "forget"]
        if reading.kind != "statement" and not any(op.action == "assert" for op in others):
            return Learned("skipped", "forgotten" if touched else "nothing_matched_to_forget")
        learned = self._store(occasion, others, matches, order)
        spans = [op.evidence for op in reading.operations if op.action == "forget"]
        statements = self.change.snapshot.statements
        cut(self.change, statements[learned.statement_id or ""], spans, self.policy.slots)
        return learned if learned.statement_id in statements else Learned("skipped", "forgotten")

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
        fact = propose(change, claim, slots, self.review_below)
        if fact and fact.id == claim.id and fact.waits_for and occasion.previous and not change.deleted_words:
            return change.amend(fact, previous=occasion.previous)
        return fact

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


def _joined(reading: Reading, matches: list[RuleMatch], said: Statement) -> Reading:
    """The rules' operations and the tagger's. The assistant's words are never more than notes."""
    if said.speaker == "assistant":
        return with_fields(reading, operations=[], kind="request" if reading.kind == "forget" else reading.kind)
    ruled = [rule_operation(match) for match in matches]
    taken, is_ruled = {(op.target, op.value) for op in ruled}, overlapping([op.evidence for op in ruled])
    tagged = [op for op in reading.operations if (op.target, op.value) not in taken and not is_ruled(op.evidence)]
    surest = set(heapq.nlargest(MAX_OPERATIONS, range(len(tagged)), key=lambda index: tagged[index].confidence))
    tagged = [op for index, op in enumerate(tagged) if index in surest and op.confidence >= WORTH_A_REVIEW]
    kind = "forget" if any(op.action == "forget" for op in ruled) else reading.kind
    return with_fields(reading, kind=kind, operations=ruled + tagged)
