"""A person's events and switches."""

from typing import Annotated

from fastapi import Query

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.behaviour import events, habits, switches
from memory.engine import Engine
from mnemoray.wire.behaviour import (
    AddEvents,
    EditUserSettings,
    EventPage,
    EventsAdded,
    InferHabits,
    ListEvents,
    UserSettings,
)
from mnemoray.wire.fields import Id
from mnemoray.wire.memories import Memories

router = new_router("behaviour")


@router.post("/events")
def add_events(engine: Engine, caller: Caller, body: AddEvents) -> EventsAdded:
    """Records what a person did. An event that is already known changes nothing."""
    return events.add_events(engine, caller, body)


@router.get("/events")
def list_events(engine: Engine, caller: Caller, query: Annotated[ListEvents, Query()]) -> EventPage:
    """One user's events, oldest first."""
    return events.list_events(engine, caller, query)


@router.post("/habits")
def infer_habits(engine: Engine, caller: Caller, body: InferHabits) -> Memories:
    """Infers one user's habits now, as the Keeper does each night, and returns them."""
    return habits.infer_now(engine, caller, body.user_id)


@router.get("/user-settings")
def get_user_settings(engine: Engine, caller: Caller, user_id: Annotated[Id, Query()]) -> UserSettings:
    """The person's switches and time zone."""
    return switches.get_settings(engine, caller, user_id)


@router.patch("/user-settings")
def edit_user_settings(engine: Engine, caller: Caller, body: EditUserSettings) -> UserSettings:
    """Changes only the fields that are sent."""
    return switches.edit_settings(engine, caller, body)
