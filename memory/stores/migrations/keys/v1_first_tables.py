"""The first format."""

from alembic import op

from memory.declared import declared
from memory.stores.keyring import key_metadata

revision = "1"
down_revision = None


def upgrade() -> None:
    declared("schema")
    key_metadata.create_all(op.get_bind())
