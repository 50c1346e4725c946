"""Notes the things that a message speaks of, so that a later conversation can point back at them."""

from collections.abc import Iterator
from typing import Any

from memory.access.caller import Caller
from memory.change import Change
from memory.entities.matching import DESCRIBED, Phrase, mentioned
from memory.entities.records import ARCHIVED_AFTER, Anchor
from memory.entities.reference import Anchors, refer
from memory.entities.summary import masked_as
from memory.entities.types import Types
from memory.entities.views import concepts_of
from memory.entities.words import LISTS, MAKES, PAPERS, PLAIN, Vocabulary, is_han, tokens
from memory.language.dates import find_period
from memory.language.values import contains
from memory.records import Statement, new_id
from memory.writing.notes import stricter

SETTLED_ABOVE = 0.95
MAX_PER_MESSAGE = 5
_MOST_QUALIFIERS, _MOST_CHARACTERS = 3, 6
_DATE_REACH = 5
_PAPERS = Vocabulary(LISTS["papers"].items())
_PUBLIC = Vocabulary([("public", LISTS["public"])])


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
    domain = stricter(said.domain, stored.domain) if stored else said.domain
    reference = refer(change.snapshot, caller, phrase, change.now)
    noted: list[dict[str, Any]] = []
    taken: set[int] = set()
    found = mentioned(reference.matches)
    for match in found:
        is_alone = not any(
            other is not match and other.fit == match.fit and other.places & match.places for other in found
        )
        if is_alone and match.confidence >= DESCRIBED and not (match.by_sort and reference.anchors):
            taken |= match.places
            entity, words = match.entity, phrase.words_at(match.places)
            noted.append(
                {"phrase": words, "concepts": concepts_of(entity), "entity_id": entity.id}
                | {"domain": stricter(domain, entity.domain)}
            )
    papers = [paper for span, paper in _papers(change, phrase, said) if not taken.intersection(span)]
    if anchor := reference.anchor:
        _renew(change, anchor, said)
        papers = [paper for paper in papers if paper["about"] not in (None, anchor.about)]
    for fields in (noted + [paper | {"domain": domain} for paper in papers])[:MAX_PER_MESSAGE]:
        anchor = Anchor(
            id=new_id(),
            statement_id=stored.id if stored else None,
            message_ids=said.message_ids,
            said_at=said.said_at,
            mentioned_at=said.said_at,
            expires_at=change.now + ARCHIVED_AFTER,
            **fields | {"concepts": tuple(sorted(fields["concepts"] - MAKES))},
        )
        same = change.snapshot.view(Anchors).under(anchor.entity_id or (tokens(anchor.phrase), anchor.about))
        if known := next((other for other in same if caller.sees(other.domain)), None):
            _renew(change, known, said)
        else:
            change.put(anchor, "created")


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
    times = {"mentioned_at": max(anchor.mentioned_at, said.said_at), "expires_at": change.now + ARCHIVED_AFTER}
    change.update(anchor, "confirmed", status="active", **times)


def _papers(change: Change, phrase: Phrase, said: Statement) -> Iterator[tuple[range, dict[str, Any]]]:
    """Particular ones: with a date ("last month's report"), or with an owner and a quality ("my visa application")."""
    words, spans = phrase.tokens, phrase.spans
    for head, concepts in _PAPERS.find(words):
        start, reach = head.start, _MOST_CHARACTERS if is_han(words[head.start]) else _MOST_QUALIFIERS
        while head.start - start < reach and phrase.joined(start) and words[start - 1] not in PLAIN:
            start -= 1
        dated, about = _date_before(change, phrase, start, head.start, said)
        before = words[max(0, start - 2) : start]
        is_owned = before[-1:] in [(word,) for word in LISTS["determiners"]] or (
            is_han(words[head.start]) and bool({"我", "那", "这"}.intersection(before))
        )
        is_specific = len(head) > 2 or not set(words[start : head.start]) <= set(LISTS["vague"])
        if (about or (is_owned and is_specific)) and not _PUBLIC.concepts(words[start : head.stop]):
            text = phrase.text[spans[min(dated, start)][0] : spans[head[-1]][1]]
            yield head, {"phrase": text, "concepts": concepts & PAPERS, "about": about}


def _date_before(change: Change, phrase: Phrase, start: int, head: int, said: Statement) -> tuple[int, Any]:
    """Where a date that leads the noun begins, and its period. The shortest words that give that period count."""
    zone, spans = change.snapshot.zone(), phrase.spans
    first = max(0, start - _DATE_REACH)

    def period(begin: int, end: int) -> Any:
        return find_period(phrase.text[spans[begin][0] : spans[end][0]], said.said_at, zone) if begin < end else None

    if (about := period(first, head)) is None:
        return start, None
    begin = max(place for place in range(first, head) if period(place, head) == about)
    # In "yesterday I sent the report" the date is the deed's.
    end = min(place for place in range(begin + 1, head + 1) if period(begin, place) == about)
    between = set(phrase.tokens[end:start]) - {"的", "那", "这", "张", "份", "个"}
    return (start, None) if between else (begin, about)
