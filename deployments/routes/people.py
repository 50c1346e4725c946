"""The people around a user."""

from typing import Annotated

from fastapi import Query

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.entities import people, relations
from mnemoray.wire.fields import Id
from mnemoray.wire.people import AddRelations, FindPeople, People

router = new_router("people")


@router.post("/people/find")
def find_people(engine: Engine, caller: Caller, body: FindPeople) -> People:
    """Answers "my daughter's school", or follows a path of up to three roles."""
    return people.find_people(engine, caller, body)


@router.get("/people")
def list_people(engine: Engine, caller: Caller, user_id: Annotated[Id, Query()]) -> People:
    return people.list_people(engine, caller, user_id)


@router.post("/relations")
def add_relations(engine: Engine, caller: Caller, body: AddRelations) -> People:
    """Declares who is whose. A name that is not known yet becomes a new person."""
    return relations.add_relations(engine, caller, body)


@router.delete("/relations/{relation_id}", status_code=204)
def delete_relation(engine: Engine, caller: Caller, relation_id: str) -> None:
    relations.delete_relation(engine, caller, relation_id)
