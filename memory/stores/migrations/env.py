"""Alembic's entry point, for both databases. It runs on the connection that `migrate` hands it."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
