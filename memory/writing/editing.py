"""Edits and deletes one memory."""

from msgspec.structs import replace

from memory.access.caller import Caller
from memory.change import Change
from memory.engine import Engine
from memory.entities.anchors import drop_anchor
from memory.entities.records import Anchor
from memory.errors import ConflictError, InvalidError
from memory.language.clauses import clauses
from memory.language.values import mentions
from memory.learning.serving import tagger_of
from memory.listing import Kept, find_listed, find_memory, present
from memory.policy.slots import Slots
from memory.policy.tenants import Policy
from memory.privacy.masking import Masked, mask
from memory.records import UNSORTED, Evidence, Fact, Statement, Wording, new_id
from memory.stores.rows import User
from memory.writing.finishing import encode_reworded
from memory.writing.forgetting import cut, delete, remainder, reword
from memory.writing.forms import read_form, try_encoding
from memory.writing.lookup import Claims
from memory.writing.notes import file_under, is_plain, no_lower, says_more, sort_out
from memory.writing.statements import encoded, new_statement
from mnemoray.wire.inference import Encoding, Operation, Utterance
from mnemoray.wire.memories import EditMemory, Memory, NewMemory


def delete_memory(engine: Engine, caller: Caller, memory_id: str) -> None:
    caller.require("write")
    user, slots = engine.users.owning(caller, memory_id), engine.policies.of(caller.tenant).slots
    with engine.users.change(user, caller.cause("delete")) as change:
        record = find_listed(change.snapshot, caller, memory_id, change.now)
        if isinstance(record, Anchor):
            drop_anchor(change, record)
        else:
            delete(change, record, slots)
        changed = change.changed()
    encode_reworded(engine, user, changed)


def edit_memory(engine: Engine, caller: Caller, memory_id: str, request: EditMemory) -> Memory:
    """The memory keeps its id. A fact whose new text no longer fills its slot becomes a note."""
    caller.require("write")
    if request.text is None and request.value is None:
        caller.require("read")  # The answer shows the memory's words.
    user, policy = engine.users.owning(caller, memory_id), engine.policies.of(caller.tenant)
    with engine.users.read(user) as snapshot:
        record = find_memory(snapshot, caller, memory_id, engine.clock())
    masked, operation = _read(engine, user, policy, record, request)
    (encoding,) = try_encoding(engine, [masked.text]) if masked else [None]
    with engine.users.change(user, caller.cause("edit")) as change:
        if type(current := find_memory(change.snapshot, caller, memory_id, change.now)) is not type(record):
            raise ConflictError("The memory was changed at the same moment. Read it, then edit again.")
        if masked and isinstance(current, Statement):
            _reword_note(change, current, masked, encoding, policy.slots)
        elif masked and isinstance(current, Fact):
            if request.text is None:
                current = _keep_the_rest(change, current, policy.slots)
            _reword_fact(change, current, masked, operation, encoding, policy.slots)
        edited = change.snapshot.facts.get(memory_id) or change.snapshot.statements[memory_id]
        if request.tags is not None:
            edited = change.update(edited, "edited", tags=tuple(request.tags))
        memory, changed = present(change.snapshot, edited), change.changed()
    encode_reworded(engine, user, changed)
    return memory


def _read(
    engine: Engine, user: User, policy: Policy, record: Kept, request: EditMemory
) -> tuple[Masked | None, Operation | None]:
    if request.value and isinstance(record, Fact):
        return read_form(NewMemory(text=request.text, slot=record.slot, value=request.value), policy.slots)
    if request.value:
        raise InvalidError("value: a note has none. Send `text`.")
    masked = mask(request.text) if request.text else None
    if masked is None or isinstance(record, Statement) or record.slot not in policy.slots:
        return masked, None
    (reading,) = tagger_of(engine, user.tenant).tag([Utterance(masked.text)], user.tenant, policy.descriptions)
    found = [op for op in reading.operations if op.target == record.slot]
    sure = [op for op in found if op.action == "assert" and op.confidence >= engine.settings.review_below]
    sure = [op for op in sure if (op.subject == "user") == (record.subject_id is None)]
    if sure and policy.slots[record.slot].accept(sure[0].value):
        best = next((op for op in sure if mentions(op.value, record.value)), sure[0])
        return read_form(NewMemory(text=request.text, slot=record.slot, value=best.value), policy.slots)
    return masked, None


