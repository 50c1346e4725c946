"""API keys, stored as keyed hashes, and the tenants that they belong to."""

import secrets
import threading
from typing import Any, get_args

from cachetools import TTLCache
from sqlalchemy import Connection, select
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
        row = self._database.row(select(api_keys).where(api_keys.c.digest == self._digest(secret)))
        if row is None or row.revoked_at:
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
        live = {key.id: key for key in self.of_tenant(caller) if not key.revoked_at}
        if key_id not in live:
            raise NotFoundError("This tenant has no live key with that id.")
        if not any("admin" in key.scopes for key in live.values() if key.id != key_id):
            raise ConflictError("This is the tenant's last admin key. Create another before you revoke it.")
        with self._database.transaction() as connection:
            connection.execute(api_keys.update().where(api_keys.c.id == key_id).values(revoked_at=self._clock()))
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
        exists, digest = self.has_first(), self._digest(secret)
        with self._database.transaction() as connection:
            if not exists:
                connection.execute(tenants.insert().values(name=FIRST_TENANT, created_at=self._clock()))
                self._insert(connection, FIRST_TENANT, _ADMIN, FIRST_KEY_ID, secret)
            elif not connection.execute(select(api_keys.c.id).where(api_keys.c.digest == digest)).first():
                first = api_keys.update().where(api_keys.c.id == FIRST_KEY_ID)
                connection.execute(first.values(digest=digest, revoked_at=None))

    def _digest(self, secret: str) -> str:
        return self._root.digest("api key", secret)

    def _insert(self, connection: Connection, tenant: str, request: CreateKey, key_id: str, secret: str) -> NewKey:
        row = request.model_dump(include={"name", "scopes", "domains"}) | {
            "id": key_id,
            "tenant": tenant,
            "digest": self._digest(secret),
            "user_ref": request.user_id and self._users.ref(tenant, request.user_id),
            "created_at": self._clock(),
        }
        connection.execute(api_keys.insert(), row)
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
