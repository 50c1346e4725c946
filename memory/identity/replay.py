"""Replays one user's records into another's, through arbitration, as if they had been said there."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from memory.audit.records import Label
from memory.change import Change
from memory.policy.slots import Slot
from memory.records import Evidence, Fact, Statement, new_id
from memory.snapshot import Snapshot
from memory.writing.arbitration import propose
from memory.writing.lookup import Claims
from memory.writing.notes import sort_out
from memory.writing.statements import keep
from memory.writing.subjects import find_subject


class Replay:
    def __init__(self, change: Change, source: Snapshot, slots: Mapping[str, Slot]) -> None:
        self._change, self._source, self._slots = change, source, slots
        self.people = _same_people(source, change.snapshot)
        """From the source's subject ids to the target's."""
        self.ids: dict[str, str] = {}
        """From the source's statements and facts to those that now hold them."""

    def run(self) -> None:
        """Inferences stay behind. They are drawn again from the merged events."""
        change, source = self._change, self._source
        said = [s for s in source.statements.values() if s.source != "inferred" and not s.lapsed(change.now)]
        for statement in said:
            self.ids[statement.id] = keep(change, replace(statement, id=new_id(), order=0, denies=(), earlier=()))[0].id
        facts = [f for f in source.facts.values() if f.source != "inferred" and f.cites() <= self.ids.keys()]
        argued = {f.id: f for f in facts if f.settled and f.slot in self._slots and "overrides" not in f.details}
        claims = [(claim, fact) for fact in argued.values() for claim in self._claims(fact)]
        denials = [(claim, None) for statement in said for claim in self._denials(statement)]
        for claim, origin in sorted([*denials, *claims], key=lambda pair: pair[0].since):
            # Their confidence has passed review once already.
            if (holder := propose(change, claim, self._slots, review_below=0)) and origin:
                self.ids[origin.id] = holder.id
        for fact in facts:
            if fact.id not in argued:
                self._copy(fact)
        self._keep_ended(argued)
        for label in source.of(Label).values():
            if label.statement_id in self.ids:
                change.put(replace(label, id=new_id(), order=0, statement_id=self.ids[label.statement_id]), "merged")
        sort_out(change, [self.ids[statement.id] for statement in said], self._slots)

    def _claims(self, fact: Fact) -> Iterator[Fact]:
        """One for each time that it was said, since a rival may fall between two of them."""
        opened = replace(fact, status="active", valid_until=None, ended_at=None, ended_by=None)
        for evidence in fact.evidence:
            valid_from = fact.valid_from if evidence.true_at == fact.since else evidence.true_at
            yield self._moved(replace(opened, evidence=(evidence,), valid_from=valid_from))

    def _denials(self, statement: Statement) -> Iterator[Fact]:
        for denial in statement.denies:
            if denial.slot in self._slots:
                claim = Fact(
                    id="",
                    subject=denial.subject,
                    subject_id=denial.subject_id,
                    slot=denial.slot,
                    value=denial.value,
                    evidence=(Evidence(statement.id, 0, len(statement.text), denial.true_at),),
                    valid_from=denial.true_at,
                    stored_at=statement.stored_at,
                    denial=True,
                )
                yield self._moved(claim)

    def _copy(self, fact: Fact) -> None:
        """What waits, is archived or is an exception has no rivals."""
        details = fact.details | {
            name: self.ids.get(fact.details[name], "") for name in fact.details.keys() & {"overrides"}
        }
        copy = replace(self._moved(fact), details=details, ended_by=self.ids.get(fact.ended_by or ""))
        self.ids[fact.id] = self._change.put(copy, "created").id
        if copy.waits_for == "review":
            self._change.announce("review.requested", memory_id=copy.id)

    def _keep_ended(self, argued: Mapping[str, Fact]) -> None:
        """What ended a fact may have been deleted since. The fact must not come back for that."""
        change, still_true = self._change, {self.ids.get(f.id) for f in argued.values() if f.status == "active"}
        for fact in argued.values():
            held = change.snapshot.facts.get(self.ids.get(fact.id, ""))
            is_new = held and held.id not in still_true and change.before[held.id] is None
            if held and is_new and held.status == "active":
                change.amend(held, status="superseded", ended_at=fact.ended_at, valid_until=fact.valid_until)

    def _moved(self, fact: Fact) -> Fact:
        evidence = tuple(replace(one, statement_id=self.ids[one.statement_id]) for one in fact.evidence)
        domain = self._change.snapshot.statements[evidence[0].statement_id].domain
        subject_id = self.people.get(fact.subject_id or "", fact.subject_id)
        return replace(fact, id=new_id(), order=0, evidence=evidence, domain=domain, subject_id=subject_id, earlier=())


def _same_people(source: Snapshot, target: Snapshot) -> dict[str, str]:
    """The visitor's daughter is the user's daughter, as far as role, rank and name tell. Two never become one."""
    names = {fact.subject_id: fact.value for fact in source.view(Claims).names() if fact.status == "active"}
    people: dict[str, str] = {}
    for fact in source.facts.values():
        if fact.subject != "user" and fact.subject_id and fact.subject_id not in people:
            who = f"{fact.details.get('which', '')} {fact.subject}".strip()
            same = find_subject(target, fact.details.get("of", "user"), who, names.get(fact.subject_id))
            people[fact.subject_id] = (
                same.id if same and same.id and same.id not in people.values() else fact.subject_id
            )
    return people
