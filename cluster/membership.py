"""What one node of a larger cluster is to be, and what it needs before it may start."""

import ipaddress
import os
import socket
from dataclasses import dataclass
from pathlib import Path

from cluster.ports import claim_port
from cluster.settings import PREFIX, Settings
from cluster.tls import check_node_links
from memory.errors import SetupError
from memory.keys.master import Master

GPU_LABEL = "mnemoray/gpu"
"""A node that has it as "true" is kept for the deployments that take a share of a GPU."""
MIN_TOKEN_CHARS = 32
JOIN_TIMEOUT_S = 10


@dataclass(frozen=True)
class Membership:
    address: str
    """This node's IP address, as the others reach it. Left to itself, Ray would find it by a route to the internet."""
    head: str | None
    """The head's IP address; None on the head itself."""
    ray_port: int
    dashboard_port: int
    gpus: int | None = None
    """None counts the cards."""

    @property
    def ray_address(self) -> str:
        return f"{self.head or self.address}:{self.ray_port}"


def check_shared(settings: Settings) -> None:
    """Nodes have no data folder in common, so nothing that two of them need may be kept there."""
    given = {name: getattr(settings, name) for name in ("database_url", "keys_url", "api_key", "artifacts_uri")}
    given["master_key"] = Master(settings).source != "data folder"
    if missing := [f"{PREFIX}{name.upper()}" for name, value in given.items() if not value]:
        raise SetupError(f"Nodes do not share a data folder; set {', '.join(missing)}.")


def check_membership(settings: Settings, membership: Membership) -> None:
    addresses = [membership.address, membership.head or membership.address]
    if len({_parsed(address).is_loopback for address in addresses}) > 1:
        raise SetupError("The head and this node must reach each other: give --address as the head sees this node.")
    check_shared(settings)
    check_node_links(settings, addresses)
    if len(os.environ.get("RAY_AUTH_TOKEN", "")) < MIN_TOKEN_CHARS:
        raise SetupError(
            f"Set RAY_AUTH_TOKEN to the same secret of {MIN_TOKEN_CHARS} characters or more on every node; "
            "`openssl rand -hex 32` makes one."
        )
    try:
        socket.create_server((membership.address, 0)).close()
    except OSError:
        raise SetupError(f"{membership.address} is not an address of this machine.") from None
    if membership.head:
        try:
            socket.create_connection((membership.head, membership.ray_port), JOIN_TIMEOUT_S).close()
        except OSError:
            raise SetupError(f"No head answers at {membership.ray_address}; start it first.") from None
    else:
        with (
            claim_port(membership.address, membership.ray_port, "--ray-port"),
            claim_port("127.0.0.1", membership.dashboard_port, "--dashboard-port"),
        ):
            pass


def exported(settings: Settings) -> dict[str, str]:
    """The application is built in another working folder and another HOME, so it is given these in full."""
    values = {name: getattr(settings, name) for name in {"data_dir", "model_cache", *settings.model_fields_set}}
    return {f"{PREFIX}{name.upper()}": str(value) for name, value in values.items() if isinstance(value, Path | str)}


def _parsed(address: str) -> ipaddress.IPv4Address:
    try:
        parsed = ipaddress.IPv4Address(address)
    except ValueError:
        parsed = None
    if parsed is None or parsed.is_unspecified:
        raise SetupError(f"{address!r} is not a node's IPv4 address, such as 10.0.0.5.")
    return parsed
