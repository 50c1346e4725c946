"""The content terms of a text, in English and Chinese alike: what keyword search matches on."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import opencc
import Stemmer
import yaml

_LISTS = yaml.safe_load(Path(__file__).with_name("terms.yaml").read_text("utf-8"))
_STOP = frozenset(_LISTS["english_stop"].split())
_STOP_CHARACTERS = frozenset(_LISTS["chinese_stop_characters"])
_STOP_WORDS = re.compile("|".join(_LISTS["chinese_stop_words"].split()))
_BASE_FORMS = {form: base for base, forms in _LISTS["irregular"].items() for form in forms.split()}

_UNSPACED = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"  # Kana, Han and Hangul
_LETTER = f"[^\\W_{_UNSPACED}]"
_JOINER = re.compile(r"[-_./@:]+")
_TOKEN = re.compile(f"([{_UNSPACED}]+)|([*]{{4}}{_LETTER}+|{_LETTER}+(?:(?:'|{_JOINER.pattern}){_LETTER}+)*)")
_CLITIC = re.compile(r"'(?:s|m|d|re|ve|ll)$")
_PIECE = re.compile(r"\d+|\D+")
_LONGEST_CACHED = 40
_SHORTEST_CARD = 12
_TO_SIMPLIFIED = opencc.OpenCC("t2s")


class _Simplified(dict[int, str]):
    """A `str.translate` table. Going by character gives a word the same terms whatever stands around it."""

    def __missing__(self, point: int) -> str:
        simple = self[point] = _TO_SIMPLIFIED.convert(chr(point))
        return simple


_SIMPLIFIED = _Simplified()


def terms(text: str) -> list[str]:
    """Stems of words, single Chinese characters and their pairs, and each code both whole and in parts."""
    found: list[str] = []
    for run, token in _TOKEN.findall(_normalised(text)):
        if run:
            found += _run_terms(run)
        else:
            found += _cached_token_terms(token) if len(token) <= _LONGEST_CACHED else _token_terms(token)
    return found


def _normalised(text: str) -> str:
    """The text without differences of width, letter case or apostrophe. Unlike `fold`, it may move spans."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def _run_terms(run: str) -> list[str]:
    found = []
    for piece in _STOP_WORDS.split(run.translate(_SIMPLIFIED)):
        found += [character for character in piece if character not in _STOP_CHARACTERS]
        found += [a + b for a, b in pairwise(piece) if a not in _STOP_CHARACTERS or b not in _STOP_CHARACTERS]
    return found


def _token_terms(token: str) -> tuple[str, ...]:
    if token.startswith("*"):  # A masked number
        return token, *_token_terms(token.lstrip("*"))
    token = "".join(c for c in unicodedata.normalize("NFD", token) if not unicodedata.combining(c))
    parts = [piece for part in _JOINER.split(token) for piece in _PIECE.findall(part)]
    words = [word for part in parts if (word := _CLITIC.sub("", part)) and word not in _STOP]
    # A stemmer must not be shared between threads, and costs little to make.
    stems = Stemmer.Stemmer("english", 0).stemWords([_BASE_FORMS.get(word, word) for word in words])
    # An order number that is left whole in a statement can look like a card's when a query gives it alone.
    stems += [f"****{part[-4:]}" for part in parts if len(part) >= _SHORTEST_CARD and part.isdigit()]
    is_code = len(parts) > 1 and ("@" in token or any(part.isdigit() for part in parts))
    return (_CLITIC.sub("", "".join(parts)), *stems) if is_code else tuple(stems)


_cached_token_terms = lru_cache(maxsize=65_536)(_token_terms)
