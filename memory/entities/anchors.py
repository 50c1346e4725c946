"""Notes the things that a message speaks of, so that a later conversation can point back at them."""

from collections.abc import Iterator

from msgspec.structs import replace

from memory.access.caller import Caller
from memory.change import Change
from memory.entities.matching import DESCRIBED, NAMED, Match, Phrase, mentioned
from memory.entities.papers import find_papers
from memory.entities.records import ARCHIVED_AFTER, Anchor
from memory.entities.reference import Anchors, Reference, refer
from memory.entities.summary import masked_as
from memory.entities.types import Types
from memory.entities.views import concepts_of
from memory.entities.words import MAKES, OWNERS, PLAIN, tokens
from memory.language.values import contains
from memory.records import Statement, new_id
from memory.writing.notes import stricter

SETTLED_ABOVE = 0.95
MAX_PER_MESSAGE = 5
_OWNER_REACH = 3


def settled_reference(change: Change, caller: Caller, types: Types, said: Statement) -> dict[str, str]:
    """What a vague message refers to, as details of its statement; empty unless that is beyond doubt."""
    reference = refer(change.snapshot, caller, Phrase(said.text, types), change.now)
    if reference.confidence <= SETTLED_ABOVE:
        return {}
    entity, anchor = reference.entity, reference.anchor
    details = {"entity_type": entity.type, "entity_id": masked_as(entity.type, entity.key)} if entity else {}
    return details | ({"anchor": anchor.id} if anchor else {})


def note_anchors(change: Change, caller: Caller, types: Types, said: Statement, statement_id: str | None) -> None:
    """`statement_id` is where the message was stored, if it was."""
    if said.speaker != "user":
        return
    phrase, stored = Phrase(said.text, types), change.snapshot.statements.get(statement_id or "")
    reference = refer(change.snapshot, caller, phrase, change.now)
    named = list(_named(phrase, reference))
    taken = {place for match in named for place in match.places}
    papers = [p for p in find_papers(phrase, said.said_at, change.snapshot.zone()) if taken.isdisjoint(p.head)]
    if meant := reference.anchor:
        _renew(change, meant, said)
        papers = [paper for paper in papers if paper.about not in (None, meant.about)]
    if stored:
        said = replace(said, domain=stricter(said.domain, stored.domain))
    anchors = [_of_entity(change, said, phrase, match) for match in named]
    anchors += [replace(_new(change, said, paper.words, paper.concepts), about=paper.about) for paper in papers]
    for anchor in anchors[:MAX_PER_MESSAGE]:
        same = change.snapshot.view(Anchors).under(anchor.entity_id or (tokens(anchor.phrase), anchor.about))
        if known := next((other for other in same if caller.sees(other.domain)), None):
            _renew(change, known, said)
        else:
            change.put(replace(anchor, statement_id=stored.id if stored else None), "created")


def forget_anchors(change: Change, caller: Caller, value: str) -> int:
    """Removes those that hold these words. Returns how many."""
    wanted = tuple(token for token in tokens(value) if token not in PLAIN)
    gone = [
        anchor
        for anchor in change.snapshot.of(Anchor).values()
        if caller.sees(anchor.domain) and contains(tuple(t for t in tokens(anchor.phrase) if t not in PLAIN), wanted)
    ]
    for anchor in gone:
        drop_anchor(change, anchor, "forgotten")
    return len(gone)


def drop_anchor(change: Change, anchor: Anchor, action: str = "deleted") -> None:
    """The session's turns may hold its words, so they are scrubbed as after any deletion."""
    change.remove(anchor, action)
    change.void_transcripts()


def _renew(change: Change, anchor: Anchor, said: Statement) -> None:
    anchor = change.snapshot.of(Anchor)[anchor.id]
    last = max(anchor.mentioned_at, said.said_at)
    change.update(anchor, "confirmed", status="active", mentioned_at=last, expires_at=change.now + ARCHIVED_AFTER)


def _named(phrase: Phrase, reference: Reference) -> Iterator[Match]:
    """The entities that the message means beyond doubt."""
    found = mentioned(reference.matches)
    for match in found:
        is_tied = any(other is not match and other.fit == match.fit and other.places & match.places for other in found)
        first = min(match.places)  # "My watch" is the entity; "to watch a film" is not.
        is_owned = not OWNERS.isdisjoint(phrase.tokens[max(0, first - _OWNER_REACH) : first])
        points_back = match.by_sort and reference.anchors
        if match.confidence >= (DESCRIBED if is_owned else NAMED) and not (is_tied or points_back):
            yield match


def _of_entity(change: Change, said: Statement, phrase: Phrase, match: Match) -> Anchor:
    anchor = _new(change, said, phrase.words_at(match.places), concepts_of(match.entity) - MAKES)
    return replace(anchor, entity_id=match.entity.id, domain=stricter(anchor.domain, match.entity.domain))


def _new(change: Change, said: Statement, words: str, concepts: set[str]) -> Anchor:
    return Anchor(
        id=new_id(),
        phrase=words,
        concepts=tuple(sorted(concepts)),
        message_ids=said.message_ids,
        domain=said.domain,
        said_at=said.said_at,
        mentioned_at=said.said_at,
        expires_at=change.now + ARCHIVED_AFTER,
    )
