"""Where a tenant's events are sent."""

from typing import Annotated

from fastapi import Path

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.events import sinks
from mnemoray.wire.sinks import SINK_NAME, PutSink, Sink, Sinks

router = new_router("sinks")
Name = Annotated[str, Path(pattern=SINK_NAME)]


@router.get("/sinks")
def list_sinks(engine: Engine, caller: Caller) -> Sinks:
    """Each with the length of its queue and its last error."""
    return sinks.list_sinks(engine, caller)


@router.put("/sinks/{name}")
def put_sink(engine: Engine, caller: Caller, name: Name, body: PutSink) -> Sink:
    """Adds a sink for the events from now on, or changes one and keeps its queue."""
    return sinks.put_sink(engine, caller, name, body)


@router.delete("/sinks/{name}", status_code=204)
def delete_sink(engine: Engine, caller: Caller, name: Name) -> None:
    """The events that it has not accepted are dropped."""
    sinks.delete_sink(engine, caller, name)
