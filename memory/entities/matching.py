"""Which entities a text speaks of, and how surely."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from memory.access.caller import Caller
from memory.entities.records import StoredEntity
from memory.entities.summary import strings
from memory.entities.types import Types
from memory.entities.views import Names, concepts_of, read_name
from memory.entities.words import (
    KINDS,
    MAKES,
    NUMBERING,
    PLAIN,
    SORTS,
    UNITS,
    VARIANTS,
    hinted,
    is_han,
    located,
    spoken,
    tokens,
    units,
)
from memory.language.values import Words
from memory.snapshot import Snapshot

READ_CHARS = 2000
"""Of a longer text, the end is read: that is where its question usually is."""
NAMED, DESCRIBED, DOUBTFUL, CONTRADICTED = 0.99, 0.9, 0.6, 0.3
"""Confidence: by a whole name or id; by part of one, or its sort; with a word that does not fit; as another model."""
_SAMPLE = 12
"""So many are compared of those that share a word. Two are enough to show a tie."""
_MOST_COMPARED = 100
_LONGEST_KEY = 12
_SHORTEST_BARE_ID = 4


class Phrase:
    def __init__(self, text: str, types: Types) -> None:
        self.text = text[-READ_CHARS:]
        found = located(self.text)
        self.tokens, self.spans = tuple(token for token, _ in found), [span for _, span in found]
        self.concepts = list(spoken(types).find(self.tokens))
        self.hints = hinted(types).concepts(self.tokens)
        self.units: dict[str, set[int]] = defaultdict(set)
        for unit, places in units(self.tokens):
            self.units[unit].update(places)
        self._starts: dict[str, list[int]] = defaultdict(list)
        for place, token in enumerate(self.tokens):
            self._starts[token].append(place)

    def places_of(self, name: Words) -> Iterator[range]:
        for start in self._starts.get(name[0], ()) if name else ():
            if self.tokens[start : start + len(name)] == name:
                yield range(start, start + len(name))

    def joined(self, place: int) -> bool:
        """Whether the token follows the one before it with no punctuation between."""
        return 0 < place < len(self.tokens) and not self.gap(place).strip(" -_#+")

    def gap(self, place: int) -> str:
        return self.text[self.spans[place - 1][1] : self.spans[place][0]]

    def words_at(self, places: Iterable[int]) -> str:
        """The first unbroken run of these places, as it was written."""
        run = sorted(places)
        last = next(place for place, after in zip(run, [*run[1:], -1], strict=True) if after != place + 1)
        return self.text[self.spans[run[0]][0] : self.spans[last][1]]


@dataclass(frozen=True)
class Match:
    entity: StoredEntity
    confidence: float
    fit: tuple[float, ...]
    """Matches that are equal in this cannot be told apart."""
    places: frozenset[int]
    """The tokens that refer to it."""
    by_sort: bool
    """Whether the text says only what sort of thing it is."""


def matches(snapshot: Snapshot, caller: Caller, phrase: Phrase) -> list[Match]:
    """Best first; among equals, the last updated."""
    if not snapshot.of(StoredEntity):
        return []
    found = filter(None, (_match(entity, phrase) for entity in _candidates(snapshot.view(Names), caller, phrase)))
    return sorted(found, key=lambda match: (match.fit, match.entity.updated_at), reverse=True)


def best(found: list[Match]) -> Match | None:
    is_alone = len(found) == 1 or (len(found) > 1 and found[0].fit > found[1].fit)
    return found[0] if is_alone and found[0].confidence >= DESCRIBED else None


def mentioned(found: list[Match]) -> list[Match]:
    """For each thing that the text speaks of, the entity that fits it best, or all that fit equally."""
    chosen: list[Match] = []
    for match in found:
        taken = {place for other in chosen if other.fit > match.fit for place in other.places}
        is_another = not match.places <= taken if match.confidence == NAMED else not match.places & taken
        if match.confidence >= DOUBTFUL and is_another:
            chosen.append(match)
    return chosen


def _candidates(names: Names, caller: Caller, phrase: Phrase) -> list[StoredEntity]:
    """Those that have all of the commoner words, then some for each word, the rarest first."""
    said = phrase.tokens
    keys: list[Hashable] = [said[i:j] for i in range(len(said)) for j in range(i + 1, i + _LONGEST_KEY + 1)]
    keys += [said, *phrase.units, *(("is", concept) for _, concepts in phrase.concepts for concept in concepts)]
    postings = sorted(filter(None, map(names.posting, dict.fromkeys(keys))), key=len)
    if common := [posting for posting in postings if len(posting) > _SAMPLE]:
        narrowed = common[0]
        for posting in common[1:_SAMPLE]:
            narrowed = {key: entity for key, entity in narrowed.items() if key in posting} or narrowed
        postings.insert(0, narrowed)
    found: dict[str, StoredEntity] = {}
    for posting in postings:
        seen = (entity for entity in reversed(posting.values()) if caller.sees(entity.domain))
        found |= {entity.id: entity for entity in islice(seen, _SAMPLE)}
        if len(found) >= _MOST_COMPARED:
            break
    return list(found.values())


def _match(entity: StoredEntity, phrase: Phrase) -> Match | None:
    concepts, said = concepts_of(entity), phrase.tokens
    sort = {place for places, meant in phrase.concepts if meant & concepts for place in places}
    whole, rank = _whole_names(entity, phrase, sort)
    own = frozenset().union(*(read_name(name).units for name in (*entity.aliases, *entity.names, *entity.contents)))
    shared = {place for unit in own & phrase.units.keys() for place in phrase.units[unit]}
    places = sort | whole | {place for place in shared if _stands_alone(said[place])}
    if not places:
        return None
    # A number, a variant or any other word of the state counts only beside what already matched.
    details = _units_of(tuple(strings(entity.summary)))
    beside = shared.union(*(phrase.units[unit] for unit in details & phrase.units.keys()))
    for place in sorted(beside) + sorted(beside, reverse=True):
        if place - 1 in places or place + 1 in places:
            places.add(place)
    makes = {place for span, meant in phrase.concepts if meant <= MAKES for place in span}
    by_sort = places <= sort - makes
    if _is_contradicted(phrase, places, concepts):
        confidence = CONTRADICTED
    elif ((by_sort or not whole) and _is_qualified(phrase, places)) or (
        not (whole or sort - makes) and _qualifies_another(entity, phrase, places)
    ):
        confidence = DOUBTFUL
    else:
        confidence = NAMED if whole else DESCRIBED
    weight = sum(0.5 if is_han(said[place]) else 1 for place in places)
    fit = (confidence > CONTRADICTED, weight, confidence > DOUBTFUL, f":{entity.type}" in phrase.hints, rank)
    return Match(entity, confidence, fit, frozenset(places), by_sort and not whole)


def _whole_names(entity: StoredEntity, phrase: Phrase, sort: set[int]) -> tuple[set[int], int]:
    """Where whole names stand, and the best of them: an id, then an alias or name, then a content."""
    said, places, best_rank = phrase.tokens, set[int](), 0
    for rank, names in ((1, entity.contents), (2, entity.aliases + entity.names)):
        for name in map(tokens, names):
            if all(token in PLAIN or token.isdigit() for token in name) and name != said:
                continue
            for span in phrase.places_of(name):
                places, best_rank = places.union(span), rank
    key = tokens(entity.key)
    is_code = len(entity.key) >= _SHORTEST_BARE_ID or (len(key) > 1 and key[-1].isdigit())
    for span in phrase.places_of(key):
        before = next((p for p in range(span.start - 1, -1, -1) if said[p] not in NUMBERING), -1)
        runs_on = any(
            0 < edge < len(said)
            and phrase.gap(edge) in ("", "-", "_")
            and not any(map(is_han, said[edge - 1 : edge + 1]))
            for edge in (span.start, span.stop)
        )
        if not runs_on and (is_code or before in sort or key == said):
            places, best_rank = places.union(span), 3
    return places, best_rank


def _is_contradicted(phrase: Phrase, places: set[int], concepts: set[str]) -> bool:
    """ "iPhone 11" of an iPhone 14, "order 77" of order 78, "Apple Watch" of an Apple phone."""
    said = phrase.tokens
    for span, meant in phrase.concepts:
        other_make = meant <= MAKES and span.stop in places and phrase.joined(span.stop)
        other_sort = meant <= KINDS and span.start - 1 in places and phrase.joined(span.start)
        if (other_make or other_sort) and not meant & concepts:
            return True
    for start in (place + 1 for place in places if place + 1 not in places):
        for place in range(start, min(start + 4, len(said))):
            token, following = said[place], said[place + 1 : place + 2]
            if place in places or not (phrase.joined(place) or said[place - 1] in NUMBERING):
                break
            if (token.isdigit() and not UNITS.intersection(following)) or token in VARIANTS:
                return True
            starts_a_code = following and not is_han(token) and phrase.gap(place + 1) in ("", "-", "_")
            if not (token in NUMBERING or starts_a_code):
                break
    return False


def _is_qualified(phrase: Phrase, places: set[int]) -> bool:
    """Whether a word that fits nothing of the entity leads the mention, as in "my work laptop"."""
    first = min(places)
    return phrase.joined(first) and phrase.tokens[first - 1] not in PLAIN


def _qualifies_another(entity: StoredEntity, phrase: Phrase, places: set[int]) -> bool:
    """Whether the match may only describe the next word: "red shirt" is not the red socks."""
    last = max(places)
    if not phrase.joined(last + 1) or phrase.tokens[last + 1] in PLAIN:
        return False
    names = map(tokens, (*entity.aliases, *entity.names, *entity.contents))
    nouns = {token for name in names for token in [*filter(_stands_alone, name)][-1:]}
    return phrase.tokens[last] not in nouns and not SORTS.concepts(phrase.tokens[min(places) : last + 1])


def _stands_alone(token: str) -> bool:
    return is_han(token) or (len(token) > 1 and not token.isdigit() and token not in VARIANTS)


@lru_cache(16_384)
def _units_of(texts: tuple[str, ...]) -> frozenset[str]:
    return frozenset(unit for text in texts for unit, _ in units(tokens(text)))
