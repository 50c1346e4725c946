"""Memories that a caller states outright. No tagger reads them, but secrets are still masked."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from memory.access.caller import Caller
from memory.change import Change
from memory.clock import in_utc
from memory.engine import Engine
from memory.errors import ConflictError, ForbiddenError, InvalidError, UnavailableError
from memory.language.values import mentions
from memory.listing import Kept, present_all, tellable
from memory.policy.slots import Slots
from memory.privacy.masking import Masked, mask
from memory.stores.rows import User
from memory.writing.admission import SECRET
from memory.writing.arbitration import overruled, settle
from memory.writing.claims import Occasion, new_fact
from memory.writing.notes import domain_of, is_plain, sort_out
from memory.writing.resends import Answer, Receipts
from memory.writing.statements import keep, new_statement
from memory.writing.subjects import Subject, named_subject
from memory.writing.turns import in_turn
from mnemoray.wire.inference import Encoding, Operation
from mnemoray.wire.memories import AddMemories, Memories, NewMemory


def add_memories(engine: Engine, caller: Caller, request: AddMemories, idempotency_key: str | None = None) -> Memories:
    caller.require("write")
    slots = engine.policies.of(caller.tenant).slots
    forms = [read_form(new, slots, f"memories.{index}.") for index, new in enumerate(request.memories)]
    named = [new.domain for new in request.memories if new.domain]
    synced = [slots[new.slot].domain for new in request.memories if new.slot and new.source == "sync"]
    if synced:
        caller.require_every_user("Speaking for the business system with `source: sync`")
    if not all(map(caller.sees, named + synced)):
        raise ForbiddenError("This key is confined to other domains.")
    user = engine.users.ensure(caller, request.user_id)
    attempt = partial(_add_once, engine, caller, user, request, forms, idempotency_key)
    answer = in_turn((user.epoch, idempotency_key or object()), attempt)
    with engine.users.read(engine.users.at_epoch(user.epoch)) as snapshot:
        records = map(snapshot.records.get, answer.memory_ids)
        return Memories(memories=present_all(snapshot, caller, engine.clock(), records))


def read_form(new: NewMemory, slots: Slots, field: str = "") -> tuple[Masked, Operation | None]:
    """The statement's masked words, and the fact in them."""
    if new.slot is None:
        return mask(new.text or ""), None
    if new.slot not in slots:
        raise InvalidError(f"{field}slot: must be one of {', '.join(slots)}; or add yours with PUT /v1/slots.")
    label = f"{new.slot.replace('_', ' ')}: "  # The slot's name can tell that a number is an account's.
    labelled, slot = mask(f"{label}{new.value}"), slots[new.slot]
    said = labelled.text.removeprefix(label).strip()
    if SECRET in said:
        raise InvalidError(f"{field}value: looks like a password or key, and those are never stored.")
    if not (value := slot.accept(said)):
        wanted = f"be one of {', '.join(slot.choices)}" if slot.choices else f"match {slot.pattern}"
        raise InvalidError(f"{field}value: must {wanted}.")
    masked = mask(new.text) if new.text else labelled
    span = (mentions(masked.text, said) or [(0, len(masked.text))])[-1]
    return masked, Operation("assert", new.subject, new.slot, value, span, 1.0)


def try_encoding(engine: Engine, texts: Sequence[str]) -> Sequence[Encoding | None]:
    try:
        return engine.encoder.encode(texts)
    except UnavailableError:
        return [None] * len(texts)


def put_form(
    change: Change,
    new: NewMemory,
    form: tuple[Masked, Operation | None],
    encoding: Encoding | None,
    slots: Slots,
    subject: Subject | None = None,
) -> Kept:
    (masked, operation), zone = form, change.snapshot.zone()
    said_at = in_utc(new.valid_from, zone) if new.valid_from else change.now
    stated = [(operation.target, operation.value)] if operation else []
    domain = new.domain or domain_of(encoding, is_placed=is_plain(masked.text, stated, slots))
    fields = {"source": new.source, "tags": tuple(new.tags), "domain": domain}
    said = new_statement(masked, encoding, said_at, zone, change.now, **fields)
    if new.expires_at:
        said = replace(said, passing=True, expires_at=in_utc(new.expires_at, zone))
    statement, _ = keep(change, said, [slots[operation.target].domain] if operation else [])
    if operation is None:
        return statement
    change.cause = change.cause.about(statement.id)
    subject = subject or named_subject(change.snapshot, new.subject)
    occasion = Occasion(statement, said_at, zone, change.now, tuple(new.tags))
    claim = new_fact(occasion, subject, operation, said_at, slots[operation.target])
    if overruled(change, claim, slots):
        raise ConflictError(f"The business system owns the slot {claim.slot}. Set it there, or send `source: sync`.")
    fact = settle(change, claim, slots)
    sort_out(change, [statement.id], slots)
    change.cause = change.cause.about(None)
    return fact


def _add_once(
    engine: Engine,
    caller: Caller,
    user: User,
    request: AddMemories,
    forms: list[tuple[Masked, Operation | None]],
    key: str | None,
) -> Answer:
    asked = [new.model_dump(exclude={"text", "value"}) for new in request.memories]
    digest = user.sealer.digest(asked, forms)
    receipts, slots = Receipts(engine.database.rows, user, key), engine.policies.of(user.tenant).slots
    if answer := receipts.earlier_answer(digest):
        return answer
    encodings = try_encoding(engine, [masked.text for masked, _ in forms])
    with engine.users.change(user, caller.cause("form")) as change:
        receipts.confirm(change.connection)
        change.set_timezone(request.timezone)
        kept = [put_form(change, *item, slots) for item in zip(request.memories, forms, encodings, strict=True)]
        receipts.note_answer(answer := Answer(digest, tellable(change, caller, kept)))
        receipts.save(change.connection)
    return answer
