"""Row-level security, on PostgreSQL."""

from alembic import op

from memory.declared import declared
from memory.stores.row_security import guard_tables
from memory.stores.schema import metadata

revision = "2"
down_revision = "1"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        declared("schema")
        guard_tables(op.get_bind(), set(metadata.tables))
