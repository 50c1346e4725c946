"""Keeps Milvus up with SQL. Each commit stamps its revision on the rows that it changes; those rows are the queue."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, exists, func, select, true
from sqlalchemy.exc import IntegrityError

from memory.engine import Engine
from memory.recall.tables import matrix
from memory.records import Statement
from memory.stores.database import AnyRow
from memory.stores.rows import CHANGED_SINCE, User, record_decoder
from memory.stores.schema import records, users
from memory.vectors import stamp
from memory.vectors.erasing import erase_vectors
from memory.vectors.milvus import Milvus
from memory.vectors.rotation import rotated
from memory.vectors.schema import vector_feeds as feeds

LAG = timedelta(seconds=10)
"""Twice what a Milvus server's bounded reads may trail its writes by (`common.gracefulTime`)."""
_PAGE = 2000
_IS_LIVE = (users.c.epoch == feeds.c.epoch) & users.c.ended_at.is_(None)


def enrol(engine: Engine, among: ColumnElement[bool]) -> None:
    """Starts a feed for each of these users who has grown large enough."""
    size = select(func.count()).where(records.c.owner == users.c.epoch)
    least = engine.settings.milvus_min_memories  # One record is their profile.
    large = select(users.c.epoch, users.c.tenant).where(
        among,
        users.c.ended_at.is_(None),
        ~exists().where(feeds.c.epoch == users.c.epoch),
        size.scalar_subquery() > least,  # The index alone answers this, and rules out nearly everyone.
        size.where(records.c.sealed.is_not(None)).scalar_subquery() > least,
    )
    for epoch, tenant in engine.database.rows(large):  # Paging by epoch would walk every user.
        with suppress(IntegrityError), engine.database.transaction() as connection:
            connection.execute(feeds.insert().values(epoch=epoch, tenant=tenant, due_at=engine.clock()))


def start_over(engine: Engine, among: ColumnElement[bool]) -> None:
    """Until these feeds have caught up again, their users' searches are exact."""
    anew = feeds.update().values(rebuilds=feeds.c.rebuilds + 1, sent=0, shown=0, due_at=engine.clock())
    with engine.database.transaction() as connection:
        connection.execute(anew.where(among))


def feed_all(engine: Engine) -> None:
    """The stamp advances after the writes, so that a copy of either store from before them is out of step."""
    if engine.database.row(select(feeds.c.epoch).limit(1)) is None:
        return
    if not stamp.in_step(engine):
        start_over(engine, true())
        stamp.advance(engine)
    behind = select(feeds).where(_IS_LIVE, users.c.revision > feeds.c.shown, feeds.c.due_at <= engine.clock())
    has_written = False
    try:
        for feed in engine.database.paged(behind, feeds.c.epoch):
            if user := engine.users.at_epoch(feed.epoch):
                has_written |= feed.sent < user.revision
                _feed(engine, user, feed)
    finally:
        if has_written:
            stamp.advance(engine)


def sweep(engine: Engine) -> None:
    """Ends the feeds of erased users, once Milvus holds nothing of theirs."""
    for (epoch,) in engine.database.paged(select(feeds.c.epoch).where(~exists().where(_IS_LIVE)), feeds.c.epoch):
        if not erase_vectors(engine, epoch):
            return
        with engine.database.transaction() as connection:
            connection.execute(feeds.delete().where(feeds.c.epoch == epoch))


def _feed(engine: Engine, user: User, feed: AnyRow) -> None:
    """What was sent a lag ago now counts as shown. Then what is newer is sent, a page at a time."""
    milvus, sent = engine.part(Milvus), feed.sent
    going = _note(engine, feed, shown=sent)
    if going and not sent:
        milvus.remove(user.epoch)
    while going and sent < user.revision:
        until = _end_of_page(engine, user, sent)
        page = CHANGED_SINCE.where(records.c.revision <= until)
        rows = engine.database.rows(page, {"owner": user.epoch, "since": sent})
        if feed.sent and rows:  # A statement may be gone, or have fewer chunks than before.
            milvus.remove(user.epoch, [row.id for row in rows])
        _send(milvus, user, rows)
        sent = until
        going = _note(engine, feed, sent=sent, due_at=engine.clock() + LAG)


def _end_of_page(engine: Engine, user: User, sent: int) -> int:
    """A page holds whole revisions."""
    later = select(records.c.revision).where(records.c.owner == user.epoch, records.c.revision > sent)
    last = engine.database.row(later.order_by(records.c.revision).offset(_PAGE - 1).limit(1))
    return min(last.revision, user.revision) if last else user.revision


def _send(milvus: Milvus, user: User, rows: Sequence[AnyRow]) -> None:
    by_width: dict[int, dict[tuple[str, int], np.ndarray]] = defaultdict(dict)
    for record in (record_decoder().decode(user.sealer.open(row.sealed, row.id)) for row in rows if row.sealed):
        if isinstance(record, Statement) and record.vectors:
            by_width[record.vectors.dim] |= {(record.id, n): chunk for n, chunk in enumerate(matrix(record.vectors))}
    for chunks in by_width.values():
        milvus.put(user.epoch, list(chunks), rotated(user, np.stack(list(chunks.values()))))


def _note(engine: Engine, feed: AnyRow, **progress: Any) -> bool:
    """False if the user has been erased, or a rebuild asked for, since the feed was read."""
    same = feeds.update().where(feeds.c.epoch == feed.epoch, feeds.c.rebuilds == feed.rebuilds)
    with engine.database.transaction() as connection:
        noted = connection.execute(same.values(progress)).rowcount
    return bool(noted and engine.users.at_epoch(feed.epoch))
