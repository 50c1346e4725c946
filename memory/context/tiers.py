"""Which memories go into a context, and in what order."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from memory.access.caller import Caller
from memory.context.lines import label, memory_line, quoted, turn_line
from memory.context.prompt import ALWAYS, OTHER, RELEVANT, SESSION, Prompt, line_cost
from memory.context.things import anchor_line, entity_line
from memory.entities.matching import Phrase, mentioned
from memory.entities.people import facts_asked_for
from memory.entities.records import StoredEntity
from memory.entities.reference import refer
from memory.entities.store import present_entity
from memory.entities.types import Types, plain_status
from memory.entities.views import Shelf
from memory.identity.records import Shared
from memory.listing import Kept, present, present_anchor, shown
from memory.policy.slots import Slot
from memory.records import Fact, Record
from memory.session.session import Session, Turn
from memory.session.window import window
from memory.snapshot import Snapshot
from memory.writing.lookup import Lookup

SESSION_SHARE, CURRENT_UNIT_SHARE = 0.4, 0.8
MOST_MENTIONED = 5
_SHARED = "This memory is shared between devices. Anyone who uses them may have said these things."
_MISSES = 5
"""A tier stops after this many lines in a row have not fitted."""


class Standing(Lookup):
    """The facts that may be critical, so that a context need not look at all the others."""

    def keys(self, record: Record) -> Iterator[str]:
        if isinstance(record, Fact) and record.status == "active":
            yield "unconfirmed?" if "needs_confirmation" in record.details else record.slot


@dataclass(frozen=True)
class Tiers:
    snapshot: Snapshot
    caller: Caller
    slots: Mapping[str, Slot]
    types: Types
    zone: ZoneInfo
    now: datetime
    prompt: Prompt

    def critical(self) -> bool:
        """Health first, and the user before their people; then open tickets. Returns whether all of it fitted."""
        if self.snapshot.of(Shared) and self.snapshot.statements:
            self.prompt.add(ALWAYS, _SHARED)
        standing = self.snapshot.view(Standing)
        names = ["unconfirmed?", *(name for name, slot in self.slots.items() if slot.critical)]
        facts = [
            fact for name in names for fact in standing.under(name) if fact.subject == "user" or fact.domain == "health"
        ]
        facts.sort(key=lambda fact: (fact.subject != "user", fact.domain != "health", -fact.order))
        return all([self._add(ALWAYS, facts), self._add_entities(ALWAYS, self._open_entities())])

    def referred_to(self, query: str) -> None:
        """The things and people that the query speaks of."""
        reference = refer(self.snapshot, self.caller, Phrase(query, self.types), self.now)
        anchors = [reference.anchor] if reference.anchor else reference.anchors[:MOST_MENTIONED]
        entities = [self.snapshot.of(StoredEntity)[anchor.entity_id] for anchor in anchors if anchor.entity_id]
        entities += [match.entity for match in mentioned(reference.matches) if not (anchors and match.by_sort)]
        self._add_entities(RELEVANT, entities[:MOST_MENTIONED])
        for anchor in anchors:
            if self.prompt.add(RELEVANT, anchor_line(anchor, self.zone)):
                self.prompt.memories[anchor.id] = present_anchor(self.snapshot, self.caller, anchor, self.now)
        self._add(RELEVANT, facts_asked_for(self.snapshot, self.caller, query, self.slots, self.now), query)

    def session(self, session: Session) -> bool:
        """The current unit may take more than the session's share. Returns whether it fitted."""

        def cost(turn: Turn) -> int:
            return line_cost(turn_line(turn, self.zone))

        values = ", ".join(f"{label(name)}: {quoted(value)}" for name, value in session.values.shown(self.zone).items())
        if values:
            self.prompt.add(SESSION, f"Meant so far: {values}")
        current = sum(cost(turn) for turn in session.turns if turn.unit == session.turns[-1].unit)
        fits = current <= self.prompt.left * CURRENT_UNIT_SHARE
        turns = window(session.turns, cost, max(int(self.prompt.left * SESSION_SHARE), current if fits else 0))
        added = self.prompt.add(SESSION, *(turn_line(turn, self.zone) for turn in turns))
        return not session.turns or (fits and added)

    def relevant(self, found: Iterable[Kept], query: str) -> None:
        self._add(RELEVANT, found, query)

    def optional(self) -> None:
        """The profile, then other facts, then notes; the latest first."""
        standing = self.snapshot.view(Standing)
        single = (name for name, slot in self.slots.items() if not slot.several)
        self._add(OTHER, (fact for name in single for fact in standing.under(name)[::-1] if fact.subject == "user"))
        self._add(OTHER, reversed(self.snapshot.facts.values()))
        self._add(OTHER, reversed(self.snapshot.statements.values()))

    def _open_entities(self) -> list[StoredEntity]:
        shelf, found = self.snapshot.view(Shelf), []
        for name, kind in self.types.items():
            for status in shelf.statuses[name].difference(map(plain_status, kind.closed)) if kind.critical else ():
                found += shelf.with_status(name, status)
        return sorted(found, key=lambda entity: (entity.updated_at, entity.order), reverse=True)

    def _add_entities(self, heading: str, entities: Iterable[StoredEntity]) -> bool:
        for entity in entities:
            if entity.id not in self.prompt.entities and self.caller.sees(entity.domain):
                if not self.prompt.add(heading, entity_line(entity, self.zone)):
                    return False
                self.prompt.entities[entity.id] = present_entity(self.snapshot, entity)
        return True

    def _add(self, heading: str, records: Iterable[Kept], query: str | None = None) -> bool:
        misses, whole = 0, True
        for record in records:
            if (
                record.status != "active"
                or record.id in self.prompt.memories
                or not shown(record, self.caller, self.now)
            ):
                continue
            line = memory_line(self.snapshot, record, self.zone, query)
            if line and self.prompt.add(heading, line):
                misses, self.prompt.memories[record.id] = 0, present(self.snapshot, record)
            elif line:
                misses, whole = misses + 1, False
                if misses == _MISSES:
                    break
        return whole
