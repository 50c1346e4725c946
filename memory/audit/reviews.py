"""The review queue: facts that were too unsure, or clashed, wait here for a person."""

from msgspec.structs import replace
from sqlalchemy import select

from memory.access.caller import Caller
from memory.audit.records import Label
from memory.change import Change
from memory.engine import Engine
from memory.errors import ConflictError, InvalidError, NotFoundError
from memory.language.values import mentions
from memory.listing import find_memory, present, present_all
from memory.policy.slots import Slot
from memory.records import Fact, Statement, new_id
from memory.stores.schema import records
from memory.writing.arbitration import accept_waiting
from memory.writing.notes import refile, sort_out
from memory.writing.subjects import named_subject
from mnemoray.wire.memories import Memories
from mnemoray.wire.reviews import Decide, ListReviews, Review, Reviews

_DONE = {"approve": "approved", "correct": "corrected", "reject": "rejected"}


def list_reviews(engine: Engine, caller: Caller, request: ListReviews) -> Reviews:
    """Oldest first."""
    caller.require("review")
    query = select(records.c.id, records.c.owner).filter_by(task="review", tenant=caller.tenant)
    if request.user_id:
        one = engine.users.find(caller, request.user_id)
        query = query.filter_by(owner=one.epoch if one else "")
    reviews: list[Review] = []
    for row in engine.database.paged(query.where(records.c.id > (request.cursor or "")), records.c.id):
        user = engine.users.at_epoch(row.owner)
        if user is None or not caller.reaches(user.tenant, user.ref):
            continue
        with engine.users.read(user) as snapshot:
            fact = snapshot.facts.get(row.id)
            if fact and fact.waits_for == "review" and caller.sees(fact.domain):
                if len(reviews) == request.limit:
                    return Reviews(reviews=reviews, next_cursor=reviews[-1].id)
                memory, user_id = present(snapshot, fact), snapshot.profile.user_id
                reason, previous = fact.details["review"], fact.previous if caller.domains is None else None
                reviews.append(Review(id=fact.id, user_id=user_id, reason=reason, previous=previous, memory=memory))
    return Reviews(reviews=reviews)


def decide(engine: Engine, caller: Caller, review_id: str, request: Decide) -> Memories:
    """Returns the memories that the decision changed."""
    caller.require("review")
    user, slots = engine.users.owning(caller, review_id), engine.policies.of(caller.tenant).slots
    with engine.users.change(user, caller.cause("review")) as change:
        proposed = find_memory(change.snapshot, caller, review_id, change.now)
        if not isinstance(proposed, Fact):
            raise NotFoundError("No review has this id.")
        if proposed.waits_for != "review":
            raise ConflictError("This fact has been decided already. Edit the memory to change it.")
        statement = change.snapshot.statement_of(proposed)
        change.cause = replace(change.cause, confidence=1.0, statement_id=statement.id)
        fact = _corrected(change, proposed, statement, request, slots)
        change.put(_label(change, proposed, fact, request), "created")
        if request.decision == "reject":
            change.remove(proposed, "rejected")
        else:
            refile(change, statement, slots[fact.slot].domain)
            fact = replace(fact, confidence=1.0, domain=change.snapshot.statement_of(fact).domain)
            accept_waiting(change, fact, slots, _DONE[request.decision])
        sort_out(change, proposed.cites(), slots)
        return Memories(memories=present_all(change.snapshot, caller, change.now, change.changed()))


def _corrected(change: Change, fact: Fact, statement: Statement, request: Decide, slots: dict[str, Slot]) -> Fact:
    if request.decision == "reject":
        return fact
    name, evidence = request.slot or fact.slot, fact.evidence[0]
    if name not in slots:
        raise InvalidError(f"slot: must be one of {', '.join(slots)}.")
    value = fact.value
    if request.value and (spans := mentions(statement.text, request.value)):
        evidence = replace(evidence, start=spans[0][0], end=spans[0][1])
        value = statement.text[evidence.start : evidence.end]
    elif request.value in slots[name].choices:
        value = str(request.value)
    elif request.value:
        raise InvalidError("value: must be words that stand in the statement, or one of the slot's choices.")
    if not (accepted := slots[name].accept(value)):
        raise InvalidError(f"value: does not fit the schema of the slot {name}.")
    if request.subject:
        subject = named_subject(change.snapshot, request.subject)
        fact = replace(fact, subject=subject.role, subject_id=subject.id)
    return replace(fact, slot=name, value=accepted, evidence=(evidence, *fact.evidence[1:]))


def _label(change: Change, proposed: Fact, fact: Fact, request: Decide) -> Label:
    evidence = fact.evidence[0]
    return Label(
        id=new_id(),
        statement_id=evidence.statement_id,
        previous=proposed.previous,
        decision=request.decision,
        proposed_slot=proposed.slot,
        proposed_value=proposed.value,
        subject=fact.subject,
        slot=fact.slot,
        denial=fact.denial,
        start=evidence.start,
        end=evidence.end,
        decided_at=change.now,
    )
