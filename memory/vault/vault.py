"""The calls on a vault. Each try is audited, and wrong ones lock it for longer and longer."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from sqlalchemy import Select, select

from memory.access.caller import Caller
from memory.engine import Engine
from memory.errors import ConflictError, ForbiddenError, InvalidError, MnemorayError, NotFoundError
from memory.stores.database import AnyRow
from memory.stores.rows import User
from memory.stores.users import Transaction
from memory.vault.lock import Parts, lock, stretch, unlock
from memory.vault.schema import vaults
from mnemoray.wire.keys import Scope
from mnemoray.wire.vault import MAX_VALUES, OpenVault, PutVaultValues, RekeyVault, VaultNames, VaultParts, VaultValues

FREE_TRIES = 5
_FIRST_LOCK = timedelta(minutes=1)
_MOST_DOUBLINGS = 6
_NO_VAULT = "This user has no vault. Create one with POST /v1/vault."


class WrongPartsError(ForbiddenError):
    code = "vault_parts_wrong"


class LockedError(MnemorayError):
    status, code = 423, "vault_locked"


def create_vault(engine: Engine, caller: Caller, request: VaultParts) -> VaultNames:
    """With the parts of a vault that exists it changes nothing, so a retry is safe."""
    _require(caller, "write")
    user = engine.users.ensure(caller, request.user_id)
    if engine.database.row(_of(user)) is None:
        parts = stretch(request.passphrase, request.device_secret)
        with engine.users.change(user, caller.cause("vault")) as change:
            if change.connection.execute(_of(user)).first() is None:
                row = lock(engine, user, parts, {}, change.now)
                change.connection.execute(vaults.insert(), row | {"owner": user.epoch})
                change.log(_audit_id(user), "vault created")
                return VaultNames(names=[])
    try:
        return VaultNames(names=sorted(_read(engine, caller, request)))
    except WrongPartsError:
        raise ConflictError("This user has a vault already, with other parts. Rekey it, or delete it first.") from None


def open_vault(engine: Engine, caller: Caller, request: OpenVault) -> VaultValues:
    _require(caller, "read")
    values = _read(engine, caller, request)
    names = values if request.names is None else request.names
    return VaultValues(values={name: values[name] for name in names if name in values})


def put_values(engine: Engine, caller: Caller, request: PutVaultValues) -> VaultNames:
    _require(caller, "write")
    user, row = _find(engine, caller, request.user_id)
    parts = stretch(request.passphrase, request.device_secret, row)
    with _unlocked(engine, caller, user, [parts], "vault written") as (change, values):
        kept = {name: value for name, value in (values | request.values).items() if value is not None}
        if len(kept) > MAX_VALUES:
            raise InvalidError(f"A vault holds {MAX_VALUES} values. Delete some first.")
        _save(engine, user, change, parts, kept)
    return VaultNames(names=sorted(kept))


def rekey_vault(engine: Engine, caller: Caller, request: RekeyVault) -> VaultNames:
    """The new parts are accepted too, for a retry whose first try got through."""
    _require(caller, "write")
    user, row = _find(engine, caller, request.user_id)
    new = request.new_passphrase or request.passphrase, request.new_device_secret or request.device_secret
    tries, parts = [stretch(request.passphrase, request.device_secret, row), stretch(*new, row)], stretch(*new)
    with _unlocked(engine, caller, user, tries, "vault rekeyed") as (change, values):
        _save(engine, user, change, parts, values)
    return VaultNames(names=sorted(values))


def delete_vault(engine: Engine, caller: Caller, user_id: str) -> None:
    """For a person who has lost a part, so it asks for none, and is for admins."""
    _require(caller, "admin")
    if user := engine.users.find(caller, user_id):
        with engine.users.change(user, caller.cause("vault")) as change:
            if change.connection.execute(vaults.delete().filter_by(owner=user.epoch)).rowcount:
                change.log(_audit_id(user), "vault deleted")


def _require(caller: Caller, scope: Scope) -> None:
    caller.require(scope)
    caller.require_every_domain("The vault")


def _of(user: User) -> Select:
    return select(vaults).filter_by(owner=user.epoch)


def _audit_id(user: User) -> str:
    return user.sealer.digest("vault")


def _find(engine: Engine, caller: Caller, user_id: str) -> tuple[User, AnyRow]:
    user = engine.users.find(caller, user_id)
    row = engine.database.row(_of(user)) if user else None
    if user is None or row is None:
        raise NotFoundError(_NO_VAULT)
    _refuse_if_locked(row, engine.clock())
    return user, row


def _refuse_if_locked(row: AnyRow, now: datetime) -> None:
    if row.locked_until and row.locked_until > now:
        wait_s = math.ceil((row.locked_until - now).total_seconds())
        raise LockedError(f"The vault is locked after too many wrong tries. Try again in {wait_s} s.")


def _read(engine: Engine, caller: Caller, request: VaultParts) -> dict[str, str]:
    user, row = _find(engine, caller, request.user_id)
    parts = stretch(request.passphrase, request.device_secret, row)
    with _unlocked(engine, caller, user, [parts], "vault opened") as (_, values):
        return values


def _save(engine: Engine, user: User, change: Transaction, parts: Parts, values: dict[str, str]) -> None:
    change.connection.execute(
        vaults.update().filter_by(owner=user.epoch), lock(engine, user, parts, values, change.now)
    )


@contextmanager
def _unlocked(
    engine: Engine, caller: Caller, user: User, tries: Sequence[Parts], action: str
) -> Iterator[tuple[Transaction, dict[str, str]]]:
    """The verdict is given under the user's lock, so guesses that are sent together are counted one by one."""
    this = vaults.update().filter_by(owner=user.epoch)
    with engine.users.change(user, caller.cause("vault")) as change:
        row = change.connection.execute(_of(user)).first()
        if row is None:
            raise NotFoundError(_NO_VAULT)
        _refuse_if_locked(row, change.now)
        for parts in tries:
            if (values := unlock(engine, user, parts, row)) is not None:
                change.connection.execute(this, {"failures": 0, "locked_until": None})
                change.log(_audit_id(user), action)
                yield change, values
                return
        beyond = row.failures + 1 - FREE_TRIES
        locked_until = change.now + _FIRST_LOCK * 2 ** min(beyond, _MOST_DOUBLINGS) if beyond >= 0 else None
        change.connection.execute(this, {"failures": row.failures + 1, "locked_until": locked_until})
        change.log(_audit_id(user), "vault refused")
    raise WrongPartsError("The passphrase or the device secret is wrong.")
