"""Brings a database to the current format."""

from pathlib import Path
from typing import Literal

from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from memory.errors import SetupError
from memory.stores.database import Database

_SCRIPTS = Path(__file__).with_name("migrations")


def migrate(database: Database, store: Literal["data", "keys"]) -> None:
    config = Config()
    config.set_main_option("path_separator", "newline")
    config.set_main_option("script_location", str(_SCRIPTS).replace("%", "%%"))
    config.set_main_option("version_locations", str(_SCRIPTS / store).replace("%", "%%"))
    with database.transaction() as connection:
        config.attributes.update(connection=connection, version_table=f"{store}_format")
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise SetupError(f"The {store} store was written by a newer Mnemoray; upgrade this one.") from error
