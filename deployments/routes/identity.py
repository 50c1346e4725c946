"""Visitors, signing in, and devices. A token is a secret, so it always travels in a body."""

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.identity import clusters, devices, merging, visits
from mnemoray.wire.identity import (
    Affinity,
    ClustersBuilt,
    CompareDevices,
    Device,
    Linked,
    Merged,
    SignIn,
    VerifyDevice,
    Visit,
    Visitor,
)

router = new_router("identity")


@router.post("/visitors")
def visit(engine: Engine, caller: Caller, body: Visit | None = None) -> Visitor:
    """Starts an anonymous visitor, or resumes the one that holds the token."""
    return visits.visit(engine, caller, body or Visit())


@router.post("/visitors/merge")
def sign_in(engine: Engine, caller: Caller, body: SignIn) -> Merged:
    """Moves a visitor's history to the user who signed in, and erases the visitor. A retry changes nothing."""
    return merging.sign_in(engine, caller, body)


@router.post("/devices/verify")
def verify_device(engine: Engine, caller: Caller, body: VerifyDevice) -> Linked:
    """Records an identifier that you verified on this device, and links the device if its affinity allows."""
    return devices.verify_device(engine, caller, body)


@router.post("/devices/affinity")
def compare_devices(engine: Engine, caller: Caller, body: CompareDevices) -> Affinity:
    """The affinity of two devices, and its parts."""
    return devices.compare_devices(engine, caller, body)


@router.post("/devices/unlink", status_code=204)
def unlink_device(engine: Engine, caller: Caller, body: Device) -> None:
    """Takes a device out of its shared memory, and forgets its identifiers."""
    devices.unlink_device(engine, caller, body)


@router.post("/clusters")
def build_clusters(engine: Engine, caller: Caller) -> ClustersBuilt:
    """Builds the tenant's behaviour clusters now, as the Keeper does each night."""
    return clusters.build_clusters_now(engine, caller)
