"""The queue of reconciliations, and their reports."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

from sqlalchemy import select

from memory.access.caller import Caller
from memory.engine import Engine
from memory.entities.configuration import MAPPING, mapping_of
from memory.entities.schema import reconciliations
from memory.entities.sync.mapping import Upstream
from memory.entities.sync.reconcile import Tally, reconcile
from memory.errors import ConflictError, MnemorayError
from memory.records import new_id
from memory.stores.schema import policies
from mnemoray.wire.sync import Reconciliation, Reconciliations

LEASE = timedelta(minutes=10)
"""A run that has made no progress for this long starts again."""
REPORTS_SHOWN = 100
REPORTS_KEPT = timedelta(days=100)
_RUNS = reconciliations.c
_NO_ENDPOINT = "The CDC mapping has no `reconcile` endpoint. Add one with PUT /v1/cdc-mapping."


def request_reconciliation(engine: Engine, caller: Caller) -> Reconciliation:
    """If one is waiting already, that is the answer."""
    caller.require("admin")
    if _upstream(engine, caller.tenant) is None:
        raise ConflictError(_NO_ENDPOINT)
    return _queue(engine, caller.tenant)


def list_reconciliations(engine: Engine, caller: Caller) -> Reconciliations:
    caller.require("admin")
    query = select(reconciliations).filter_by(tenant=caller.tenant).order_by(_RUNS.created_at.desc())
    return Reconciliations(
        reconciliations=[_report(row._asdict()) for row in engine.database.rows(query.limit(REPORTS_SHOWN))]
    )


def queue_nightly(engine: Engine) -> None:
    with engine.database.transaction() as connection:
        old = _RUNS.created_at < engine.clock() - REPORTS_KEPT
        connection.execute(reconciliations.delete().where(old, _RUNS.due_at.is_(None)))
    for row in engine.database.paged(select(policies.c.tenant).filter_by(kind=MAPPING).distinct(), policies.c.tenant):
        if _upstream(engine, row.tenant):
            _queue(engine, row.tenant)


def run_next(engine: Engine) -> None:
    run = engine.database.row(
        select(reconciliations).where(_RUNS.due_at <= engine.clock()).order_by(_RUNS.due_at).limit(1)
    )
    if run is None:
        return
    tally = Tally()

    def report(*conditions: Any, **fields: Any) -> int:
        values = asdict(tally) | {"status": "running", "due_at": engine.clock() + LEASE} | fields
        with engine.database.transaction() as connection:
            return connection.execute(reconciliations.update().where(_RUNS.id == run.id, *conditions), values).rowcount

    if not report(_RUNS.due_at == run.due_at):
        return
    try:
        if (upstream := _upstream(engine, run.tenant)) is None:
            raise ConflictError(_NO_ENDPOINT)
        reconcile(engine, run.tenant, upstream, tally, report)
    except MnemorayError as error:
        report(status="failed", due_at=None, error=str(error)[:300])
    else:
        report(status="succeeded", due_at=None)


def _queue(engine: Engine, tenant: str) -> Reconciliation:
    if waiting := engine.database.row(select(reconciliations).filter_by(tenant=tenant, status="queued")):
        return _report(waiting._asdict())
    now = engine.clock()
    row = asdict(Tally()) | {"id": new_id(), "tenant": tenant, "status": "queued", "created_at": now, "due_at": now}
    with engine.database.transaction() as connection:
        connection.execute(reconciliations.insert(), row)
    return _report(row)


def _upstream(engine: Engine, tenant: str) -> Upstream | None:
    upstream = mapping_of(engine, tenant).reconcile
    return upstream if upstream and upstream.url else None


def _report(row: dict[str, Any]) -> Reconciliation:
    fields = {name: value for name, value in row.items() if name in Reconciliation.model_fields}
    return Reconciliation(**fields, mismatch_rate=row["mismatched"] / max(1, row["checked"]))
