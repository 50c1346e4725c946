"""Reads and writes items. Each is a record of the user that its namespace names."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np

from memory.access.caller import Caller
from memory.access.directory import reachable_epochs
from memory.change import Change
from memory.engine import Engine
from memory.errors import ForbiddenError, InvalidError, TooLargeError, UnavailableError
from memory.items.matching import Path, compile_filter, owner_of, owners_under, starts_with
from memory.items.records import StoredItem
from memory.items.screening import screened_texts
from memory.privacy.masking import mask
from memory.recall.tables import matrix
from memory.records import Record, new_id
from memory.stores.rows import User
from memory.writing.lookup import Lookup
from mnemoray.wire.inference import Vectors
from mnemoray.wire.items import (
    MAX_VALUE_BYTES,
    GetItem,
    Item,
    ItemBatch,
    ItemOperation,
    ItemResult,
    ItemResults,
    ListNamespaces,
    PutItem,
    SearchItems,
)

MAX_USERS_SPANNED = 5000


class Places(Lookup):
    def keys(self, record: Record) -> Iterator[Hashable]:
        if isinstance(record, StoredItem):
            yield record.namespace, record.key


def run_batch(engine: Engine, caller: Caller, request: ItemBatch) -> ItemResults:
    """Everything is checked before anything is written. Each user's puts are one transaction."""
    for operation in request.operations:
        caller.require("write" if isinstance(operation, PutItem) else "read")
    if caller.domains is not None:
        raise ForbiddenError("Items have no domain, so they need a key that is not confined to some.")
    batch = _Batch(engine, caller, request.user_namespaces)
    results = [batch.read(operation) for operation in request.operations]
    batch.write([operation for operation in request.operations if isinstance(operation, PutItem)])
    return ItemResults(results=results, degraded=batch.degraded)


