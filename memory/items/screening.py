"""An item's value comes back as it was put, and only by its own route. Everything else gets it without its secrets."""

import json
import re
from collections.abc import Sequence
from typing import Any

from memory.privacy.masking import mask
from memory.privacy.secrets import SECRET, names_a_secret

_BETWEEN_WORDS = re.compile(r"[_.-]+|(?<=[a-z])(?=[A-Z])")
_SHORTEST_NUMBER = 6


def screened(value: Any) -> Any:
    return _screen(value, "", False, {})


def screened_texts(value: Any, texts: Sequence[str]) -> list[str]:
    """A text may be one field's content, without the name that shows it to be a password."""
    if not texts:
        return []
    masks: dict[str, str] = {}
    _screen(value, "", False, masks)
    masks |= {json.dumps(whole, ensure_ascii=ascii_)[1:-1]: masks[whole] for whole in masks for ascii_ in (True, False)}
    hidden = re.compile("|".join(map(re.escape, sorted(masks, key=len, reverse=True))))
    return [mask(hidden.sub(lambda found: masks[found[0]], text) if masks else text).text for text in texts]


def _screen(value: Any, name: str, is_secret: bool, masks: dict[str, str]) -> Any:
    """Notes in `masks` what each changed field became."""
    if isinstance(value, dict):
        names = ((key, _BETWEEN_WORDS.sub(" ", key)) for key in value)
        return {key: _screen(value[key], words, is_secret or names_a_secret(words), masks) for key, words in names}
    if isinstance(value, list):
        return [_screen(part, name, is_secret, masks) for part in value]
    if type(value) not in (str, int) or not (whole := str(value)):
        return value
    if not is_secret and len(whole) < _SHORTEST_NUMBER:
        return value
    label = f"{name}: "  # The field's name can tell that a number is an account's.
    shown = SECRET if is_secret else mask(label + whole).text.removeprefix(label)
    return value if shown == whole else masks.setdefault(whole, shown)
