"""Finishes statements that were stored while a model was down, or whose words have changed."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from memory.access.caller import keeper
from memory.change import Cause
from memory.engine import Engine
from memory.errors import UnavailableError
from memory.learning.serving import tagger_of
from memory.records import UNSORTED, Record, Statement
from memory.stores.rows import User
from memory.writing.claims import Occasion
from memory.writing.learning import Learner
from memory.writing.notes import file_under, is_plain, no_lower, stricter
from memory.writing.statements import encoded
from mnemoray.wire.inference import Utterance


def finish(engine: Engine, user: User, statement_ids: Sequence[str]) -> None:
    """Does what it can, then raises UnavailableError if a model is still down."""
    with engine.users.read(user) as snapshot:
        statements = sorted(filter(None, map(snapshot.statements.get, statement_ids)), key=lambda s: s.order)
    try:
        encode_again(engine, user, [statement for statement in statements if statement.vectors is None])
    finally:
        _tag(engine, user, [statement for statement in statements if statement.untagged])


def encode_reworded(engine: Engine, user: User, changed: Iterable[Record]) -> None:
    """Straight after a change, so that the next read finds the new words. The Keeper does it otherwise."""
    with suppress(UnavailableError):
        encode_again(engine, user, [r for r in changed if isinstance(r, Statement) and r.vectors is None])


def encode_again(engine: Engine, user: User, statements: Sequence[Statement]) -> None:
    if not statements:
        return
    encodings, slots = engine.encoder.encode([s.text for s in statements]), engine.policies.of(user.tenant).slots
    with engine.users.change(user, Cause("system", "encoder")) as change:
        for read, encoding in zip(statements, encodings, strict=True):
            statement = change.snapshot.statements.get(read.id)
            if statement and statement.text == read.text:
                domain = statement.domain
                if domain == UNSORTED:
                    stated = [(f.slot, f.value) for f in change.snapshot.citing(statement.id) if f.slot in slots]
                    least = stricter(statement.least_domain, *(slots[slot].domain for slot, _ in stated))
                    domain = no_lower(least, encoding, is_placed=is_plain(statement.text, stated, slots))
                file_under(change, change.put(encoded(statement, encoding, domain), "encoded", announce=False))


def _tag(engine: Engine, user: User, statements: Sequence[Statement]) -> None:
    if not statements:
        return
    policy = engine.policies.of(user.tenant)
    utterances = [Utterance(statement.text, statement.previous) for statement in statements]
    readings = tagger_of(engine, user.tenant).tag(utterances, user.tenant, policy.descriptions)
    with engine.users.change(user, Cause("system", "tagger")) as change:
        for read, reading in zip(statements, readings, strict=True):
            statement = change.snapshot.statements.get(read.id)
            if statement and statement.untagged and statement.text == read.text:
                caller = keeper(user.tenant, statement.writer_domains)
                said = replace(statement, untagged=False, previous=None, follows=None, writer_domains=None)
                zone = change.snapshot.zone()
                occasion = Occasion(said, said.said_at, zone, change.now, said.tags, read.previous, read.follows)
                Learner(change, caller, policy, engine.settings.review_below).learn(occasion, reading)
