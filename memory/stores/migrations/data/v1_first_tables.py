"""The first format."""

from alembic import op

from memory.declared import declared
from memory.stores.schema import metadata

revision = "1"
down_revision = None


def upgrade() -> None:
    declared("schema")
    metadata.create_all(op.get_bind())
