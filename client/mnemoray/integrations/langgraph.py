"""A LangGraph store that keeps its items in Mnemoray."""

import asyncio
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from langgraph.store.base import BaseStore, GetOp, Item, Op, PutOp, Result, SearchItem, SearchOp, get_text_at_path

from mnemoray import Mnemoray
from mnemoray.wire.fields import sendable
from mnemoray.wire.items import USER_NAMESPACES, ItemResult

_TEXTS_INDEXED, _CHARS_INDEXED = 100, 8000


class MnemorayStore(BaseStore):
    def __init__(
        self,
        memory: Mnemoray | None = None,
        *,
        user_namespaces: Sequence[Sequence[str]] = USER_NAMESPACES,
        index: Sequence[str] = ("$",),
    ) -> None:
        """An item under one of `user_namespaces` is sealed with that user's key, and is erased with them.

        `index` names the fields that a search's `query` is compared with; `$` is the whole value.
        """
        self._memory, self._user_namespaces, self._index = memory or Mnemoray(), user_namespaces, index

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        ops = list(ops)
        answer = self._memory.batch_items([self._operation(op) for op in ops], user_namespaces=self._user_namespaces)
        return [_result(op, result) for op, result in zip(ops, answer.results, strict=True)]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _operation(self, op: Op) -> dict[str, Any]:
        if isinstance(op, GetOp):
            return {"op": "get", "namespace": op.namespace, "key": op.key}
        if isinstance(op, PutOp):
            return {"op": "put", "namespace": op.namespace, "key": op.key, **self._content(op)}
        page = {"limit": op.limit, "offset": op.offset}
        if isinstance(op, SearchOp):
            return {"op": "search", "prefix": op.namespace_prefix, "filter": op.filter or {}, "query": op.query, **page}
        prefixes, suffixes = (
            [condition.path for condition in op.match_conditions or () if condition.match_type == end]
            for end in ("prefix", "suffix")
        )
        return {"op": "namespaces", "prefixes": prefixes, "suffixes": suffixes, "max_depth": op.max_depth, **page}

    def _content(self, op: PutOp) -> dict[str, Any]:
        if op.ttl is not None:
            raise NotImplementedError("MnemorayStore has no TTL.")
        if op.value is None:
            return {"value": None}
        value = dict(op.value)
        _require_json(value, "value")
        paths = self._index if op.index is None else op.index or ()
        texts = [text for path in paths for text in get_text_at_path(value, path)][:_TEXTS_INDEXED]
        return {"value": value, "texts": [sendable(text[:_CHARS_INDEXED]) for text in texts]}


def _require_json(value: Any, where: str) -> None:
    """A tuple would come back as a list, and a date or a numeric key as a string."""
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        for key, item in value.items():
            _require_json(item, f"{where}[{key!r}]")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _require_json(item, f"{where}[{index}]")
    elif not (value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))):
        raise TypeError(
            f"{where} ({type(value).__name__}) would not come back unchanged. "
            "Use dicts with string keys, lists, strings, finite numbers, booleans and None."
        )


def _result(op: Op, result: ItemResult) -> Result:
    if isinstance(op, PutOp):
        return None
    found = [{name: getattr(item, name) for name in Item.__slots__} for item in result.items]
    if isinstance(op, GetOp):
        return Item(**found[0]) if found else None
    if isinstance(op, SearchOp):
        return [SearchItem(**fields, score=item.score) for fields, item in zip(found, result.items, strict=True)]
    return result.namespaces
