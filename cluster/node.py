"""The supervisor's child: it runs one Ray node for as long as its standard input stays open."""

import logging
import os
import pickle
import signal
import sys
import threading
import traceback

import psutil
import ray
from ray import serve
from ray._private.accelerators import NvidiaGPUAcceleratorManager
from ray._private.node import Node
from ray._private.parameter import RayParams

from cluster.application import bind
from cluster.instance import Instance
from cluster.membership import GPU_LABEL, Membership
from cluster.serve_config import Options, ServeConfig
from cluster.settings import Settings
from cluster.supervisor import READY_FILE

OBJECT_STORE_BYTES = 512 * 2**20
CORES_PER_REPLICA = 4
NO_SPILLING = {"automatic_object_spilling_enabled": False}
"""A spilt request would be plain text on disk."""


def serve_alone(settings: Settings, config: ServeConfig, instance: Instance) -> None:
    """A cluster of one node, with the application on it."""
    ray.init(
        address="local",
        include_dashboard=False,
        logging_level=logging.ERROR,
        object_store_memory=_object_store_bytes(),
        _system_config=NO_SPILLING,
    )
    logging.getLogger("ray.serve").addFilter(lambda record: record.levelno >= logging.WARNING)
    serve.start(http_options=config.http_options, logging_config=config.logging_config)
    resources, (application,) = ray.cluster_resources(), config.applications
    overrides = application.options_by_name()
    for autoscaling in [
        application.args.gateway_autoscaling,
        *(o.get("autoscaling_config") for o in overrides.values()),
    ]:
        if autoscaling:
            fit(autoscaling, int(resources["CPU"]))
    app = bind(settings, application.args, overrides, has_gpus="GPU" in resources)
    serve.run(app, name=application.name, logging_config=application.logging_config)
    _wait_for_stop(instance, ray._private.worker.global_worker.node)
    serve.delete(application.name)  # lets requests in flight finish


def fit(autoscaling: Options, cores: int) -> None:
    """This cluster gets no new nodes, and replicas that share cores only slow each other down."""
    room = min(autoscaling.get("max_replicas", 1), cores // CORES_PER_REPLICA)
    autoscaling["max_replicas"] = max(room, autoscaling.get("min_replicas", 1), 1)


def be_member(membership: Membership, instance: Instance) -> None:
    """Not by `ray start`, which joins a head only with Ray's search for its own address switched on."""
    role: Options = {"gcs_address": membership.ray_address}
    if membership.head is None:
        role = {
            "gcs_server_port": membership.ray_port,
            "include_dashboard": True,  # `serve deploy` calls it
            "dashboard_host": "127.0.0.1",
            "dashboard_port": membership.dashboard_port,
            "no_monitor": True,  # there is no cloud to ask for nodes
            "_system_config": NO_SPILLING | {"health_check_period_ms": 1000},  # five failures give a node up
        }
    gpus = (
        NvidiaGPUAcceleratorManager.get_current_node_num_accelerators() if membership.gpus is None else membership.gpus
    )
    parameters = RayParams(
        node_ip_address=membership.address,
        num_gpus=membership.gpus,
        labels={GPU_LABEL: "true"} if gpus else {},
        object_store_memory=_object_store_bytes(),
        temp_dir=str(instance.folder / "ray"),  # else a worker takes the head's path, which is not private here
        dashboard_agent_listen_port=0,
        **role,
    )
    node = Node(parameters, head=membership.head is None, shutdown_at_exit=False, spawn_reaper=False)
    if node.head:
        # `serve deploy` leaves no driver behind to print the replicas' logs, so this is one.
        ray.init(membership.ray_address, logging_level=logging.ERROR, _node_ip_address=membership.address)
        ray._private.worker.global_worker._filter_logs_by_job = False
    _wait_for_stop(instance, node)
    node.kill_all_processes(check_alive=False, allow_graceful=True)  # so that the head hears of it at once


def _object_store_bytes() -> int:
    return min(OBJECT_STORE_BYTES, psutil.virtual_memory().available // 8)


def _wait_for_stop(instance: Instance, node: Node) -> None:
    """A node cannot mend its own raylet or control store. Then it ends, for whatever runs it to start it again."""
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    (instance.folder / READY_FILE).touch()
    while not stop.wait(1):
        for name, _ in node.dead_processes():
            if name in ("raylet", "gcs_server"):
                print(f"Ray's {name} has stopped.", file=sys.stderr, flush=True)
                os._exit(1)


def end_with_supervisor(instance: Instance) -> None:
    sys.stdin.buffer.read()
    instance.end()
    os._exit(1)


def main() -> None:
    try:
        settings, plan, instance = pickle.load(sys.stdin.buffer)
    except EOFError:
        return  # the supervisor was killed before anything started
    threading.Thread(target=end_with_supervisor, args=[instance], daemon=True).start()
    if isinstance(plan, Membership):
        be_member(plan, instance)
    else:
        serve_alone(settings, plan, instance)


if __name__ == "__main__":
    try:
        main()
    except Exception:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)  # the supervisor ends Ray's processes sooner than Ray's exit hooks would
