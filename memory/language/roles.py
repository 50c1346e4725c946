"""Who a person is to the speaker: "dad", "my father" and 老爸 are one role."""

import re
from dataclasses import dataclass

from memory.language.lexicon import any_of, fold, meanings, word_lists

MAX_LENGTH = 80

_WORDS = word_lists(__file__)
_QUALIFIERS = meanings(_WORDS["qualifiers"])
_ROLES = meanings(_WORDS["roles"] | _WORDS["qualified"])
_ROLES = {f"{word}s": role for word, role in _ROLES.items() if word.isascii()} | _ROLES
_IGNORED = frozenset(_WORDS["ignored"])
_LINKS = ("'s", "'", "他", "她", "家", "的")
_TOKEN = re.compile(rf"{any_of([*_ROLES, *_QUALIFIERS, *_IGNORED, *_LINKS])}|[a-z]+|\d+|\S")


@dataclass(frozen=True)
class Person:
    role: str
    qualifier: str | None = None


def person(words: str) -> Person | None:
    """None for a name, a pronoun, or someone of an unknown person ("her mother", "Tom's wife")."""
    if len(words) > MAX_LENGTH:
        return None
    phrase = re.sub(r" of (?:mine|ours)$", "", _plain(words)).replace("one of ", "")
    if _is_name(words, _TOKEN.findall(phrase)):
        return None
    chain: list[Person] = []
    for part in reversed(phrase.split(" of ")):
        people = _people(_TOKEN.findall(part))
        if not people:
            return None
        chain += people
    role = ".".join(link.role for link in chain)
    qualifier = ".".join(link.qualifier for link in chain if link.qualifier)
    return Person(_WORDS["joined"].get(role, role), qualifier or None)


def role_words(role: str) -> list[str]:
    """The words that find this role in a query; for a joined role, those of each part."""
    parts = role.split(".")
    groups = _WORDS["roles"] | _WORDS["qualified"]
    return [word for part in parts for meaning, words in groups.items() if meaning.split()[0] == part for word in words]


def _plain(words: str) -> str:
    return " ".join(fold(words).replace("-", " ").replace("_", " ").strip(' ,.:;!?"。、').split())


def _people(tokens: list[str]) -> list[Person]:
    """Each role in turn, owner first. Unknown words after a role are taken for its name: "my friend Anna"."""
    people: list[Person] = []
    qualifier = None
    is_stranger = is_owned = awaits_role = False
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        modifies = following in _ROLES or token not in _ROLES
        if token in _LINKS and (people or is_stranger or token != "的"):
            if not people:
                return []
            awaits_role = bool(following)
        elif token in _QUALIFIERS and modifies:
            qualifier = _QUALIFIERS[token]
        elif token in _IGNORED and modifies:
            is_owned = is_owned or token in ("my", "our")
        elif token in _ROLES:
            if is_stranger:
                return []
            people.append(_person(_ROLES[token], qualifier))
            qualifier, awaits_role = None, False
        elif not (token.isdigit() or people or is_owned):
            is_stranger = True
    return [] if awaits_role else people


def _is_name(words: str, tokens: list[str]) -> bool:
    """A name that only begins like a role: "Son Heung-min", 哥伦布."""
    if len(tokens) < 2 or tokens[0] not in _ROLES or tokens[1] in (*_LINKS, *_ROLES, *_QUALIFIERS, "of"):
        return False
    return len(tokens[0]) == 1 or (words.lstrip()[0].isupper() and _ROLES[tokens[0]] not in _WORDS["titles"])


def _person(meaning: str, qualifier: str | None) -> Person:
    role, _, own_qualifier = meaning.partition(" ")
    if qualifier == "former" and role in _WORDS["former_is_ex"]:
        return Person("ex")
    if qualifier in ("elder", "younger") and role not in _WORDS["ordered"]:
        qualifier = None
    return Person(role, qualifier or own_qualifier or None)
