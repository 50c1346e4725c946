"""Namespaces match by whole segment, and values by LangGraph's filter language."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from memory.errors import InvalidError
from mnemoray.wire.items import SHARED_USER, USER

Path = tuple[str, ...]
_ORDERS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def starts_with(namespace: Path, pattern: Path, wild: Sequence[str] = ("*",)) -> bool:
    return len(pattern) <= len(namespace) and all(p in wild or p == n for p, n in zip(pattern, namespace, strict=False))


def owner_of(namespace: Path, patterns: Sequence[Path]) -> str:
    named = (namespace[pattern.index(USER)] for pattern in patterns if starts_with(namespace, pattern, ("*", USER)))
    return next(named, SHARED_USER)


def owners_under(prefix: Path, patterns: Sequence[Path]) -> set[str] | None:
    """Whose items may start with `prefix`. None if anybody's may."""
    owners = set()
    for pattern in patterns:
        if starts_with(prefix, pattern[: len(prefix)], ("*", USER)):
            if pattern.index(USER) >= len(prefix):
                return None
            owners.add(prefix[pattern.index(USER)])
            if len(pattern) <= len(prefix):
                return owners
    return owners | {SHARED_USER}


def compile_filter(wanted: Any) -> Callable[[Any], bool]:
    """An unknown operator is refused whether or not any item would meet it."""
    if isinstance(wanted, dict) and any(name.startswith("$") for name in wanted):
        tests = [_operator(name, operand) for name, operand in wanted.items()]
        return lambda value: all(test(value) for test in tests)
    if isinstance(wanted, dict):
        fields = {name: compile_filter(part) for name, part in wanted.items()}
        return lambda value: isinstance(value, dict) and all(test(value.get(name)) for name, test in fields.items())
    if isinstance(wanted, list):
        parts = [compile_filter(part) for part in wanted]
        return lambda value: (
            isinstance(value, list) and len(value) == len(parts) and all(map(operator.call, parts, value))
        )
    return lambda value: bool(value == wanted)


def _operator(name: str, operand: Any) -> Callable[[Any], bool]:
    if name in ("$eq", "$ne"):
        return lambda value: (value == operand) == (name == "$eq")
    if name not in _ORDERS:
        raise InvalidError(f"filter: the operators are $eq, $ne, {', '.join(_ORDERS)}.")

    def in_order(value: Any) -> bool:
        try:
            return bool(_ORDERS[name](float(value), float(operand)))
        except (TypeError, ValueError, OverflowError):
            return isinstance(value, str) and isinstance(operand, str) and bool(_ORDERS[name](value, operand))

    return in_order
