"""Probes for a load balancer. They need no key."""

from sqlalchemy import literal, select

from deployments.routing import new_router
from memory.engine import Engine

router = new_router("health", prefix="")


@router.get("/healthz")
async def alive() -> dict[str, str]:
    """Touches no store."""
    return {"status": "alive"}


@router.get("/readyz")
def ready(engine: Engine) -> dict[str, str]:
    """200 while both databases answer. A model or cache that is down only makes answers poorer."""
    for database in (engine.database, engine.keyring.database):
        database.row(select(literal(1)))
    return {"status": "ready"}
