"""Samples that a data scientist sends. One that names a person is sealed with that person's key."""

from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import func, select

from memory.access.caller import Caller
from memory.behaviour.bulk import hold
from memory.engine import Engine
from memory.errors import ConflictError, InvalidError
from memory.language.values import mentions
from memory.learning.access import consenting
from memory.learning.schema import training_samples as samples
from memory.privacy.masking import mask
from memory.privacy.sealing import Sealer
from memory.stores.schema import records
from mnemoray.wire.training import AddSamples, Dialogue, Model, Sample, SampleCounts, SamplesAdded

NOBODY = ""
MAX_SAMPLES = 500_000

S = TypeVar("S", Sample, Dialogue)
_MODELS: dict[type, Model] = {Sample: "tagger", Dialogue: "segmenter"}


def add_samples(engine: Engine, caller: Caller, request: AddSamples) -> SamplesAdded:
    held = count_samples(engine, caller)
    slots = engine.policies.of(caller.tenant).slots
    given: list[Sample | Dialogue] = [_checked(s, f"samples.{i}", list(slots)) for i, s in enumerate(request.samples)]
    given += [d.model_copy(update={"turns": [mask(turn).text for turn in d.turns]}) for d in request.dialogues]
    if held.samples + held.dialogues + len(given) > MAX_SAMPLES:
        raise ConflictError(f"A tenant keeps at most {MAX_SAMPLES} samples. Delete the old ones first.")
    people = {s.user_id for s in given if s.user_id}
    users = {user_id: consenting(engine, engine.users.ensure(caller, user_id).epoch) for user_id in people}
    rows: dict[str, dict[str, Any]] = {}
    wanted = [sample for sample in given if sample.user_id is None or users[sample.user_id]]
    for sample in wanted:
        user = users[sample.user_id] if sample.user_id else None
        sealer = user.sealer if user else engine.keyring.root
        key = sealer.digest("sample", caller.tenant, sample.model_dump(include={"text", "previous", "turns"}))
        rows[key] = {
            "id": key,
            "tenant": caller.tenant,
            "owner": user.epoch if user else NOBODY,
            "model": _MODELS[type(sample)],
            "revision": user.revision if user else 0,
            "stored_at": engine.clock(),
            "sealed": sealer.seal(sample.model_dump_json(exclude={"user_id"}, exclude_defaults=True).encode(), key),
        }
    if rows:
        with engine.database.transaction() as connection:
            for user in sorted(filter(None, users.values()), key=lambda user: user.epoch):
                hold(connection, user)
            connection.execute(samples.delete().where(samples.c.id.in_(rows)))
            connection.execute(samples.insert(), list(rows.values()))
    return SamplesAdded(stored=len(rows), opted_out=len(given) - len(wanted))


def count_samples(engine: Engine, caller: Caller) -> SampleCounts:
    caller.require("train")
    by_model = select(samples.c.model, func.count()).filter_by(tenant=caller.tenant).group_by(samples.c.model)
    counts = {row[0]: row[1] for row in engine.database.rows(by_model)}
    reviews = select(func.count()).select_from(records).filter_by(task="train", tenant=caller.tenant)
    return SampleCounts(
        samples=counts.get("tagger", 0),
        dialogues=counts.get("segmenter", 0),
        reviews=engine.database.rows(reviews)[0][0],
    )


def delete_samples(engine: Engine, caller: Caller) -> None:
    """Reviewers' decisions stay."""
    caller.require("train")
    with engine.database.transaction() as connection:
        connection.execute(samples.delete().filter_by(tenant=caller.tenant))


def stored_samples(engine: Engine, tenant: str, kind: type[S]) -> Iterator[tuple[str, S]]:
    """Those that may be learned from, each with its owner."""

    @cache
    def readable(owner: str) -> tuple[Sealer | None, int]:
        if owner == NOBODY:
            return engine.keyring.root, 0
        user = consenting(engine, owner)
        with engine.users.read(user) as snapshot:
            return (user.sealer, snapshot.profile.deleted_at_revision) if user else (None, 0)

    for row in engine.database.paged(select(samples).filter_by(tenant=tenant, model=_MODELS[kind]), samples.c.id):
        sealer, deleted_at_revision = readable(row.owner)
        # Any sample from before a person's last deletion may repeat the deleted words.
        if sealer and row.revision >= deleted_at_revision:
            yield row.owner, kind.model_validate_json(sealer.open(row.sealed, row.id))


def drop_withdrawn(engine: Engine) -> None:
    """Deletes the samples that `stored_samples` passes over."""
    for (owner,) in engine.database.paged(select(samples.c.owner).distinct(), samples.c.owner):
        if owner == NOBODY:
            continue
        user, doomed = consenting(engine, owner), samples.delete().filter_by(owner=owner)
        if user:
            with engine.users.read(user) as snapshot:
                doomed = doomed.where(samples.c.revision < snapshot.profile.deleted_at_revision)
        with engine.database.transaction() as connection:
            connection.execute(doomed)


def _checked(sample: Sample, place: str, slots: list[str]) -> Sample:
    """Masked, so that no model learns a secret. A fact whose value is masked away goes with it."""
    for index, fact in enumerate(sample.facts or ()):
        if fact.slot not in slots:
            raise InvalidError(f"{place}.facts.{index}.slot: must be one of {', '.join(slots)}.")
        if not mentions(sample.text, fact.value):
            raise InvalidError(f"{place}.facts.{index}.value: must be words that stand in the text.")
    text = mask(sample.text, sample.previous).text
    facts = sample.facts and [fact for fact in sample.facts if mentions(text, fact.value)]
    previous = sample.previous and mask(sample.previous).text
    return sample.model_copy(update={"text": text, "facts": facts, "previous": previous})
