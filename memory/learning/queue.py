"""Training jobs: a durable queue. A job whose runner died is taken again, and resumes from its checkpoint."""

from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, func, select
from sqlalchemy.exc import IntegrityError

from memory.access.caller import Caller
from memory.engine import Engine
from memory.errors import ConflictError, NotFoundError
from memory.learning.schema import training_jobs as jobs
from memory.records import new_id
from memory.stores.database import AnyRow
from mnemoray.wire.training import JobSettings, Model, SubmitJob, TrainingJob, TrainingJobs

LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 5
MAX_WAITING = 20
_OPEN = jobs.c.status.in_(("queued", "running"))


def submit(engine: Engine, caller: Caller, request: SubmitJob, idempotency_key: str | None = None) -> TrainingJob:
    caller.require("train")
    digest = idempotency_key and engine.keyring.root.digest("job", caller.tenant, idempotency_key, request.model_dump())
    if digest and (earlier := engine.database.row(select(jobs).filter_by(request=digest))):
        return _opened(engine, earlier)
    if _count_open(engine, jobs.c.tenant == caller.tenant) >= MAX_WAITING:
        raise ConflictError(f"{MAX_WAITING} jobs are waiting already. Cancel one, or let one end.")
    try:
        return _insert(engine, caller.tenant, request.model, request.settings, scheduled=False, request=digest or None)
    except IntegrityError:  # the same request, at the same moment
        return _opened(engine, engine.database.rows(select(jobs).filter_by(request=digest))[0])


def schedule(engine: Engine, tenant: str, model: Model) -> TrainingJob | None:
    """For the Keeper's weekly and hourly fits. None if the tenant has such a job open already."""
    if _count_open(engine, jobs.c.tenant == tenant, jobs.c.model == model):
        return None
    return _insert(engine, tenant, model, JobSettings(), scheduled=True)


def get_job(engine: Engine, caller: Caller, job_id: str) -> TrainingJob:
    caller.require("train")
    is_id = job_id.isascii() and job_id.isalnum()
    row = engine.database.row(select(jobs).filter_by(id=job_id, tenant=caller.tenant)) if is_id else None
    if row is None:
        raise NotFoundError("No training job has this id.")
    return _opened(engine, row)


def list_jobs(engine: Engine, caller: Caller, limit: int, cursor: str | None) -> TrainingJobs:
    """Newest first, without logs and loss curves."""
    caller.require("train")
    query = select(jobs).filter_by(tenant=caller.tenant).order_by(jobs.c.id.desc()).limit(limit + 1)
    rows = engine.database.rows(query.where(jobs.c.id < cursor) if cursor else query)
    page = [_opened(engine, row).model_copy(update={"log": [], "losses": []}) for row in rows[:limit]]
    return TrainingJobs(jobs=page, next_cursor=page[-1].id if len(rows) > limit else None)


def cancel(engine: Engine, caller: Caller, job_id: str) -> TrainingJob:
    get_job(engine, caller, job_id)
    _update(engine, and_(jobs.c.id == job_id, _OPEN), status="cancelled")
    job = get_job(engine, caller, job_id)
    if job.status != "cancelled":
        raise ConflictError("This job has ended already. Roll the model back to undo it.")
    return job


def claim(engine: Engine) -> tuple[str, TrainingJob] | None:
    """The oldest job that can run, and its tenant. Those that people wait for go before scheduled ones."""
    rows = engine.database.rows(select(jobs).where(_OPEN).order_by(jobs.c.scheduled, jobs.c.id).limit(500))
    live = {(r.tenant, r.model) for r in rows if r.status == "running" and r.touched_at > engine.clock() - LEASE}
    for row in (row for row in rows if (row.tenant, row.model) not in live):
        job = _opened(engine, row)
        this = and_(jobs.c.id == row.id, jobs.c.attempts == row.attempts, _OPEN)
        if _update(engine, this, status="running", attempts=row.attempts + 1):
            job.status, job.attempts = "running", row.attempts + 1
            if job.attempts <= MAX_ATTEMPTS:
                return row.tenant, job
            fail(engine, job, f"It was killed {MAX_ATTEMPTS} times. Check the node's memory, or lower batch_size.")
    return None


def renew(engine: Engine, job: TrainingJob) -> bool:
    """Keeps the lease. False once the job has ended, was cancelled or has gone to another runner."""
    return _update(engine, _held(job))


def release(engine: Engine, job: TrainingJob) -> None:
    """Its runner died."""
    _update(engine, _held(job), status="queued")


def save(engine: Engine, connection: Connection, job: TrainingJob) -> bool:
    """Stores a runner's copy of its job. False as for `renew`, and then nothing is stored."""
    values = {"status": job.status, "touched_at": engine.clock(), "sealed": _sealed(engine, job)}
    return bool(connection.execute(jobs.update().where(_held(job)).values(values)).rowcount)


def fail(engine: Engine, job: TrainingJob, reason: str) -> None:
    job.status, job.reason, job.promoted, job.version = "failed", reason, False, None
    with engine.database.transaction() as connection:
        save(engine, connection, job)


def lately_ended(engine: Engine, tenant: str) -> list[tuple[str, str]]:
    """Their ids and statuses."""
    query = select(jobs.c.id, jobs.c.status).where(jobs.c.tenant == tenant, ~_OPEN).order_by(jobs.c.touched_at.desc())
    return [(row.id, row.status) for row in engine.database.rows(query.limit(MAX_WAITING))]


def _insert(
    engine: Engine, tenant: str, model: Model, settings: JobSettings, *, scheduled: bool, request: str | None = None
) -> TrainingJob:
    now = engine.clock()
    job = TrainingJob(id=new_id(), model=model, status="queued", scheduled=scheduled, settings=settings, created_at=now)
    row = job.model_dump(include={"id", "model", "status", "scheduled", "attempts"}) | {"request": request}
    with engine.database.transaction() as connection:
        connection.execute(jobs.insert(), row | {"tenant": tenant, "touched_at": now, "sealed": _sealed(engine, job)})
    return job


def _count_open(engine: Engine, *conditions: ColumnElement[bool]) -> int:
    return engine.database.rows(select(func.count()).select_from(jobs).where(_OPEN, *conditions))[0][0]


def _held(job: TrainingJob) -> ColumnElement[bool]:
    return and_(jobs.c.id == job.id, jobs.c.attempts == job.attempts, jobs.c.status == "running")


def _update(engine: Engine, condition: ColumnElement[bool], **values: Any) -> bool:
    with engine.database.transaction() as connection:
        update = jobs.update().where(condition).values(touched_at=engine.clock(), **values)
        return bool(connection.execute(update).rowcount)


def _sealed(engine: Engine, job: TrainingJob) -> bytes:
    return engine.keyring.root.seal(job.model_dump_json().encode(), job.id)


def _opened(engine: Engine, row: AnyRow) -> TrainingJob:
    job = TrainingJob.model_validate_json(engine.keyring.root.open(row.sealed, row.id))
    job.status, job.attempts = row.status, row.attempts
    job.ended_at = None if row.status in ("queued", "running") else row.touched_at
    return job
