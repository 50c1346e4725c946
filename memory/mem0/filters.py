"""mem0's filters as a test of a memory. What is not understood is refused, never ignored."""

import operator
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from memory.errors import InvalidError
from memory.mem0.labels import SCOPES, Labels, categories, metadata_pairs, scoped
from memory.mem0.requests import Scope
from memory.validation import validated
from mnemoray.wire.memories import Memory

Filtered = Memory | Labels
Test = Callable[[Filtered], bool]
_ORDERS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_JOINS: dict[str, Callable[[Iterator[bool]], bool]] = {"AND": all, "OR": any, "NOT": lambda results: not any(results)}
_FIELDS: dict[str, Callable[[Filtered], list[Any]]] = {
    **{scope: partial(lambda scope, memory: scoped(memory.tags, scope), scope) for scope in SCOPES},
    "categories": categories,
    "memory_ids": lambda memory: [memory.id],
}
_MAX_DEPTH = 10
_ONE_USER = "filters: must name exactly one `user_id`, outside any OR or NOT, and not as `*`."


def read_filters(filters: dict[str, Any]) -> tuple[str, Test]:
    """The one user that they name, and the test that the rest amounts to."""
    users: list[Any] = []
    test = _compile(filters, users, 0)
    if not users or any(user != users[0] for user in users) or not isinstance(users[0], str) or users[0] == "*":
        raise InvalidError(_ONE_USER)
    validated(Scope, {"user_id": users[0]})
    return users[0], test


def required_tags(filters: Any) -> Iterator[str]:
    """Of filters that have been read: tags that every match has, by which recall can narrow its search."""
    for name, wanted in filters.items():
        if name == "AND":
            for part in wanted if isinstance(wanted, list) else [wanted]:
                yield from required_tags(part)
        elif name in SCOPES and isinstance(wanted, str) and wanted != "*":
            yield f"{name}:{wanted}"


def _compile(filters: Any, users: list[Any] | None, depth: int) -> Test:
    """`users` collects the ids. It is None inside OR and NOT, where an id would not bind the whole filter."""
    if not isinstance(filters, dict) or not filters or depth > _MAX_DEPTH:
        raise InvalidError(
            _ONE_USER if depth == 0 else f"filters: nest at most {_MAX_DEPTH} objects, none of them empty."
        )
    tests: list[Test] = []
    for name, wanted in filters.items():
        if name in _JOINS:
            given = wanted if isinstance(wanted, list) and wanted else [wanted]
            parts = [_compile(part, users if name == "AND" else None, depth + 1) for part in given]
            tests.append(partial(_joined, _JOINS[name], parts))
        elif name == "user_id":
            if users is None:
                raise InvalidError(_ONE_USER)
            users.append(wanted)
        elif name == "created_at":
            tests += [_time_test(*bound) for bound in _conditions(wanted)]
        elif name == "metadata" and isinstance(wanted, dict):
            for key, value in wanted.items():
                tests += [_test(partial(_metadata, key), *condition) for condition in _conditions(value)]
        elif name in _FIELDS:
            wanted = {"in": wanted} if isinstance(wanted, list) else wanted
            tests += [_test(_FIELDS[name], *condition) for condition in _conditions(wanted)]
        else:
            known = ", ".join(["user_id", *_FIELDS, "created_at", "metadata", *_JOINS])
            raise InvalidError(f"filters: {str(name)[:50]!a} is not supported. These are: {known}.")
    return partial(_joined, all, tests)


def _joined(join: Callable[[Iterator[bool]], bool], tests: list[Test], memory: Filtered) -> bool:
    return join(test(memory) for test in tests)


def _conditions(wanted: Any) -> list[tuple[str, Any]]:
    return list(wanted.items()) if isinstance(wanted, dict) and wanted else [("eq", wanted)]


def _metadata(key: str, memory: Filtered) -> list[Any]:
    return [value for name, value in metadata_pairs(memory.tags) if name == key]


def _test(values: Callable[[Filtered], list[Any]], name: str, operand: Any) -> Test:
    if name == "eq":
        return lambda memory: bool(values(memory)) if operand == "*" else operand in values(memory)
    if name == "ne":
        return lambda memory: operand not in values(memory)
    if name == "in" and isinstance(operand, list):
        return lambda memory: any(value in operand for value in values(memory))
    raise InvalidError("filters: the operators are eq, ne and in (a list), and for created_at gt, gte, lt and lte.")


def _time_test(name: str, operand: Any) -> Test:
    try:
        compare, bound = _ORDERS[name], datetime.fromisoformat(operand)
        if name in ("lte", "gt") and len(operand) <= len("2026-03-02"):  # A date stands for its whole day.
            bound += timedelta(days=1, microseconds=-1)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InvalidError("filters: created_at takes gt, gte, lt or lte, each with an ISO 8601 time.") from None
    return lambda memory: compare(memory.said_at, bound if bound.tzinfo else bound.replace(tzinfo=UTC))
