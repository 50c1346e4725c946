"""Moves old audit entries out of the indexed table, into one compressed and sealed row for each link."""

from datetime import timedelta

from sqlalchemy import select

from memory.audit.entries import IN_SPAN, hot_entries, packed, span
from memory.audit.schema import audit_archive, audit_links
from memory.engine import Engine
from memory.stores.database import AnyRow
from memory.stores.schema import audit, users

_LARGEST_ROW_BYTES = 4 << 20
"""MariaDB refuses a statement over 16 MB, and escaping may double a value. Such a link's entries stay in the table."""


def archive_old_entries(engine: Engine) -> None:
    cutoff = engine.clock() - timedelta(days=engine.settings.audit_archive_days)
    old = select(audit_links).where(audit_links.c.hot_since <= cutoff).order_by(audit_links.c.hot_since).limit(500)
    while links := engine.database.rows(old):
        for link in links:
            _archive(engine, link)


def _archive(engine: Engine, link: AnyRow) -> None:
    """Entries are moved as they are found, so an altered one is still found out in the archive."""
    user = engine.users.at_epoch(link.epoch)
    entries = hot_entries(engine, user, link.after_revision, link.last_revision) if user else []
    sealed = packed(user, entries) if user and entries else b""
    live = select(users.c.ref).filter_by(epoch=link.epoch, ended_at=None).with_for_update()
    with engine.database.transaction() as connection:
        hot = audit_links.update().filter_by(tenant=link.tenant, number=link.number, hot_since=link.hot_since)
        claimed = connection.execute(hot.values(hot_since=None)).rowcount
        if claimed and user and 0 < len(sealed) <= _LARGEST_ROW_BYTES and connection.execute(live).first():
            connection.execute(audit.delete().where(IN_SPAN), span(user, link.after_revision, link.last_revision))
            row = {"owner": user.epoch, "last_revision": link.last_revision, "sealed": sealed}
            connection.execute(audit_archive.insert(), row)
