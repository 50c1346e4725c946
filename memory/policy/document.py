"""Reads a YAML document that a tenant uploaded."""

from typing import Any

import yaml

from memory.errors import InvalidError

MAX_BYTES = 128 * 1024
MAX_DEPTH = 12
MAX_NODES = 20_000

_HINTS = {
    "escape": " Put a pattern in single quotes.",
    "cannot start any token": " Indent with spaces, not tabs, and leave out Markdown fences.",
    "mapping values": " Check the indentation, and that a plain space follows each colon.",
}


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """PyYAML would let the later of two equal keys win in silence."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise InvalidError(f"Line {key.start_mark.line + 1}: the key {key.value[:40]!r} is repeated.")
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(text: str) -> Any:
    """Plain data, or InvalidError with the line and the cause. An empty document is None."""
    try:
        if len(text) > MAX_BYTES or len(text.encode()) > MAX_BYTES:
            raise InvalidError(f"The YAML is larger than {MAX_BYTES // 1024} KiB. Shorten it.")
        _check_shape(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = ", ".join(filter(None, (error.context, error.problem)))
        hint = next((hint for symptom, hint in _HINTS.items() if symptom in cause), "")
        raise InvalidError(f"The YAML is not valid{line}: {cause}.{hint}") from None
    except (yaml.reader.ReaderError, UnicodeError):
        raise InvalidError("The YAML holds a control character or is not UTF-8. Save it as UTF-8 text.") from None
    except (ValueError, LookupError, AttributeError, TypeError):
        raise InvalidError("The YAML holds a date, number or tag that is not valid. Put it in quotes.") from None


def _check_shape(text: str) -> None:
    """Runs on the event stream, before anything is built."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, _Loader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.AliasEvent):
            raise InvalidError(f"Line {line}: YAML aliases are not allowed. Write the value out, or quote it.")
        if depth > MAX_DEPTH:
            raise InvalidError(f"Line {line}: the YAML is nested more than {MAX_DEPTH} deep.")
        if count > MAX_NODES:
            raise InvalidError(f"The YAML holds more than {MAX_NODES:,} items. Shorten it.")
