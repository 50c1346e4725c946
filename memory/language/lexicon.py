"""Word lists, and the folded spelling in which they are matched."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import yaml

HAN = "\u3400-\u9fff"
# `\b` sees no boundary between a Chinese character and a letter or digit, so this stands in for it.
END = "(?![a-z0-9])"


@cache
def word_lists(module_file: str) -> dict[str, Any]:
    """The YAML beside a module. Every scalar is a string, so that `no` and `on` stay words."""
    return yaml.load(Path(module_file).with_suffix(".yaml").read_text("utf-8"), yaml.CBaseLoader)


@cache
def _folding() -> dict[int, int]:
    table = {code: ord(chr(code - 0xFEE0).lower()) for code in range(0xFF01, 0xFF5F)}
    table |= {code: ord(chr(code).lower()) for code in range(ord("A"), ord("Z") + 1)}
    lists = word_lists(__file__)
    table |= {ord(pair[0]): ord(pair[1]) for pair in lists["traditional"].split()}
    return table | {ord(variant): ord(plain) for plain, variants in lists["marks"].items() for variant in variants}


def fold(text: str) -> str:
    """Lower case, half width and simplified, character for character, so that spans hold in the original."""
    return text.translate(_folding())


def any_of(words: Iterable[str], whole: bool = True) -> str:
    """A pattern for the longest of these words; with `whole`, a Latin one must not be part of a longer word."""
    by_initial: dict[str, list[str]] = {}
    for word in sorted(set(words), key=lambda word: (-len(word), word)):
        end = "(?![a-z])" if whole and _is_latin(word[-1]) else ""
        by_initial.setdefault(word[0], []).append(re.escape(word[1:]) + end)
    # Each branch opens with a literal, which lets `re` skip text that no word can start at.
    branches = (
        re.escape(initial) + ("(?<![a-z].)" if whole and _is_latin(initial) else "") + f"(?:{'|'.join(rests)})"
        for initial, rests in by_initial.items()
    )
    return f"(?:{'|'.join(branches)})"


def meanings(groups: dict[str, list[str]]) -> dict[str, str]:
    """From `meaning: [words]` to `word: meaning`."""
    return {word: meaning for meaning, words in groups.items() for word in words}


def _is_latin(character: str) -> bool:
    return "a" <= character <= "z"
