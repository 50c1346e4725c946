"""A tenant's rules: patterns that turn words into operations. rules.yaml explains each field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

import re2
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from memory.errors import InvalidError
from memory.language.lexicon import fold
from memory.policy.document import read_yaml
from memory.policy.mood import Mood
from memory.policy.references import nearest_reference

DEFAULT_RULES = Path(__file__).with_name("rules.yaml").read_text("utf-8")
SLOT_ACTIONS = frozenset({"assert", "end", "forget"})
CLEAR, END_THAT = "clear", "end_that"
MAX_RULES = 200
MAX_PATTERN_LENGTH = 1000
MAX_PATTERN_BYTES = 1 << 20
# Each search is linear, but a search for every match need not be.
MAX_MATCHES = 20


@dataclass(frozen=True)
class RuleMatch:
    rule: str
    action: str
    target: str
    value: str
    evidence: tuple[int, int]
    confidence: float
    reference: str | None = None
    subject: str = "user"


class _Fields(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    name: str = Field(min_length=1, max_length=80)
    pattern: str = Field(min_length=1, max_length=MAX_PATTERN_LENGTH)
    action: str
    target: str
    confidence: float = Field(gt=0, le=1)
    unless: str | None = Field(None, min_length=1, max_length=MAX_PATTERN_LENGTH)

    @field_validator("action", "target")
    @classmethod
    def _is_one_word(cls, value: str) -> str:
        if not re.fullmatch("[a-z][a-z0-9_]{0,63}", value):
            raise ValueError("write one word in lower-case ASCII letters, digits and underscores")
        return value

    @field_validator("confidence", mode="before")
    @classmethod
    def _is_not_yes_or_no(cls, value: Any) -> Any:
        if isinstance(value, bool):
            raise ValueError("write a number, such as 0.9")
        return value


class _Rule:
    def __init__(self, fields: _Fields) -> None:
        self.fields = fields
        self._pattern = _compile("pattern", fields.pattern)
        self._unless = _compile("unless", fields.unless) if fields.unless else None
        if fields.action in SLOT_ACTIONS and "value" not in self._pattern.groupindex:
            raise ValueError(f"the action {fields.action} needs a group (?P<value>...) in its pattern")

    def find(self, spellings: list[str]) -> list[Any]:
        """Matches in the text as typed, and then in its folded spelling; the spans of both hold in the text."""
        found: dict[int, Any] = {}
        for spelling in spellings:
            for match in islice(self._pattern.finditer(spelling), MAX_MATCHES):
                if match.end() > match.start():
                    found.setdefault(match.start(), match)
        return list(found.values())

    def fire(self, match: Any, text: str, mood: Mood) -> RuleMatch | None:
        start, end = match.span()
        sentence = text[slice(*mood.sentence(start, end))]
        if not mood.is_meant(start, end) or (self._unless and any(map(self._unless.search, _spellings(sentence)))):
            return None
        fields = self.fields
        value, reference = fields.action, self._group(match, "reference", text)
        if fields.action in SLOT_ACTIONS:
            value = self._group(match, "value", text)
        elif not reference and fields.action not in (CLEAR, END_THAT):
            reference = nearest_reference(text, start, end, mood.clause(start, end)) or ""
        if not value:
            return None
        whose = reference or None, self._group(match, "who", text) or "user"
        return RuleMatch(fields.name, fields.action, fields.target, value, (start, end), fields.confidence, *whose)

    def _group(self, match: Any, name: str, text: str) -> str:
        index = self._pattern.groupindex.get(name)
        return text[slice(*match.span(index))].strip() if index else ""


class RuleSet:
    def __init__(self, rules: list[_Rule]) -> None:
        self._rules = rules
        self.targets = frozenset(rule.fields.target for rule in rules)

    def __len__(self) -> int:
        return len(self._rules)

    @classmethod
    def parse(cls, yaml_text: str) -> Self:
        """Takes a list of rules, bare or under `rules:`."""
        document = read_yaml(yaml_text)
        entries = document["rules"] if isinstance(document, dict) and set(document) == {"rules"} else document
        if not isinstance(entries, list):
            raise InvalidError("A rule set is a list under the one key `rules`. For no rules, write `rules: []`.")
        if len(entries) > MAX_RULES:
            raise InvalidError(f"A rule set holds at most {MAX_RULES} rules; this one has {len(entries)}.")
        rules: dict[str, _Rule] = {}
        for number, entry in enumerate(entries, 1):
            rule = _read_rule(number, entry)
            if rules.setdefault(rule.fields.name, rule) is not rule:
                raise InvalidError(f"Rule {rule.fields.name!r}: two rules have this name. Rename one.")
        return cls(list(rules.values()))

    def apply(self, text: str) -> list[RuleMatch]:
        """In the order of the text. An operation that several rules find is given once, by the surest."""
        matches: dict[tuple[str | None, ...], RuleMatch] = {}
        for match in sorted(self._matches(text), key=lambda match: match.confidence):
            matches[match.action, match.subject, match.target, match.value, match.reference] = match
        return sorted(matches.values(), key=lambda match: match.evidence)

    def _matches(self, text: str) -> Iterator[RuleMatch]:
        spellings = _spellings(text)
        mood = None
        for rule in self._rules:
            for found in rule.find(spellings):
                mood = mood or Mood(text)
                if match := rule.fire(found, text, mood):
                    yield match


def _spellings(text: str) -> list[str]:
    if text.isascii():
        return [text]
    # RE2 reads UTF-8, which has no place for a lone surrogate.
    text = text.encode(errors="replace").decode()
    return list(dict.fromkeys([text, fold(text)]))


def _read_rule(number: int, entry: Any) -> _Rule:
    if not isinstance(entry, dict):
        raise InvalidError(f"Rule {number}: a rule has the keys name, pattern, action, target and confidence.")
    label = repr(entry["name"][:80]) if isinstance(entry.get("name"), str) else number
    try:
        return _Rule(_Fields.model_validate(entry))
    except ValidationError as error:
        causes = "; ".join(f"{'.'.join(map(str, fault['loc']))[:40]}: {fault['msg']}" for fault in error.errors()[:5])
        raise InvalidError(f"Rule {label}: {causes}.") from None
    except ValueError as error:
        raise InvalidError(f"Rule {label}: {error}.") from None


def _compile(field: str, pattern: str) -> Any:
    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    options.max_mem = MAX_PATTERN_BYTES
    try:
        compiled = re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")[:120]
        raise ValueError(f"{field} is not RE2, which has no look-around or back-references: {cause}") from None
    if compiled.search(""):
        raise ValueError(f"{field} matches the empty text, and so every message")
    return compiled
