"""Each tenant's model versions, and which one serves. A row in SQL decides; the weights lie under `artifacts_uri`."""

from collections.abc import Collection
from functools import cache, partial

from sqlalchemy import Connection, bindparam, func, select, true

from memory.access.caller import Caller
from memory.engine import Engine
from memory.errors import ConflictError, NotFoundError
from memory.learning.access import consenting
from memory.learning.schema import model_versions as versions
from memory.stores.database import AnyRow
from mnemoray.wire.training import Model, ModelVersion, ModelVersions, TrainingJob, Weights

KEPT = 5
"""How many of the newest versions keep their weights, beside the serving one."""
LISTED = 200

_SERVING = select(versions.c.version, versions.c.job_id).where(
    versions.c.tenant == bindparam("tenant"), versions.c.model == bindparam("model"), versions.c.serving == true()
)


def location(engine: Engine, job_id: str) -> str:
    """Where a job's weights go."""
    return f"{(engine.settings.artifacts_uri or str(engine.settings.data_dir / 'models')).rstrip('/')}/{job_id}"


def serving(engine: Engine, tenant: str, model: Model) -> Weights | None:
    """None for the bundled model. Ask for each request, so that a promotion or a rollback is seen by the next one."""
    row = engine.database.row(_SERVING, {"tenant": tenant, "model": model})
    return None if row is None else Weights(_name(model, row.version), location(engine, row.job_id))


def list_versions(engine: Engine, caller: Caller, model: Model) -> ModelVersions:
    caller.require("train")
    query = select(*(column for column in versions.c if column is not versions.c.sealed_owners))
    query = query.filter_by(tenant=caller.tenant, model=model).order_by(versions.c.version.desc())
    return ModelVersions(versions=[_opened(engine, row) for row in engine.database.rows(query.limit(LISTED))])


def serve_version(engine: Engine, caller: Caller, model: Model, version: int) -> ModelVersions:
    caller.require("train")
    with engine.database.transaction() as connection:
        if version:
            this = select(versions.c.available).filter_by(tenant=caller.tenant, model=model, version=version)
            available = connection.scalar(this.with_for_update())
            if available is None:
                raise NotFoundError(f"The {model} has no such version.")
            if not available:
                raise ConflictError("This version's weights are no longer kept. Choose a newer one, or train again.")
        _switch(connection, caller.tenant, model, version)
    return list_versions(engine, caller, model)


def roll_back(engine: Engine, caller: Caller, model: Model) -> ModelVersions:
    """To the newest older version that has served, or else to the bundled model."""
    caller.require("train")
    rows = _available(engine, caller.tenant, model)
    current = next((row.version for row in rows if row.serving), None)
    if current is None:
        raise ConflictError(f"The bundled {model} is serving, so there is nothing to roll back.")
    return serve_version(
        engine, caller, model, next((r.version for r in rows if r.version < current and r.promoted), 0)
    )


def register(
    engine: Engine, connection: Connection, tenant: str, job: TrainingJob, fingerprint: str, owners: Collection[str]
) -> int:
    """Adds a job's result as the next version, which serves if the job says that it is promoted."""
    key = {"tenant": tenant, "model": job.model}
    number = (connection.scalar(select(func.max(versions.c.version)).filter_by(**key)) or 0) + 1
    version = ModelVersion(
        version=number,
        name=_name(job.model, number),
        job_id=job.id,
        created_at=engine.clock(),
        serving=False,
        available=True,
        fingerprint=fingerprint,
        **job.model_dump(include={"model", "settings", "metrics", "baseline", "reason"}),
    )
    row = version.model_dump(include={"version", "job_id", "serving", "available"}) | key | {"promoted": False}
    row["sealed"] = engine.keyring.root.seal(version.model_dump_json().encode(), f"version {job.id}")
    row["sealed_owners"] = engine.keyring.root.seal(" ".join(owners).encode(), f"owners {job.id}")
    connection.execute(versions.insert(), row)
    if job.promoted:
        _switch(connection, tenant, job.model, number)
    return number


def tainted(engine: Engine, tenant: str, model: Model) -> set[str]:
    """The jobs whose weights learned from somebody who has since been erased, or has switched training off."""
    consents = cache(partial(consenting, engine))
    rows = _available(engine, tenant, model)
    return {row.job_id for row in rows if not all(map(consents, _owners(engine, row)))}


def serving_owners(engine: Engine, tenant: str, model: Model) -> set[str]:
    """Those whom the serving version learned from."""
    return {owner for row in _available(engine, tenant, model) if row.serving for owner in _owners(engine, row)}


def _owners(engine: Engine, row: AnyRow) -> list[str]:
    return engine.keyring.root.open(row.sealed_owners, f"owners {row.job_id}").decode().split()


def retire(engine: Engine, connection: Connection, tenant: str, model: Model, unwanted: Collection[str]) -> list[str]:
    """Gives up the weights of the `unwanted` jobs, serving or not, and those beyond `KEPT`. Returns where they lie."""
    query = select(versions.c.job_id, versions.c.serving, versions.c.promoted)
    query = query.filter_by(tenant=tenant, model=model, available=True).order_by(versions.c.version.desc())
    rows = connection.execute(query).all()
    # Counted apart, so that a run of losing candidates leaves something to roll back to.
    newest = [[row for row in rows if row.promoted == promoted][:KEPT] for promoted in (True, False)]
    kept = {row.job_id for row in rows if row.serving or row in newest[0] + newest[1]} - set(unwanted)
    gone = [row.job_id for row in rows if row.job_id not in kept]
    update = versions.update().filter_by(tenant=tenant, model=model).where(versions.c.job_id.in_(gone))
    connection.execute(update.values(available=False, serving=False, sealed_owners=None))
    return [location(engine, job_id) for job_id in gone]


def _available(engine: Engine, tenant: str, model: Model) -> list[AnyRow]:
    query = select(versions).filter_by(tenant=tenant, model=model, available=True)
    return list(engine.database.rows(query.order_by(versions.c.version.desc())))


def _switch(connection: Connection, tenant: str, model: Model, version: int) -> None:
    own = versions.update().filter_by(tenant=tenant, model=model)
    connection.execute(own.values(serving=versions.c.version == version))
    connection.execute(own.filter_by(version=version).values(promoted=True))


def _name(model: Model, version: int) -> str:
    return f"{model}-v{version}"


def _opened(engine: Engine, row: AnyRow) -> ModelVersion:
    version = ModelVersion.model_validate_json(engine.keyring.root.open(row.sealed, f"version {row.job_id}"))
    return version.model_copy(update={"serving": row.serving, "available": row.available})
