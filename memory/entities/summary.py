"""The small, masked part of an upstream state that is kept."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from memory.entities.types import EntityType
from memory.privacy.masking import mask

SUMMARY_CHARS = 2000
VALUE_CHARS = 300
MAX_NAMES = 20
# Masking reads this far, so that a number which the cut would halve is still recognised.
_READ_CHARS = 2 * VALUE_CHARS
_WORD_BREAK = re.compile(r"[_.-]+|(?<=[a-z])(?=[A-Z])")


class Summary:
    """The status and names first, then single values, then what is nested, while there is room."""

    def __init__(self, state: Mapping[str, Any], kind: EntityType) -> None:
        self.partial, self._room = False, SUMMARY_CHARS
        first = (*kind.status, *kind.names, *kind.contents, *(kind.summary or ()))
        rest = [] if kind.summary is not None else sorted(state, key=lambda k: (isinstance(state[k], dict | list), k))
        wanted = {name: state[name] for name in (*first, *rest) if name in state}
        self.fields: dict[str, Any] = self._kept(wanted, "")
        self.partial |= len(wanted) < len(state)

    def texts(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(strings([self.fields.get(name) for name in names])))[:MAX_NAMES]

    def _kept(self, value: Any, label: str) -> Any:
        if not isinstance(value, dict | list):
            return self._single(value, label)
        kept = {}
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            if self._room <= 0:
                self.partial = True
                break
            self._room -= 4
            if isinstance(name, str):
                kept[self._single(name, "")] = self._kept(item, name)
            else:
                kept[name] = self._kept(item, label)
        return kept if isinstance(value, dict) else list(kept.values())

    def _single(self, value: Any, label: str) -> Any:
        if value is None or isinstance(value, bool):
            return value
        text = str(value)
        masked = masked_as(label, text[:_READ_CHARS])
        self.partial |= len(text) > VALUE_CHARS
        self._room -= min(len(masked), VALUE_CHARS)
        is_too_wide = isinstance(value, int) and abs(value) >= 2**63  # For MessagePack.
        return masked[:VALUE_CHARS] if masked != text or isinstance(value, str) or is_too_wide else value


def masked_as(label: str, text: str) -> str:
    """A field's name can tell that its value is a password or an account's number."""
    prefix = f"{mask(_WORD_BREAK.sub(' ', label[-60:])).text}: " if label else ""
    return mask(prefix + text).text.removeprefix(prefix)


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
