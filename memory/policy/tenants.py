"""Each tenant's policy: versioned in SQL, checked on upload, and noticed by every replica within seconds."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from cachetools import TTLCache
from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError

from memory.access.caller import Caller
from memory.clock import Clock
from memory.entities.types import Types, parse_types
from memory.errors import ConflictError, InvalidError, NotFoundError
from memory.policy.rules import DEFAULT_RULES, RuleSet
from memory.policy.slots import Slot, parse_slots
from memory.privacy.sealing import Sealer
from memory.stores.database import Database
from memory.stores.schema import policies
from mnemoray.wire.policy import PolicyDocument, PutBusinessEndpoint

REFRESH_S = 2.0
_COMPILED = ("slots", "rules", "business", "entity types")
_DEFAULTS = {"rules": DEFAULT_RULES, "business": '{"url": null}'}


@dataclass(frozen=True)
class Policy:
    slots: dict[str, Slot]
    rules: RuleSet
    business: PutBusinessEndpoint
    entity_types: Types
    versions: tuple[int, ...]

    @property
    def descriptions(self) -> dict[str, str]:
        """The slots that a tagger may propose."""
        return {name: slot.description for name, slot in self.slots.items() if slot.description}


class Policies:
    """Documents of any kind; `of` compiles the kinds that every write needs."""

    def __init__(self, database: Database, root: Sealer, clock: Clock) -> None:
        self._database, self._root, self._clock = database, root, clock
        self._lock = threading.Lock()
        self._latest: TTLCache[str, dict[str, int]] = TTLCache(10_000, REFRESH_S)
        self._document = lru_cache(4096)(self._read)
        self._compiled = lru_cache(1024)(self._compile)

    def of(self, tenant: str) -> Policy:
        latest = self._versions(tenant)
        return self._compiled(tenant, *(latest.get(kind, 0) for kind in _COMPILED))

    def document(self, tenant: str, kind: str, version: int | None = None) -> PolicyDocument:
        version = self._versions(tenant).get(kind, 0) if version is None else version
        return PolicyDocument(version=version, document=self._document(tenant, kind, version))

    def upload(self, caller: Caller, kind: Literal["slots", "rules"], document: str) -> PolicyDocument:
        caller.require("admin")
        self._forget(caller.tenant)
        current = self.of(caller.tenant)
        slots = parse_slots(document) if kind == "slots" else current.slots
        rules = RuleSet.parse(document) if kind == "rules" else current.rules
        if unknown := rules.targets - slots.keys():
            raise InvalidError(f"A rule's target must be a slot, and {min(unknown)!r} is not. Upload the slot first.")
        return self.store(caller, kind, document)

    def store(self, caller: Caller, kind: str, document: str) -> PolicyDocument:
        """Adds a version of a document that has been checked."""
        caller.require("admin")
        self._forget(caller.tenant)
        version = self._versions(caller.tenant).get(kind, 0) + 1
        row = {"tenant": caller.tenant, "kind": kind, "version": version, "key_id": caller.key_id}
        sealed = self._root.seal(document.encode(), f"{caller.tenant}/{kind}")
        try:
            with self._database.transaction() as connection:
                connection.execute(policies.insert(), row | {"created_at": self._clock(), "sealed": sealed})
        except IntegrityError:
            raise ConflictError(
                "Another version was uploaded at the same moment. Read it, then upload again."
            ) from None
        self._forget(caller.tenant)
        return PolicyDocument(version=version, document=document)

    def _forget(self, tenant: str) -> None:
        with self._lock:
            self._latest.pop(tenant, None)

    def _versions(self, tenant: str) -> dict[str, int]:
        with self._lock:
            latest = self._latest.get(tenant)
        if latest is None:
            query = select(policies.c.kind, func.max(policies.c.version)).where(policies.c.tenant == tenant)
            latest = {row[0]: row[1] for row in self._database.rows(query.group_by(policies.c.kind))}
            with self._lock:
                self._latest[tenant] = latest
        return latest

    def _read(self, tenant: str, kind: str, version: int) -> str:
        if version == 0:
            return _DEFAULTS.get(kind, "")
        row = self._database.row(select(policies.c.sealed).filter_by(tenant=tenant, kind=kind, version=version))
        if row is None:
            raise NotFoundError(f"The tenant's {kind} have no version {version}.")
        return self._root.open(row.sealed, f"{tenant}/{kind}").decode()

    def _compile(self, tenant: str, slots: int, rules: int, business: int, types: int) -> Policy:
        return Policy(
            parse_slots(self._document(tenant, "slots", slots)),
            RuleSet.parse(self._document(tenant, "rules", rules)),
            PutBusinessEndpoint.model_validate_json(self._document(tenant, "business", business)),
            parse_types(self._document(tenant, "entity types", types)),
            (slots, rules, business, types),
        )
