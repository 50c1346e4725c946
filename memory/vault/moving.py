"""A vault in an export. The server cannot open it, so it goes out locked, with the server's share beside it."""

from sqlalchemy import select

from memory.engine import Engine
from memory.errors import ConflictError
from memory.stores.rows import User
from memory.stores.users import Transaction
from memory.vault.schema import vaults
from memory.vault.share import unwrap_share, wrap_share
from mnemoray.wire.backups import LockedVault


def export_vault(engine: Engine, user: User) -> LockedVault | None:
    row = engine.database.row(select(vaults).filter_by(owner=user.epoch))
    if row is None:
        return None
    share = unwrap_share(engine, user, row)
    return LockedVault(salt=row.salt.hex(), iterations=row.iterations, share=share.hex(), sealed=row.sealed.hex())


def import_vault(engine: Engine, user: User, change: Transaction, vault: LockedVault) -> None:
    if change.connection.execute(select(vaults.c.owner).filter_by(owner=user.epoch)).first():
        raise ConflictError("This user has a vault already. Import under a new id, or delete the vault first.")
    row = {"salt": bytes.fromhex(vault.salt), "iterations": vault.iterations, "sealed": bytes.fromhex(vault.sealed)}
    row |= wrap_share(engine, user, bytes.fromhex(vault.share), change.now)
    change.connection.execute(vaults.insert(), row | {"owner": user.epoch, "failures": 0})
    change.log(user.sealer.digest("vault"), "vault imported")
