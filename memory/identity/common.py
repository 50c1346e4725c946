"""The preferences that a cluster's people have in common, and that are fit to show a stranger."""

from collections import Counter
from collections.abc import Iterable

from memory.language.lexicon import word_lists
from memory.language.values import Words, contains, words
from memory.snapshot import Snapshot

FEWEST_HOLDERS = 10
SMALLEST_SHARE = 0.25
MAX_PREFERENCES = 20
_MAX_VALUE_CHARS = 60
_LISTS = word_lists(__file__)
_SENSITIVE = [words(word) for word in _LISTS["sensitive"]]

Preferences = dict[tuple[str, Words], str]
Profile = list[tuple[str, str, float]]
"""Slot, value and share."""


def shareable(snapshot: Snapshot) -> Preferences:
    return {
        (fact.slot, words(fact.value)): fact.value
        for fact in snapshot.facts.values()
        if fact.slot in _LISTS["slots"]
        and (fact.subject, fact.status, fact.domain) == ("user", "active", "general")
        and len(fact.value) <= _MAX_VALUE_CHARS
    }


def in_common(people: Iterable[Preferences]) -> Profile:
    holders, spellings, counted = Counter[tuple[str, Words]](), Counter[tuple[tuple[str, Words], str]](), 0
    for preferences in filter(None, people):
        counted += 1
        holders.update(preferences.keys())
        spellings.update(preferences.items())
    usual = {key: spelling for (key, spelling), _ in reversed(spellings.most_common())}
    return [
        (slot, usual[slot, said], round(count / counted, 1))  # Rounded, so that one person more or less does not show.
        for (slot, said), count in holders.most_common()
        if count >= max(FEWEST_HOLDERS, SMALLEST_SHARE * counted) and not any(contains(said, s) for s in _SENSITIVE)
    ][:MAX_PREFERENCES]
