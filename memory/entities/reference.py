"""What a phrase refers to: an entity that it names, or else a thing that was spoken of before."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from memory.access.caller import Caller
from memory.entities.matching import NAMED, Match, Phrase, best, matches
from memory.entities.records import Anchor, StoredEntity
from memory.entities.words import MAKES, PLAIN, POINTERS, tokens
from memory.language.dates import find_period
from memory.records import Record
from memory.snapshot import Snapshot
from memory.writing.lookup import Lookup

CLEARLY_LATER = timedelta(hours=1)
"""Of two things that fit, "that one" is the later only if this much lies between their mentions."""
_WITH_A_RIVAL = 0.9
_POINTER_REACH = 5


class Anchors(Lookup):
    def keys(self, record: Record) -> Iterator[Hashable]:
        if isinstance(record, Anchor):
            yield record.entity_id or (tokens(record.phrase), record.about)
            if record.status == "active":
                yield from (("is", concept) for concept in record.concepts)


@dataclass(frozen=True)
class Reference:
    matches: list[Match]
    anchors: list[Anchor]
    """Those that it could mean, last mentioned first."""
    entity: StoredEntity | None = None
    anchor: Anchor | None = None
    confidence: float = 0.0


def refer(snapshot: Snapshot, caller: Caller, phrase: Phrase, now: datetime) -> Reference:
    found = matches(snapshot, caller, phrase)
    named = best(found)
    anchors = [] if named and named.confidence == NAMED else _anchors(snapshot, caller, phrase, found, now)
    rivalled = len(anchors) > 1
    if anchors and not (rivalled and anchors[0].mentioned_at - anchors[1].mentioned_at < CLEARLY_LATER):
        anchor = anchors[0]
        entity = snapshot.of(StoredEntity).get(anchor.entity_id or "")
        return Reference(found, anchors, entity, anchor, anchor.weight(now) * (_WITH_A_RIVAL if rivalled else 1))
    if named and not anchors:
        return Reference(found, [], named.entity, None, named.confidence)
    return Reference(found, anchors)


def _anchors(snapshot: Snapshot, caller: Caller, phrase: Phrase, found: list[Match], now: datetime) -> list[Anchor]:
    if not snapshot.of(Anchor):
        return []
    said, view, fitting = phrase.tokens, snapshot.view(Anchors), {}
    pointers = [span.stop for span, _ in POINTERS.find(said)]
    ruled_out = {match.entity.id for match in found if not match.by_sort and match.fit < found[0].fit}
    for span, concepts in phrase.concepts:
        if concepts <= MAKES or (phrase.joined(span.stop) and said[span.stop].isdigit()):
            continue
        pointer = max((end for end in pointers if 0 <= span.start - end <= _POINTER_REACH), default=None)
        start = span.start
        while phrase.joined(start) and said[start - 1] not in PLAIN and start != pointer:
            start -= 1
        qualifiers = set(said[start : span.start])
        is_pointed = pointer is not None and PLAIN.issuperset(said[pointer:start])
        for anchor in (anchor for concept in concepts for anchor in view.under(("is", concept))):
            # A thing with no entity is also found by its own words, with nothing pointing at it.
            is_meant = is_pointed or (anchor.entity_id is None and (qualifiers or said[start - 1 : start] == ("the",)))
            if is_meant and qualifiers <= _words_of(snapshot, anchor) and anchor.entity_id not in ruled_out:
                fitting[anchor.id] = anchor
    live = [anchor for anchor in fitting.values() if _is_open_to(snapshot, caller, anchor) and not anchor.lapsed(now)]
    if live and (period := find_period(phrase.text, now, snapshot.zone())):
        live = [anchor for anchor in live if anchor.about == period] or live
    return sorted(live, key=lambda anchor: anchor.mentioned_at, reverse=True)


def _is_open_to(snapshot: Snapshot, caller: Caller, anchor: Anchor) -> bool:
    """An anchor leads to its entity, which may be filed under another domain than the words that spoke of it."""
    entity = snapshot.of(StoredEntity).get(anchor.entity_id or "")
    return caller.sees(anchor.domain) and (entity is None or caller.sees(entity.domain))


def _words_of(snapshot: Snapshot, anchor: Anchor) -> set[str]:
    entity = snapshot.of(StoredEntity).get(anchor.entity_id or "")
    names = (*entity.aliases, *entity.names, *entity.contents) if entity else ()
    return {token for name in (anchor.phrase, *names) for token in tokens(name)}
