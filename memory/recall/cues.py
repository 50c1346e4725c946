"""What sort of text a statement or a query is, from the word lists in cues.yaml."""

import re

from memory.language.lexicon import any_of, fold, word_lists

_LISTS = word_lists(__file__)
SLOTS_BY_CUE: dict[str, list[str]] = _LISTS["slots"]


class Cues:
    def __init__(self, lists: dict[str, list[str]]) -> None:
        self.names = tuple(lists)
        self._patterns = {name: re.compile(any_of(words)) for name, words in lists.items()}

    def found(self, text: str) -> dict[str, bool]:
        text = fold(text)
        return {name: pattern.search(text) is not None for name, pattern in self._patterns.items()}


STATEMENT_CUES = Cues(_LISTS["statement"])
QUERY_CUES = Cues(_LISTS["query"])
