"""A dry run of the write path: each text is learned by a user who knows nothing yet, and is then dropped."""

from memory.access.caller import Caller
from memory.change import Change
from memory.engine import Engine
from memory.learning.serving import tagger_of
from memory.listing import Kept, present
from memory.privacy.masking import mask
from memory.snapshot import Snapshot
from memory.writing.admission import without_echo
from memory.writing.claims import Occasion
from memory.writing.learning import Learner
from memory.writing.statements import new_statement
from mnemoray.wire.inference import Utterance
from mnemoray.wire.remember import Extract, Extracted, Extraction


def extract(engine: Engine, caller: Caller, request: Extract) -> Extracted:
    if not caller.scopes & {"read", "write", "train"}:
        caller.require("read")
    policy, now = engine.policies.of(caller.tenant), engine.clock()
    masks = [mask(without_echo(text)) for text in request.texts]
    texts = list(dict.fromkeys(masked.text for masked in masks if masked.text))
    encoding = engine.pool.submit(engine.encoder.encode, texts)
    tagged = tagger_of(engine, caller.tenant, intents=True).tag(
        [Utterance(text) for text in texts], caller.tenant, policy.descriptions
    )
    read = dict(zip(texts, zip(tagged, encoding.result(), strict=True), strict=True))
    results = []
    for masked in masks:
        if not masked.text:
            results.append(Extraction(memories=[], reason="empty"))
            continue
        reading, encoded = read[masked.text]
        change = Change(snapshot := Snapshot(), now, caller.cause("extract"))
        occasion = Occasion(new_statement(masked, encoded, now, snapshot.zone(), now), now, snapshot.zone(), now)
        learned = Learner(change, caller, policy, engine.settings.review_below).learn(occasion, reading)
        memories = [present(snapshot, r) for r in change.changed() if isinstance(r, Kept) and r.is_memory()]
        intent = {"intent": reading.intent, "intent_confidence": reading.intent_confidence}
        results.append(Extraction(memories=memories, reason=learned.reason, **intent))
    return Extracted(results=results)
