"""Stores imported memories. Each has a receipt of its own, so it is stored once in whatever batch it comes."""

from collections.abc import Mapping

from memory.access.caller import Caller
from memory.engine import Engine
from memory.errors import ConflictError, ErasingError, InvalidError
from memory.privacy.masking import Masked
from memory.stores.receipts import find_receipts, save_receipts
from memory.stores.rows import User
from memory.writing.forms import Slots, put_form, read_form, try_encoding
from mnemoray.wire.imports import ImportedRow, ImportedRows, ImportSlots
from mnemoray.wire.inference import Encoding, Operation
from mnemoray.wire.memories import AddMemories

Form = tuple[Masked, Operation | None]


def import_slots(engine: Engine, caller: Caller) -> ImportSlots:
    caller.require("write")
    return ImportSlots(slots={name: slot.several for name, slot in engine.policies.of(caller.tenant).slots.items()})


def import_memories(engine: Engine, caller: Caller, request: AddMemories) -> ImportedRows:
    """A memory that was imported before is a duplicate, even if it has since been replaced or deleted."""
    caller.require("write")
    slots, rows = engine.policies.of(caller.tenant).slots, [ImportedRow(outcome="duplicate")] * len(request.memories)
    user = engine.users.ensure(caller, request.user_id)
    fresh: dict[str, tuple[int, Form]] = {}
    for index, new in enumerate(request.memories):
        try:
            if new.domain and not caller.sees(new.domain):
                raise InvalidError("This key is confined to other domains.")
            form = read_form(new, slots)
        except InvalidError as error:
            rows[index] = ImportedRow(outcome="refused", reason=str(error))
        else:
            digest = user.sealer.digest("imported", new.model_dump(exclude={"text", "value"}), form)
            fresh.setdefault(digest, (index, form))
    for digest in find_receipts(engine.database.rows, user, fresh):
        del fresh[digest]
    encodings = try_encoding(engine, [masked.text for _, (masked, _) in fresh.values()]) if fresh else []
    ready = {digest: (*fresh[digest], encoding) for digest, encoding in zip(fresh, encodings, strict=True)}
    fates = _store(engine, caller, user, request, slots, ready) if ready else {}
    return ImportedRows(rows=[fates.get(index, row) for index, row in enumerate(rows)])


def _store(
    engine: Engine,
    caller: Caller,
    user: User,
    request: AddMemories,
    slots: Slots,
    group: Mapping[str, tuple[int, Form, Encoding | None]],
) -> dict[int, ImportedRow]:
    """An overruled fact undoes its transaction, so the group is then halved until that fact stands alone."""
    try:
        with engine.users.change(user, caller.cause("import")) as change:
            raced = find_receipts(change.connection.execute, user, group)
            new = {digest: item for digest, item in group.items() if digest not in raced}
            change.set_timezone(request.timezone)
            for index, form, encoding in new.values():
                put_form(change, request.memories[index], form, encoding, slots)
            save_receipts(change.connection, user, dict.fromkeys(new), ())
    except ConflictError as error:
        if len(items := list(group.items())) == 1 or isinstance(error, ErasingError):
            return {index: ImportedRow(outcome="refused", reason=str(error)) for index, _, _ in group.values()}
        halves = items[: len(items) // 2], items[len(items) // 2 :]
        first, second = (_store(engine, caller, user, request, slots, dict(half)) for half in halves)
        return first | second
    return {index: ImportedRow(outcome="stored") for index, _, _ in new.values()}
