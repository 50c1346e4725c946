"""The first format."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.mysql import LONGBLOB

revision = "1"
down_revision = None

Hex = sa.String(32)
Name = sa.String(64)
Blob = sa.LargeBinary().with_variant(LONGBLOB(), "mysql", "mariadb")


def upgrade() -> None:
    op.create_table(
        "destroyed_keys",
        sa.Column("epoch", Hex, nullable=False),
        sa.Column("subject", Hex, nullable=False),
        sa.Column("requested_at", sa.BigInteger(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("epoch"),
    )
    op.create_index("ix_destroyed_keys_subject", "destroyed_keys", ["subject"])
    op.create_table(
        "root_keys",
        sa.Column("name", Name, nullable=False),
        sa.Column("salt", Blob, nullable=False),
        sa.Column("wrapped", Blob, nullable=False),
        sa.Column("wrapped_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "user_keys",
        sa.Column("epoch", Hex, nullable=False),
        sa.Column("wrapped", Blob, nullable=False),
        sa.PrimaryKeyConstraint("epoch"),
    )
