"""An admin's calls on the tenant's sinks."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from importlib.util import find_spec

from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError

from memory.access.caller import Caller
from memory.engine import Engine
from memory.errors import ConflictError, InvalidError, NotFoundError
from memory.events.schema import deliveries, sinks
from memory.stores.database import AnyRow
from memory.transport.links import check_host, check_url
from mnemoray.wire.sinks import KafkaTarget, PutSink, RedisTarget, Sink, Sinks, Target

MAX_SINKS = 20


def put_sink(engine: Engine, caller: Caller, name: str, request: PutSink) -> Sink:
    """A sink that is changed keeps its queue, and is tried again at once."""
    names = {sink.name for sink in list_sinks(engine, caller).sinks}
    if len(names | {name}) > MAX_SINKS:
        raise InvalidError(f"A tenant can have {MAX_SINKS} sinks. Remove one first.")
    if isinstance(request.target, KafkaTarget) and not find_spec("confluent_kafka"):
        raise InvalidError("Kafka needs an extra on the server; in the clone, run pip install '.[kafka]'.")
    if not isinstance(request.target, KafkaTarget):
        check_url(engine.settings, "This sink", str(request.target.url))
    elif not request.target.tls:
        for server in request.target.servers.split(","):
            check_host(engine.settings, "This sink", server.rsplit(":", 1)[0], "Set `tls`")
    sink_id = _id(engine, caller, name)
    sealed = engine.keyring.root.seal(request.model_dump_json().encode(), sink_id)
    row = {"key_id": caller.key_id, "sealed": sealed, "due_at": engine.clock(), "failures": 0, "last_error": None}
    try:
        with engine.database.transaction() as connection:
            if not connection.execute(sinks.update().filter_by(id=sink_id).values(row)).rowcount:
                connection.execute(sinks.insert(), row | {"id": sink_id, "tenant": caller.tenant, "name": name})
            stored = connection.execute(select(sinks).filter_by(id=sink_id)).one()
    except IntegrityError:
        raise ConflictError("A sink of this name was added at the same moment. Send it again.") from None
    return _shown(engine, stored)


def list_sinks(engine: Engine, caller: Caller) -> Sinks:
    caller.require("admin")
    rows = engine.database.rows(select(sinks).filter_by(tenant=caller.tenant).order_by(sinks.c.name))
    return Sinks(sinks=[_shown(engine, row) for row in rows])


def delete_sink(engine: Engine, caller: Caller, name: str) -> None:
    """Its queue goes with it."""
    caller.require("admin")
    sink_id = _id(engine, caller, name)
    with engine.database.transaction() as connection:
        if not connection.execute(sinks.delete().filter_by(id=sink_id)).rowcount:
            raise NotFoundError("This tenant has no sink of that name.")
        connection.execute(deliveries.delete().filter_by(sink=sink_id))


def settings_of(engine: Engine, row: AnyRow) -> PutSink:
    return PutSink.model_validate_json(engine.keyring.root.open(row.sealed, row.id))


def is_wanted(event_type: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(event_type, pattern) for pattern in patterns)


def _id(engine: Engine, caller: Caller, name: str) -> str:
    return engine.keyring.root.digest("sink", caller.tenant, name)


def _shown(engine: Engine, row: AnyRow) -> Sink:
    sink = settings_of(engine, row)
    return Sink(
        name=row.name,
        kind=sink.target.kind,
        destination=_destination(sink.target),
        types=sink.types,
        waiting=engine.database.rows(select(func.count()).where(deliveries.c.sink == row.id))[0][0],
        failures=row.failures,
        last_error=row.last_error,
    )


def _destination(target: Target) -> str:
    if isinstance(target, KafkaTarget):
        return f"{target.servers} {target.topic}"
    scheme, _, rest = str(target.url).partition("://")
    origin = f"{scheme}://{rest.partition('/')[0].rpartition('@')[2]}"
    return f"{origin} {target.stream}" if isinstance(target, RedisTarget) else origin
