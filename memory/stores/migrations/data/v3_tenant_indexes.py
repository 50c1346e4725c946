"""Indexes for walking one tenant's users and entities."""

from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_index("ix_users_tenant_ref", "users", ["tenant", "ref"])
    op.create_index("ix_entity_index_tenant", "entity_index", ["tenant", "updated_at", "record_id"])
