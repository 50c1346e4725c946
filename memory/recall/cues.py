"""What sort of text a statement or a query is, from the word lists in cues.yaml."""

import re
from pathlib import Path

import yaml

from memory.language.terms import fold

_LISTS = yaml.safe_load(Path(__file__).with_name("cues.yaml").read_text("utf-8"))
SLOTS_BY_CUE: dict[str, list[str]] = _LISTS["slots"]


class Cues:
    def __init__(self, lists: dict[str, list[str]]) -> None:
        self.names = tuple(lists)
        self._patterns = {name: _any_of(words) for name, words in lists.items()}

    def found(self, text: str) -> dict[str, bool]:
        text = fold(text)
        return {name: pattern.search(text) is not None for name, pattern in self._patterns.items()}


def _any_of(words: list[str]) -> re.Pattern[str]:
    spaced = "|".join(re.escape(word).replace(r"\*", r"\w*") for word in words if word.isascii())
    unspaced = [re.escape(word) for word in words if not word.isascii()]
    return re.compile("|".join([rf"\b(?:{spaced})\b", *unspaced]), re.ASCII)


STATEMENT_CUES = Cues(_LISTS["statement"])
QUERY_CUES = Cues(_LISTS["query"])
