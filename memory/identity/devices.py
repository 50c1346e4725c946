"""Devices that belong together share a memory: a user of its own, so that nothing personal can reach it."""

import secrets

from sqlalchemy import select

from memory.access.caller import Caller
from memory.behaviour.bulk import hold
from memory.engine import Engine
from memory.errors import InvalidError
from memory.identity.affinity import SHARE_ABOVE, Footprint, affinity, footprint
from memory.identity.records import Shared
from memory.identity.schema import identifiers, visitors
from memory.identity.tokens import get_visitor, require_whole_tenant
from memory.records import new_id
from memory.stores.rows import User
from mnemoray.wire.identity import Affinity, CompareDevices, Device, Linked, VerifyDevice

MAX_DEVICES = 10
MAX_IDENTIFIERS = 10


def verify_device(engine: Engine, caller: Caller, request: VerifyDevice) -> Linked:
    require_whole_tenant(caller)
    device = get_visitor(engine, caller.tenant, request.visitor_token)
    digest = engine.keyring.root.digest("identifier", caller.tenant, request.identifier)
    with engine.users.change(device, caller.cause("device")) as change:
        known = set(change.connection.scalars(select(identifiers.c.digest).filter_by(owner=device.epoch)))
        if digest not in known:
            if len(known) >= MAX_IDENTIFIERS:
                raise InvalidError(f"A device may have {MAX_IDENTIFIERS} identifiers. Unlink it to start anew.")
            change.connection.execute(identifiers.insert().values(owner=device.epoch, digest=digest))
            change.log(device.epoch, "verified")
    return Linked(shared_user_id=link(engine, caller, device))


def compare_devices(engine: Engine, caller: Caller, request: CompareDevices) -> Affinity:
    caller.require("read")
    tokens = request.visitor_token, request.other_token
    return affinity(*(footprint(engine, get_visitor(engine, caller.tenant, token)) for token in tokens))


def unlink_device(engine: Engine, caller: Caller, request: Device) -> None:
    """Its identifiers go too, or the next visit would link it again."""
    require_whole_tenant(caller)
    device = get_visitor(engine, caller.tenant, request.visitor_token)
    with engine.users.change(device, caller.cause("device")) as change:
        change.connection.execute(identifiers.delete().filter_by(owner=device.epoch))
        change.connection.execute(visitors.update().filter_by(owner=device.epoch).values(shared=None))
        change.log(device.epoch, "unlinked")


def link(engine: Engine, caller: Caller, device: User) -> str | None:
    """The user id of the device's shared memory, which it joins or starts if it can."""
    if _memory_of(engine, device) is None and (peers := _peers(engine, device)):
        own = footprint(engine, device)
        for peer in peers:
            memory = _memory_of(engine, peer)
            if _fits(engine, own, _members(engine, memory) if memory else [peer]):
                _join(engine, caller, memory or _new_memory(engine, caller), [device] if memory else [device, peer])
                break
    with engine.users.read(_memory_of(engine, device)) as snapshot:
        return snapshot.profile.user_id or None


def _memory_of(engine: Engine, device: User) -> User | None:
    row = engine.database.row(select(visitors.c.shared).filter_by(owner=device.epoch))
    return engine.users.at_epoch(row.shared) if row and row.shared else None


def _peers(engine: Engine, device: User) -> list[User]:
    """Only a device with an identifier in common can pass the bar."""
    own = select(identifiers.c.digest).filter_by(owner=device.epoch).correlate(None)
    query = select(identifiers.c.owner).distinct().where(identifiers.c.digest.in_(own))
    rows = engine.database.rows(query.where(identifiers.c.owner != device.epoch).limit(2 * MAX_DEVICES))
    return [peer for row in rows if (peer := engine.users.at_epoch(row.owner))]


def _members(engine: Engine, memory: User) -> list[User]:
    query = select(visitors.c.owner).filter_by(shared=memory.epoch).where(visitors.c.owner != memory.epoch)
    return [member for row in engine.database.rows(query) if (member := engine.users.at_epoch(row.owner))]


def _fits(engine: Engine, own: Footprint, members: list[User]) -> bool:
    """With every verified member, so that a family computer does not chain its users' phones together."""
    verified = [theirs for member in members if (theirs := footprint(engine, member)).identifiers]
    return len(members) < MAX_DEVICES and min((affinity(own, t).score for t in verified), default=0) > SHARE_ABOVE


def _new_memory(engine: Engine, caller: Caller) -> User:
    memory = engine.users.ensure(caller, f"shared:{secrets.token_hex(16)}")
    with engine.users.change(memory, caller.cause("device")) as change:
        change.put(Shared(id=new_id()), "created")
        change.connection.execute(visitors.insert().values(owner=memory.epoch, shared=memory.epoch))
    return memory


def _join(engine: Engine, caller: Caller, memory: User, devices: list[User]) -> None:
    """Does nothing if another request has linked one of them meanwhile."""
    with engine.users.change(memory, caller.cause("device", "auto"), also=devices) as change:
        for device in sorted(devices, key=lambda device: device.epoch):
            hold(change.connection, device)
        if not any(_memory_of(engine, device) for device in devices):
            for device in devices:
                change.connection.execute(visitors.update().filter_by(owner=device.epoch).values(shared=memory.epoch))
                change.log(memory.epoch, "linked")
