"""API keys, and the tenants that they belong to.

A key is stored as a keyed hash. Its first half finds the row, and its second half covers what the row allows, so a row
that was edited in the database admits nobody.
"""

import secrets
import threading
from collections.abc import Mapping
from typing import Any, get_args

from cachetools import TTLCache
from sqlalchemy import Connection, Select, select
from sqlalchemy.exc import IntegrityError

from memory.access.caller import Caller
from memory.clock import Clock
from memory.errors import ConflictError, ForbiddenError, NotFoundError, UnauthenticatedError
from memory.privacy.sealing import Sealer
from memory.records import new_id
from memory.stores.database import AnyRow, Database
from memory.stores.schema import api_keys, tenants
from memory.stores.users import Users
from memory.stores.walls import lift_walls
from mnemoray.wire.keys import CreateKey, Key, NewKey, Scope

FIRST_TENANT = "default"
FIRST_KEY_ID = "first"
REVOCATION_DELAY_S = 1.0
"""How long another replica may still accept a revoked key."""
_HALF = 16
_COVERED = ("id", "tenant", "scopes", "domains", "user_ref")
_ADMIN = CreateKey(name="first admin key", scopes=list(get_args(Scope)))


def new_secret() -> str:
    return "mr_" + secrets.token_urlsafe(32)


class ApiKeys:
    def __init__(self, database: Database, root: Sealer, users: Users, clock: Clock) -> None:
        self._database, self._root, self._users, self._clock = database, root, users, clock
        self._lock = threading.Lock()
        self._recent: TTLCache[str, Caller] = TTLCache(10_000, REVOCATION_DELAY_S)

    def recent(self, secret: str) -> Caller | None:
        """Never blocks, so an event loop may call it."""
        with self._lock:
            return self._recent.get(secret)

    def authenticate(self, secret: str) -> Caller:
        row = self._database.row(self._row_of(secret))
        if row is None or row.revoked_at or not secrets.compare_digest(row.digest, self._digest(secret, row._asdict())):
            raise UnauthenticatedError("The API key is unknown or revoked. Send `Authorization: Bearer KEY`.")
        caller = Caller(row.tenant, row.id, frozenset(row.scopes), row.domains and frozenset(row.domains), row.user_ref)
        with self._lock:
            self._recent[secret] = caller
        return caller

    def create(self, caller: Caller, request: CreateKey) -> NewKey:
        caller.require("admin")
        if request.user_id:  # The key holds only a hash of the id, and MCP reads the id from the user's profile.
            self._users.ensure(caller, request.user_id)
        with self._database.transaction() as connection:
            return self._insert(connection, caller.tenant, request, new_id(), new_secret())

    def of_tenant(self, caller: Caller) -> list[Key]:
        caller.require("admin")
        query = select(api_keys).where(api_keys.c.tenant == caller.tenant).order_by(api_keys.c.created_at)
        return [Key(**_fields(row)) for row in self._database.rows(query)]

    def revoke(self, caller: Caller, key_id: str) -> None:
        caller.require("admin")
        live = select(api_keys).filter_by(tenant=caller.tenant, revoked_at=None)
        row = self._database.row(live.filter_by(id=key_id)) if key_id.isascii() and key_id.isalnum() else None
        if row is None or row.id != key_id:
            raise NotFoundError("This tenant has no live key with that id.")
        others = live.where(api_keys.c.id != key_id, api_keys.c.user_ref.is_(None))
        if "admin" in row.scopes and not any("admin" in other.scopes for other in self._database.rows(others)):
            raise ConflictError("This is the tenant's last admin key. Create another before you revoke it.")
        with self._database.transaction() as connection:
            voided = row.digest[:_HALF] + "0" * _HALF  # Clearing `revoked_at` does not bring it back.
            connection.execute(api_keys.update().filter_by(id=key_id).values(revoked_at=self._clock(), digest=voided))
        with self._lock:
            self._recent.clear()

    def create_tenant(self, caller: Caller, name: str) -> NewKey:
        require_operator(caller)
        try:
            with self._database.transaction() as connection:
                connection.execute(tenants.insert().values(name=name, created_at=self._clock()))
                return self._insert(connection, name, _ADMIN, new_id(), new_secret())
        except IntegrityError:
            raise ConflictError("A tenant of this name exists. Choose another name.") from None

    def tenants(self) -> list[str]:
        return [row.name for row in self._database.rows(select(tenants.c.name).order_by(tenants.c.name))]

    def has_first(self) -> bool:
        return self._database.row(select(api_keys.c.id).where(api_keys.c.id == FIRST_KEY_ID)) is not None

    def set_first(self, secret: str) -> None:
        """A new secret replaces the old one. A revoked secret stays revoked."""
        exists, known = self.has_first(), self._database.row(self._row_of(secret))
        with self._database.transaction() as connection:
            if not exists:
                connection.execute(tenants.insert().values(name=FIRST_TENANT, created_at=self._clock()))
                self._insert(connection, FIRST_TENANT, _ADMIN, FIRST_KEY_ID, secret)
            elif known is None or (known.id == FIRST_KEY_ID and not known.revoked_at):
                row = self._signed(FIRST_TENANT, _ADMIN, FIRST_KEY_ID, secret)
                connection.execute(api_keys.update().filter_by(id=FIRST_KEY_ID).values(**row, revoked_at=None))

    def _finder(self, secret: str) -> str:
        return self._root.digest("api key", secret)[:_HALF]

    def _row_of(self, secret: str) -> Select:
        finder = self._finder(secret)
        return select(api_keys).where(api_keys.c.digest.between(finder + "0" * _HALF, finder + "f" * _HALF))

    def _digest(self, secret: str, row: Mapping[str, Any]) -> str:
        return self._finder(secret) + self._root.digest("api key row", secret, [row[name] for name in _COVERED])[:_HALF]

    def _signed(self, tenant: str, request: CreateKey, key_id: str, secret: str) -> dict[str, Any]:
        row = request.model_dump(include={"name", "scopes", "domains"})
        row |= {
            "id": key_id,
            "tenant": tenant,
            "user_ref": request.user_id and self._users.ref(tenant, request.user_id),
        }
        return row | {"digest": self._digest(secret, row)}

    def _insert(self, connection: Connection, tenant: str, request: CreateKey, key_id: str, secret: str) -> NewKey:
        connection.execute(
            api_keys.insert(), self._signed(tenant, request, key_id, secret) | {"created_at": self._clock()}
        )
        stored = connection.execute(select(api_keys).where(api_keys.c.id == key_id)).one()
        return NewKey(key=secret, **_fields(stored))


def require_operator(caller: Caller) -> None:
    """For what touches every tenant."""
    caller.require("admin")
    if caller.tenant != FIRST_TENANT:
        raise ForbiddenError(f"This call needs an admin key of the `{FIRST_TENANT}` tenant.")
    lift_walls()


def _fields(row: AnyRow) -> dict[str, Any]:
    return {name: getattr(row, name) for name in Key.model_fields.keys() - {"one_user"}} | {
        "one_user": row.user_ref is not None
    }
