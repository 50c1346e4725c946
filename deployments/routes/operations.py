"""Metrics, feedback, rate limits, and the inspection of one user."""

from typing import Annotated

from fastapi import Query, Response

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.limits import rates
from memory.observability import exposition, feedback, inspection
from mnemoray.wire.operations import FeedbackSummary, GiveFeedback, Inspect, Inspection, RateLimits, SetRateLimit

router = new_router("operations", prefix="")


class PrometheusText(Response):
    media_type = "text/plain; version=0.0.4"


@router.get("/metrics", response_class=PrometheusText)
def get_metrics(engine: Engine, caller: Caller) -> Response:
    """The totals of every replica, for Prometheus. For admins of the `default` tenant."""
    return PrometheusText(exposition.scrape(engine, caller))


@router.post("/v1/feedback", status_code=204)
def give_feedback(engine: Engine, caller: Caller, body: GiveFeedback) -> None:
    """Rates a session's first reply. A second rating of the session replaces the first."""
    feedback.give_feedback(engine, caller, body)


@router.get("/v1/feedback")
def summarise_feedback(
    engine: Engine, caller: Caller, days: Annotated[int, Query(ge=1, le=feedback.KEPT_DAYS)] = 7
) -> FeedbackSummary:
    return feedback.summarise_feedback(engine, caller, days)


@router.get("/v1/inspection")
def inspect_user(engine: Engine, caller: Caller, query: Annotated[Inspect, Query()]) -> Inspection:
    """Every layer of one person, and how long each step of loading it took."""
    return inspection.inspect_user(engine, caller, query)


@router.get("/v1/rate-limits")
def get_rate_limits(engine: Engine, caller: Caller) -> RateLimits:
    return rates.get_rate_limits(engine, caller)


@router.put("/v1/rate-limits/{tenant}")
def set_rate_limit(engine: Engine, caller: Caller, tenant: str, body: SetRateLimit) -> RateLimits:
    """For admins of the `default` tenant. It reaches a busy replica within a few seconds."""
    return rates.set_rate_limit(engine, caller, tenant, body.requests_per_s)


@router.delete("/v1/rate-limits/{tenant}")
def reset_rate_limit(engine: Engine, caller: Caller, tenant: str) -> RateLimits:
    """The tenant goes back to the default limit."""
    return rates.set_rate_limit(engine, caller, tenant, None)