@dataclass
class _Batch:
    engine: Engine
    caller: Caller
    patterns: Sequence[Path]
    degraded: list[str] = field(default_factory=list)

    def read(self, operation: ItemOperation) -> ItemResult:
        if isinstance(operation, GetItem):
            user = self.engine.users.find(self.caller, owner_of(operation.namespace, self.patterns))
            with self.engine.users.read(user) as snapshot:
                found = snapshot.view(Places).under((operation.namespace, operation.key))
            return ItemResult(items=[_present(item) for item in found])
        if isinstance(operation, SearchItems):
            return ItemResult(items=self._search(operation))
        if isinstance(operation, ListNamespaces):
            return ItemResult(namespaces=self._namespaces(operation))
        return ItemResult()

    def write(self, puts: Sequence[PutItem]) -> None:
        by_owner: dict[str, list[tuple[PutItem, str | None]]] = defaultdict(list)
        for put in {(put.namespace, put.key): put for put in puts}.values():
            as_json, safe = _as_json(put), put.model_copy(update={"texts": screened_texts(put.value, put.texts)})
            by_owner[owner_of(put.namespace, self.patterns)].append((safe, as_json))
        known = {owner: self.engine.users.find(self.caller, owner) for owner in by_owner}
        for owner, own in by_owner.items():
            if known[owner] is None and not any(value for _, value in own):
                continue
            user = known[owner] or self.engine.users.ensure(self.caller, owner)
            vectors = self._encode([text for put, _ in own for text in put.texts])
            with self.engine.users.change(user, self.caller.cause("store")) as change:
                for put, value in own:
                    _apply(change, put, value, vectors)

    def _search(self, search: SearchItems) -> list[Item]:
        meets, depth = compile_filter(search.filter), len(search.prefix)
        under = (item for item in self._candidates(search.prefix) if item.namespace[:depth] == search.prefix)
        items = [item for item in under if not search.filter or meets(json.loads(item.value))]
        items.sort(key=lambda item: (item.created_at, item.order))
        scores = self._scores(search.query, items) if search.query and search.query.strip() and items else {}
        items.sort(key=lambda item: -scores.get(item.id, -np.inf))
        return [_present(item, scores.get(item.id)) for item in items[search.offset :][: search.limit]]

    def _scores(self, query: str, items: Sequence[StoredItem]) -> dict[str, float]:
        """The best cosine between the query and any of an item's texts."""
        query = mask(query).text
        if not (asked := self._encode([query], query=True).get(query)):
            return {}
        late, aim = self._encode([text for item in items for text in item.unencoded]), matrix(asked).astype(np.float32)
        scores = {}
        for item in items:
            held = [*item.vectors, *(late[text] for text in item.unencoded if text in late)]
            if cosines := [float((matrix(vectors) @ aim.T).max()) for vectors in held if vectors.dim == asked.dim]:
                scores[item.id] = round(max(cosines), 4)
        return scores

    def _namespaces(self, asked: ListNamespaces) -> list[Path]:
        fixed = max((tuple(takewhile("*".__ne__, prefix)) for prefix in asked.prefixes), key=len, default=())
        found = {
            namespace[: asked.max_depth]
            for namespace in {item.namespace for item in self._candidates(fixed)}
            if all(starts_with(namespace, prefix) for prefix in asked.prefixes)
            and all(starts_with(namespace[::-1], suffix[::-1]) for suffix in asked.suffixes)
        }
        return sorted(found)[asked.offset :][: asked.limit]

    def _candidates(self, prefix: Path) -> Iterator[StoredItem]:
        """An item counts only where its namespace says it belongs, so no user can plant one under another's name."""
        for user in self._holders(prefix):
            with self.engine.users.read(user) as snapshot:
                items, user_id = list(snapshot.of(StoredItem).values()), snapshot.profile.user_id
            yield from (item for item in items if owner_of(item.namespace, self.patterns) == user_id)

    def _holders(self, prefix: Path) -> Iterator[User | None]:
        users, caller = self.engine.users, self.caller
        if (owners := owners_under(prefix, self.patterns)) is not None:
            reached = (owner for owner in owners if caller.reaches(caller.tenant, users.ref(caller.tenant, owner)))
            return (users.find(caller, owner) for owner in reached)
        epochs = reachable_epochs(self.engine, caller, MAX_USERS_SPANNED + 1)
        if len(epochs) > MAX_USERS_SPANNED:
            raise TooLargeError(f"The prefix spans more than {MAX_USERS_SPANNED} users. Give one that names a user.")
        return map(users.at_epoch, epochs)

    def _encode(self, texts: Sequence[str], *, query: bool = False) -> dict[str, Vectors]:
        texts = list(dict.fromkeys(text for text in texts if text.strip()))
        try:
            encodings = self.engine.encoder.encode(texts, query=query) if texts else []
        except UnavailableError:
            self.degraded = ["encoder"]
            return {}
        return {text: encoding.vectors for text, encoding in zip(texts, encodings, strict=True)}


def _as_json(put: PutItem) -> str | None:
    if put.value is None:
        return None
    try:
        text = json.dumps(put.value, separators=(",", ":"), allow_nan=False)
    except ValueError:
        raise InvalidError("value: holds NaN or an infinity, which JSON has no way to write.") from None
    if len(text) > MAX_VALUE_BYTES:
        raise TooLargeError(f"value: is larger than {MAX_VALUE_BYTES >> 20} MiB as JSON. Split it among several keys.")
    return text


def _apply(change: Change, put: PutItem, value: str | None, vectors: dict[str, Vectors]) -> None:
    old = next(iter(change.snapshot.view(Places).under((put.namespace, put.key))), None)
    if value is None:
        if old:
            change.remove(old)
        return
    item = StoredItem(
        id=old.id if old else new_id(),
        order=old.order if old else 0,
        namespace=put.namespace,
        key=put.key,
        value=value,
        created_at=old.created_at if old else change.now,
        updated_at=change.now,
        vectors=tuple(vectors[text] for text in put.texts if text in vectors),
        unencoded=tuple(text for text in put.texts if text.strip() and text not in vectors),
    )
    change.put(item, "updated" if old else "created")


def _present(item: StoredItem, score: float | None = None) -> Item:
    fields = {name: getattr(item, name) for name in ("namespace", "key", "created_at", "updated_at")}
    return Item(**fields, value=json.loads(item.value), score=score)
