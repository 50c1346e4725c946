"""How relevant people found an agent's first reply."""

from datetime import datetime, timedelta

from sqlalchemy import Select, func, select

from memory.access.caller import Caller
from memory.behaviour.bulk import locked
from memory.engine import Engine
from memory.observability.schema import feedback
from mnemoray.wire.operations import FeedbackSummary, GiveFeedback

KEPT_DAYS = 30


def give_feedback(engine: Engine, caller: Caller, request: GiveFeedback) -> None:
    """A session has one first reply, so a second rating replaces the first."""
    caller.require("write")
    user = engine.users.ensure(caller, request.user_id)
    key = {"owner": user.epoch, "session": user.sealer.digest("feedback", request.session_id)}
    rating = {"tenant": user.tenant, "relevance": request.relevance, "at": engine.clock()}
    with locked(engine, user) as connection:
        connection.execute(feedback.delete().filter_by(**key))
        connection.execute(feedback.insert(), key | rating)


def summarise_feedback(engine: Engine, caller: Caller, days: int) -> FeedbackSummary:
    caller.require("admin")
    caller.require_every_user("The summary")
    row = engine.database.row(ratings_since(engine.clock() - timedelta(days=days)).filter_by(tenant=caller.tenant))
    return FeedbackSummary(days=days, ratings=row[1] if row else 0, relevance=float(row[2]) if row else None)


def ratings_since(start: datetime) -> Select:
    """For each tenant: its name, the count and the mean."""
    figures = select(feedback.c.tenant, func.count(), func.avg(feedback.c.relevance))
    return figures.where(feedback.c.at > start).group_by(feedback.c.tenant)


def drop_old_feedback(engine: Engine) -> None:
    with engine.database.transaction() as connection:
        connection.execute(feedback.delete().where(feedback.c.at < engine.clock() - timedelta(days=KEPT_DAYS)))
