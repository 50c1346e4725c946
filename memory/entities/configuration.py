"""A tenant's entity types and CDC mapping, as versioned documents."""

from functools import lru_cache

from memory.access.caller import Caller
from memory.engine import Engine
from memory.entities.sync.mapping import CdcMapping, parse_mapping
from memory.entities.types import parse_types
from memory.transport.links import check_url
from mnemoray.wire.policy import PolicyDocument

TYPES, MAPPING = "entity types", "cdc mapping"

_parsed = lru_cache(1024)(parse_mapping)


def read_document(engine: Engine, caller: Caller, kind: str, version: int | None) -> PolicyDocument:
    caller.require("admin")
    return engine.policies.document(caller.tenant, kind, version)


def upload_types(engine: Engine, caller: Caller, document: str) -> PolicyDocument:
    caller.require("admin")
    mapping_of(engine, caller.tenant).check(parse_types(document), engine.policies.of(caller.tenant).slots)
    return engine.policies.store(caller, TYPES, document)


def upload_mapping(engine: Engine, caller: Caller, document: str) -> PolicyDocument:
    caller.require("admin")
    policy = engine.policies.of(caller.tenant)
    (mapping := parse_mapping(document)).check(policy.entity_types, policy.slots)
    if mapping.reconcile and mapping.reconcile.url:
        check_url(engine.settings, "The `reconcile` endpoint", str(mapping.reconcile.url))
    return engine.policies.store(caller, MAPPING, document)


def mapping_of(engine: Engine, tenant: str) -> CdcMapping:
    return _parsed(engine.policies.document(tenant, MAPPING).document)
