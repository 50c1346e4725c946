"""The first format."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.mysql import LONGBLOB

revision = "1"
down_revision = None

Hex = sa.String(32)
Name = sa.String(64)
Blob = sa.LargeBinary().with_variant(LONGBLOB(), "mysql", "mariadb")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "api_keys",
        sa.Column("id", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("digest", Hex, nullable=False),
        sa.Column("name", sa.JSON(), nullable=False),
        sa.Column("scopes", sa.JSON(), nullable=False),
        sa.Column("domains", sa.JSON()),
        sa.Column("user_ref", Hex),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("revoked_at", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
    )
    op.create_index("ix_api_keys_tenant", "api_keys", ["tenant"])
    op.create_index("ix_api_keys_user_ref", "api_keys", ["user_ref"])
    op.create_table(
        "audit",
        sa.Column("id", Serial, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("owner", Hex, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("record_id", Hex, nullable=False),
        sa.Column("action", Name, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_audit_owner_record_id", "audit", ["owner", "record_id"])
    op.create_index("ix_audit_owner_revision", "audit", ["owner", "revision"])
    op.create_table(
        "audit_archive",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("last_revision", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("owner", "last_revision"),
    )
    op.create_table(
        "audit_checkpoints",
        sa.Column("tenant", Name, nullable=False),
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("signed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "number"),
    )
    op.create_table(
        "audit_links",
        sa.Column("tenant", Name, nullable=False),
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("epoch", Hex, nullable=False),
        sa.Column("after_revision", sa.BigInteger(), nullable=False),
        sa.Column("last_revision", sa.BigInteger(), nullable=False),
        sa.Column("entries", sa.BigInteger(), nullable=False),
        sa.Column("digest", Name, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("hash", Name, nullable=False),
        sa.Column("mac", Hex, nullable=False),
        sa.Column("hot_since", sa.BigInteger()),
        sa.PrimaryKeyConstraint("tenant", "number"),
    )
    op.create_index("ix_audit_links_epoch", "audit_links", ["epoch"])
    op.create_index("ix_audit_links_hot_since", "audit_links", ["hot_since"])
    op.create_table(
        "captured_rows",
        sa.Column("digest", Hex, nullable=False),
        sa.Column("source", Hex, nullable=False),
        sa.Column("owner", Hex),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("position", Blob, nullable=False),
        sa.Column("sealed", Blob),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_index("ix_captured_rows_owner", "captured_rows", ["owner"])
    op.create_index("ix_captured_rows_source", "captured_rows", ["source"])
    op.create_table(
        "cluster_members",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("cluster", Hex, nullable=False),
        sa.Column("cohort", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.PrimaryKeyConstraint("owner", "cluster"),
    )
    op.create_index("ix_cluster_members_cluster", "cluster_members", ["cluster"])
    op.create_index("ix_cluster_members_tenant", "cluster_members", ["tenant"])
    op.create_table(
        "clusters",
        sa.Column("cluster", Hex, nullable=False),
        sa.Column("cohort", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("people", sa.Integer(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("cluster"),
    )
    op.create_index("ix_clusters_cohort", "clusters", ["cohort"])
    op.create_index("ix_clusters_tenant", "clusters", ["tenant"])
    op.create_table(
        "deliveries",
        sa.Column("id", Serial, nullable=False),
        sa.Column("sink", Hex, nullable=False),
        sa.Column("owner", Hex, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("type", Name, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_deliveries_owner", "deliveries", ["owner"])
    op.create_index("ix_deliveries_sink_id", "deliveries", ["sink", "id"])
    op.create_table(
        "entity_index",
        sa.Column("record_id", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("owner", Hex, nullable=False),
        sa.Column("type", Hex, nullable=False),
        sa.Column("status", Hex),
        sa.Column("domain", Hex, nullable=False),
        sa.Column("updated_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("record_id"),
    )
    op.create_index("ix_entity_index_owner", "entity_index", ["owner", "updated_at", "record_id"])
    op.create_index("ix_entity_index_owner_status", "entity_index", ["owner", "status", "updated_at", "record_id"])
    op.create_index("ix_entity_index_status", "entity_index", ["status", "updated_at", "record_id"])
    op.create_index("ix_entity_index_type", "entity_index", ["type", "updated_at", "record_id"])
    op.create_table(
        "erasures",
        sa.Column("id", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("subject", Hex, nullable=False),
        sa.Column("epoch", Hex, nullable=False),
        sa.Column("phase", Name, nullable=False),
        sa.Column("requested_at", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.BigInteger()),
        sa.Column("finished_at", sa.BigInteger()),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("epoch"),
    )
    op.create_index("ix_erasures_due_at", "erasures", ["due_at"])
    op.create_index("ix_erasures_finished_at", "erasures", ["finished_at"])
    op.create_index("ix_erasures_subject", "erasures", ["subject"])
    op.create_index("ix_erasures_tenant_requested_at", "erasures", ["tenant", "requested_at"])
    op.create_table(
        "event_days",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("stored_at", sa.BigInteger(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("owner", "day"),
    )
    op.create_index("ix_event_days_stored_at", "event_days", ["stored_at"])
    op.create_index("ix_event_days_tenant_owner", "event_days", ["tenant", "owner"])
    op.create_table(
        "feedback",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("session", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("relevance", sa.Integer(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "session"),
    )
    op.create_index("ix_feedback_at", "feedback", ["at"])
    op.create_table(
        "identifiers",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("digest", Hex, nullable=False),
        sa.PrimaryKeyConstraint("owner", "digest"),
    )
    op.create_index("ix_identifiers_digest", "identifiers", ["digest"])
    op.create_table(
        "installation",
        sa.Column("name", Name, nullable=False),
        sa.Column("value", sa.String(length=2000), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "metric_values",
        sa.Column("series", sa.String(length=255), nullable=False),
        sa.Column("value", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("series"),
    )
    op.create_table(
        "model_versions",
        sa.Column("tenant", Name, nullable=False),
        sa.Column("model", Name, nullable=False),
        sa.Column("version", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("job_id", Hex, nullable=False),
        sa.Column("serving", sa.Boolean(), nullable=False),
        sa.Column("promoted", sa.Boolean(), nullable=False),
        sa.Column("available", sa.Boolean(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.Column("sealed_owners", Blob),
        sa.PrimaryKeyConstraint("tenant", "model", "version"),
    )
    op.create_index("ix_model_versions_serving", "model_versions", ["tenant", "model", "serving"])
    op.create_table(
        "notices",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("type", Name, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "type"),
    )
    op.create_table(
        "outbox",
        sa.Column("id", Serial, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("owner", Hex, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("type", Name, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_outbox_owner", "outbox", ["owner"])
    op.create_table(
        "outcomes",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("digest", Hex, nullable=False),
        sa.Column("trial", Hex, nullable=False),
        sa.Column("served", sa.Boolean(), nullable=False),
        sa.Column("success", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "digest"),
    )
    op.create_index("ix_outcomes_trial", "outcomes", ["trial"])
    op.create_table(
        "policies",
        sa.Column("tenant", Name, nullable=False),
        sa.Column("kind", Name, nullable=False),
        sa.Column("version", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("key_id", Hex, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "kind", "version"),
    )
    op.create_table(
        "recalls",
        sa.Column("id", Serial, nullable=False),
        sa.Column("owner", Hex, nullable=False),
        sa.Column("folded", sa.Boolean(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_recalls_folded_owner", "recalls", ["folded", "owner"])
    op.create_index("ix_recalls_owner", "recalls", ["owner"])
    op.create_table(
        "receipts",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("digest", Hex, nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("owner", "digest"),
    )
    op.create_table(
        "recent_requests",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("owner"),
    )
    op.create_table(
        "reconciliations",
        sa.Column("id", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("status", Name, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.BigInteger()),
        sa.Column("checked", sa.BigInteger(), nullable=False),
        sa.Column("mismatched", sa.BigInteger(), nullable=False),
        sa.Column("repaired", sa.BigInteger(), nullable=False),
        sa.Column("unanswered", sa.BigInteger(), nullable=False),
        sa.Column("error", sa.String(length=300)),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_reconciliations_due_at", "reconciliations", ["due_at"])
    op.create_index("ix_reconciliations_tenant", "reconciliations", ["tenant"])
    op.create_table(
        "records",
        sa.Column("id", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("owner", Hex, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("task", Name),
        sa.Column("due_at", sa.BigInteger()),
        sa.Column("sealed", Blob),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_records_owner_revision", "records", ["owner", "revision"])
    op.create_index("ix_records_task_due_at", "records", ["task", "due_at"])
    op.create_table(
        "return_cohort",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner"),
    )
    op.create_table(
        "revocations",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("digest", Hex, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "digest"),
    )
    op.create_table(
        "routine_checks",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner"),
    )
    op.create_index("ix_routine_checks_due_at", "routine_checks", ["due_at"])
    op.create_table(
        "schedules",
        sa.Column("name", Name, nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "sinks",
        sa.Column("id", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("name", Name, nullable=False),
        sa.Column("key_id", Hex),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("last_error", sa.String(length=200)),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_sinks_tenant", "sinks", ["tenant"])
    op.create_table(
        "slot_recalls",
        sa.Column("tenant", Name, nullable=False),
        sa.Column("slot", Name, nullable=False),
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("recalls", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("tenant", "slot", "day"),
    )
    op.create_table(
        "tenants",
        sa.Column("name", Name, nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "training_jobs",
        sa.Column("id", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("model", Name, nullable=False),
        sa.Column("status", Name, nullable=False),
        sa.Column("request", Hex),
        sa.Column("scheduled", sa.Boolean(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("touched_at", sa.BigInteger(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("request"),
    )
    op.create_index("ix_training_jobs_status", "training_jobs", ["status"])
    op.create_index("ix_training_jobs_tenant_id", "training_jobs", ["tenant", "id"])
    op.create_table(
        "training_samples",
        sa.Column("id", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("owner", Hex, nullable=False),
        sa.Column("model", Name, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("stored_at", sa.BigInteger(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_training_samples_owner", "training_samples", ["owner"])
    op.create_index("ix_training_samples_tenant_model_id", "training_samples", ["tenant", "model", "id"])
    op.create_table(
        "users",
        sa.Column("ref", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("epoch", Hex, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("active_at", sa.BigInteger(), nullable=False),
        sa.Column("ended_at", sa.BigInteger()),
        sa.Column("chained_revision", sa.BigInteger(), nullable=False),
        sa.Column("unchained_since", sa.BigInteger()),
        sa.PrimaryKeyConstraint("ref"),
        sa.UniqueConstraint("epoch"),
    )
    op.create_index("ix_users_active_at", "users", ["active_at"])
    op.create_index("ix_users_unchained_since", "users", ["unchained_since"])
    op.create_table(
        "vaults",
        sa.Column("owner", Hex, nullable=False),
        sa.Column("salt", Blob, nullable=False),
        sa.Column("iterations", sa.Integer(), nullable=False),
        sa.Column("sealed", Blob, nullable=False),
        sa.Column("share_salt", Blob, nullable=False),
        sa.Column("wrapped_share", Blob, nullable=False),
        sa.Column("wrapped_at", sa.BigInteger(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("locked_until", sa.BigInteger()),
        sa.PrimaryKeyConstraint("owner"),
    )
    op.create_table(
        "vector_feeds",
        sa.Column("epoch", Hex, nullable=False),
        sa.Column("tenant", Name, nullable=False),
        sa.Column("rebuilds", sa.BigInteger(), nullable=False),
        sa.Column("sent", sa.BigInteger(), nullable=False),
        sa.Column("shown", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("epoch"),
    )
    op.create_index("ix_vector_feeds_tenant", "vector_feeds", ["tenant"])
    op.create_table(
        "visitors", sa.Column("owner", Hex, nullable=False), sa.Column("shared", Hex), sa.PrimaryKeyConstraint("owner")
    )
    op.create_index("ix_visitors_shared", "visitors", ["shared"])
