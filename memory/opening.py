"""What is done to the stores before any replica starts."""

from collections.abc import Iterator
from contextlib import closing
from typing import cast

from sqlalchemy import select

from memory.access.keys import ApiKeys, new_secret
from memory.clock import utc_now
from memory.engine import Engine
from memory.errors import SetupError
from memory.keys.private_files import write_private
from memory.ports import Encoder, Tagger
from memory.settings import MemorySettings
from memory.stores.opening import install, installed, prepare_stores
from memory.stores.schema import users
from memory.stores.users import Users
from memory.writing.finishing import encode_again

_BATCH = 256


def prepare(settings: MemorySettings, encoder_model: str) -> str | None:
    """Migrates and checks the stores. Returns the first admin key if it was generated just now."""
    database, keyring = prepare_stores(settings)
    with closing(database), closing(keyring.database):
        stored_model = installed(database, "encoder")
        if stored_model not in (None, encoder_model):
            raise SetupError(
                f"The stored vectors come from {stored_model}, not {encoder_model}. "
                "Run `mnemoray reindex`, or set the encoder back."
            )
        install(database, "encoder", encoder_model)
        keys = ApiKeys(database, keyring.root, Users(database, keyring, utc_now, 1), utc_now)
        if settings.api_key:
            keys.set_first(settings.api_key.get_secret_value())
        elif not keys.has_first():
            write_private(settings.data_dir / "api_key", secret := new_secret())
            keys.set_first(secret)
            return secret
    return None


def reindex(settings: MemorySettings, encoder: Encoder, encoder_model: str) -> Iterator[int]:
    """Encodes every statement again, with the service stopped. Yields how many each step did."""
    database, keyring = prepare_stores(settings)
    with closing(database), closing(keyring.database), closing(Engine(settings, encoder, cast(Tagger, None))) as engine:
        install(database, "encoder", "an unfinished reindex")
        for row in database.paged(select(users.c.epoch), users.c.epoch):
            if user := engine.users.at_epoch(row.epoch):
                with engine.users.read(user) as snapshot:
                    statements = list(snapshot.statements.values())
                for start in range(0, len(statements), _BATCH):
                    encode_again(engine, user, batch := statements[start : start + _BATCH])
                    yield len(batch)
        install(database, "encoder", encoder_model)
