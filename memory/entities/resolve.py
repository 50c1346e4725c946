"""/v1/resolve."""

from memory.access.caller import Caller
from memory.engine import Engine
from memory.entities.matching import Phrase
from memory.entities.people import answer
from memory.entities.records import StoredEntity
from memory.entities.reference import refer
from memory.entities.store import present_entity
from memory.listing import present_anchor
from memory.privacy.masking import mask
from memory.snapshot import Snapshot
from mnemoray.wire.entities import Candidate, Resolve, Resolved

MAX_CANDIDATES = 10


def resolve(engine: Engine, caller: Caller, request: Resolve) -> Resolved:
    """No model is asked, so it is quick and never degraded."""
    caller.require("read")
    policy, now = engine.policies.of(caller.tenant), engine.clock()
    phrase = Phrase(mask(request.text).text, policy.entity_types)
    with engine.users.read(engine.users.find(caller, request.user_id)) as snapshot:
        found = refer(snapshot, caller, phrase, now)
        anchors = found.anchors[:MAX_CANDIDATES]
        confidences = {anchor.entity_id: anchor.weight(now) for anchor in anchors if anchor.entity_id}
        for match in found.matches:
            confidences.setdefault(match.entity.id, match.confidence)
        entities = snapshot.of(StoredEntity)
        candidates = [_candidate(snapshot, entities[key], confidences[key]) for key in [*confidences][:MAX_CANDIDATES]]
        return Resolved(
            entity=_candidate(snapshot, found.entity, found.confidence) if found.entity else None,
            candidates=candidates,
            anchor=present_anchor(snapshot, caller, found.anchor, now) if found.anchor else None,
            anchors=[present_anchor(snapshot, caller, anchor, now) for anchor in anchors],
            people=answer(snapshot, caller, phrase.text, policy.slots, now),
        )


def _candidate(snapshot: Snapshot, entity: StoredEntity, confidence: float) -> Candidate:
    return Candidate(**vars(present_entity(snapshot, entity)), confidence=round(confidence, 4))
