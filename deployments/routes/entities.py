"""Entities, and what a phrase refers to."""

from typing import Annotated

from fastapi import Query

from deployments.routes.policy import Version
from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.entities import configuration, queries, store
from memory.entities.resolve import resolve
from mnemoray.wire.entities import (
    CompareEntities,
    Entity,
    EntityPage,
    EntityVersions,
    ListEntities,
    OneEntity,
    PutEntities,
    Resolve,
    Resolved,
    SearchEntities,
)
from mnemoray.wire.policy import PolicyDocument, PutPolicy

router = new_router("entities")


@router.post("/resolve")
def resolve_reference(engine: Engine, caller: Caller, body: Resolve) -> Resolved:
    """What "my iPhone 14" or "that report" refers to. In doubt there are candidates and no answer."""
    return resolve(engine, caller, body)


@router.get("/entity")
def get_entity(engine: Engine, caller: Caller, query: Annotated[OneEntity, Query()]) -> Entity:
    return store.get_entity(engine, caller, query)


@router.delete("/entity", status_code=204)
def delete_entity(engine: Engine, caller: Caller, query: Annotated[OneEntity, Query()]) -> None:
    """Its anchors go with it."""
    store.delete_entity(engine, caller, query)


@router.post("/entities")
def put_entities(engine: Engine, caller: Caller, body: PutEntities) -> EntityVersions:
    """Adds or replaces entities. `changed` says whether the state's hash differs from the stored one."""
    return store.put_entities(engine, caller, body)


@router.get("/entities")
def list_entities(engine: Engine, caller: Caller, query: Annotated[ListEntities, Query()]) -> EntityPage:
    """One user's entities, last updated first."""
    return queries.list_entities(engine, caller, query)


@router.post("/entities/compare")
def compare_entities(engine: Engine, caller: Caller, body: CompareEntities) -> EntityVersions:
    """Which of these hashes differ from the stored ones. Nothing is written."""
    return store.compare_entities(engine, caller, body)


@router.get("/entities/all")
def search_entities(engine: Engine, caller: Caller, query: Annotated[SearchEntities, Query()]) -> EntityPage:
    """The entities of all the tenant's users, last updated first. Needs the `admin` scope."""
    return queries.search_entities(engine, caller, query)


@router.get("/entity-types")
def get_entity_types(engine: Engine, caller: Caller, version: Version = None) -> PolicyDocument:
    """The tenant's additions and changes to the default types."""
    return configuration.read_document(engine, caller, configuration.TYPES, version)


@router.put("/entity-types")
def put_entity_types(engine: Engine, caller: Caller, body: PutPolicy) -> PolicyDocument:
    return configuration.upload_types(engine, caller, body.document)
