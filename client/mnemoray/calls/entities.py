"""Entities, people, and keeping them in step with the business system."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from mnemoray import wire
from mnemoray.endpoint import endpoint, listing, nothing, segment
from mnemoray.transport import Call, Pages


class EntityCalls:
    @endpoint
    def put_entities(
        self, user_id: str, entities: Sequence[wire.entities.NewEntity | Mapping[str, Any]]
    ) -> Call[wire.entities.EntityVersions]:
        """Adds or replaces entities, each with `type`, `id`, `state` and optionally `aliases`."""
        body = {"user_id": user_id, "entities": entities}
        return Call("POST", "/v1/entities", wire.entities.EntityVersions.model_validate_json, body)

    @endpoint
    def compare_entities(
        self, user_id: str, entities: Sequence[wire.entities.EntityHash | Mapping[str, Any]]
    ) -> Call[wire.entities.EntityVersions]:
        """Which differ from the stored ones. `mnemoray.wire.entities.state_hash` gives a state's hash."""
        body = {"user_id": user_id, "entities": entities}
        return Call("POST", "/v1/entities/compare", wire.entities.EntityVersions.model_validate_json, body)

    @listing
    def entities(
        self,
        user_id: str,
        *,
        type: str | None = None,
        status: str | None = None,
        updated_since: datetime | str | None = None,
        updated_before: datetime | str | None = None,
        page_size: int = 500,
    ) -> Pages[wire.entities.Entity]:
        """The user's entities, last updated first."""
        return _pages("/v1/entities", type, status, updated_since, updated_before, page_size, user_id)

    @listing
    def tenant_entities(
        self,
        *,
        type: str | None = None,
        status: str | None = None,
        updated_since: datetime | str | None = None,
        updated_before: datetime | str | None = None,
        page_size: int = 500,
    ) -> Pages[wire.entities.Entity]:
        """The same across all users. Needs the `admin` scope."""
        return _pages("/v1/entities/all", type, status, updated_since, updated_before, page_size)

    @endpoint
    def get_entity(self, user_id: str, type: str, id: str) -> Call[wire.entities.Entity]:
        params = {"user_id": user_id, "type": type, "id": id}
        return Call("GET", "/v1/entity", wire.entities.Entity.model_validate_json, params=params)

    @endpoint
    def delete_entity(self, user_id: str, type: str, id: str) -> Call[None]:
        return Call("DELETE", "/v1/entity", nothing, params={"user_id": user_id, "type": type, "id": id})

    @endpoint
    def resolve(self, user_id: str, text: str) -> Call[wire.entities.Resolved]:
        """What "my iPhone 14" or "that report" refers to."""
        return Call(
            "POST", "/v1/resolve", wire.entities.Resolved.model_validate_json, {"user_id": user_id, "text": text}
        )

    @endpoint
    def people(self, user_id: str) -> Call[wire.people.People]:
        return Call("GET", "/v1/people", wire.people.People.model_validate_json, params={"user_id": user_id})

    @endpoint
    def find_people(
        self, user_id: str, text: str | None = None, *, path: Sequence[str] | None = None, slot: str | None = None
    ) -> Call[wire.people.People]:
        """Answers "my daughter's school", or follows a path of up to three roles."""
        body = {"user_id": user_id, "text": text, "path": path, "slot": slot}
        return Call("POST", "/v1/people/find", wire.people.People.model_validate_json, body)

    @endpoint
    def add_relations(
        self, user_id: str, relations: Sequence[wire.people.NewRelation | Mapping[str, Any]]
    ) -> Call[wire.people.People]:
        return Call(
            "POST",
            "/v1/relations",
            wire.people.People.model_validate_json,
            {"user_id": user_id, "relations": relations},
        )

    @endpoint
    def delete_relation(self, id: str) -> Call[None]:
        return Call("DELETE", f"/v1/relations/{segment(id)}", nothing)

    @endpoint
    def capture(self, events: Sequence[Mapping[str, Any] | None]) -> Call[wire.sync.Captured]:
        """Applies Debezium change events under the tenant's `cdc-mapping`."""
        return Call("POST", "/v1/cdc", wire.sync.Captured.model_validate_json, {"events": events})

    @endpoint
    def reconcile(self) -> Call[wire.sync.Reconciliation]:
        """Queues a comparison with the business system."""
        return Call("POST", "/v1/reconciliations", wire.sync.Reconciliation.model_validate_json)

    @endpoint
    def reconciliations(self) -> Call[wire.sync.Reconciliations]:
        return Call("GET", "/v1/reconciliations", wire.sync.Reconciliations.model_validate_json)


def _pages(
    path: str, type: str | None, status: str | None, since: object, before: object, size: int, user: str | None = None
) -> Pages[wire.entities.Entity]:
    params = {"user_id": user, "type": type, "status": status, "updated_since": since, "updated_before": before}
    first = Call("GET", path, wire.entities.EntityPage.model_validate_json, params=params | {"limit": size})
    return Pages(first, lambda page: page.entities)