def _reword_note(change: Change, note: Statement, masked: Masked, encoding: Encoding | None, slots: Slots) -> None:
    new = new_statement(masked, encoding, note.said_at, change.snapshot.zone(), change.now)
    earlier = (*note.earlier, Wording(change.revision, note.text))
    note = replace(note, earlier=earlier, numbers=masked.numbers + note.numbers, about=new.about, untagged=False)
    note = reword(change, note, masked.text, slots, "edited")
    note = replace(note, details=new.details, note=True, least_domain=_least_domain(note))
    note = encoded(note, encoding, no_lower(note.domain, encoding))
    file_under(change, change.amend(note))


def _keep_the_rest(change: Change, fact: Fact, slots: Slots) -> Fact:
    """A corrected fact stops showing its statement. The other sentences and clauses of that become a note."""
    old = change.snapshot.statement_of(fact)
    is_shown_anyway = old.note or any(
        other.id != fact.id and change.snapshot.statement_of(other) is old for other in change.snapshot.citing(old.id)
    )
    if not is_shown_anyway and says_more(text := remainder(old, fact), [fact], slots):
        rest = replace(old, id=new_id(), order=0, note=True, status="active", earlier=(), details={})
        numbers = tuple(number for number in old.numbers if number[0] in text)
        change.put(replace(rest, text=text, numbers=numbers, vectors=None, domain_vectors=None), "created")
        cut(change, old, [], slots, clauses(old.text))
    return change.snapshot.facts[fact.id]


def _reword_fact(
    change: Change, fact: Fact, masked: Masked, operation: Operation | None, encoding: Encoding | None, slots: Slots
) -> None:
    if fact.source == "sync" and fact.slot in slots and slots[fact.slot].owner == "sync":
        raise ConflictError(f"The business system owns the slot {fact.slot}. Change it there.")
    old = change.snapshot.statement_of(fact)
    plain = is_plain(masked.text, [(fact.slot, operation.value)] if operation else [], slots)
    fields = {"source": "form", "tags": fact.tags, "message_ids": old.message_ids, "speaker": old.speaker}
    fields |= {"domain": no_lower(fact.domain, encoding, is_placed=plain), "least_domain": _least_domain(old)}
    new = new_statement(masked, encoding, old.said_at, change.snapshot.zone(), change.now, **fields)
    if operation is None:
        delete(change, fact, slots, "unslotted")
        said = () if old.id in change.snapshot.records else (Wording(change.revision, old.text),)
        change.put(replace(new, id=fact.id, order=fact.order, earlier=said), "edited")
        return
    change.put(replace(new, note=False), "created")
    # The old statements stay as its evidence, for the history, and go when it is deleted.
    evidence = (Evidence(new.id, *operation.evidence, fact.since), *fact.evidence)
    earlier = (*fact.earlier, Wording(change.revision, fact.value))
    fact = replace(fact, value=operation.value, evidence=evidence, earlier=earlier, domain=new.domain, confidence=1.0)
    merged: set[str] = set()
    for twin in change.snapshot.view(Claims).with_value(fact, fact.slot):
        if twin.id != fact.id and twin.status == fact.status == "active":
            change.remove(twin, "merged")
            fact = replace(fact, evidence=fact.evidence + twin.evidence)
            merged |= twin.cites()
    change.put(fact, "edited", change.cause.about(new.id))
    sort_out(change, merged, slots)
    change.void_transcripts()


def _least_domain(statement: Statement) -> str:
    return statement.least_domain if statement.domain == UNSORTED else statement.domain
