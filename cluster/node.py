"""The supervisor's child: it runs a one-node Ray cluster for as long as its standard input stays open."""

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

from cluster.application import bind
from cluster.instance import Instance
from cluster.serve_config import Options, ServeConfig
from cluster.settings import Settings
from cluster.supervisor import READY_FILE

OBJECT_STORE_BYTES = 512 * 2**20
CORES_PER_REPLICA = 4


def deploy(settings: Settings, config: ServeConfig) -> None:
    ray.init(
        address="local",
        include_dashboard=False,
        logging_level=logging.ERROR,
        object_store_memory=min(OBJECT_STORE_BYTES, psutil.virtual_memory().available // 8),
        _system_config={"automatic_object_spilling_enabled": False},  # a spilt request would be plain text on disk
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


def fit(autoscaling: Options, cores: int) -> None:
    """This cluster gets no new nodes, and replicas that share cores only slow each other down."""
    room = min(autoscaling.get("max_replicas", 1), cores // CORES_PER_REPLICA)
    autoscaling["max_replicas"] = max(room, autoscaling.get("min_replicas", 1), 1)


def end_with_supervisor(instance: Instance) -> None:
    sys.stdin.buffer.read()
    instance.end()
    os._exit(1)


def main() -> None:
    try:
        settings, config, instance = pickle.load(sys.stdin.buffer)
    except EOFError:
        return  # the supervisor was killed before anything started
    threading.Thread(target=end_with_supervisor, args=[instance], daemon=True).start()
    deploy(settings, config)
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    (instance.folder / READY_FILE).touch()
    stop.wait()
    serve.delete(config.applications[0].name)  # lets requests in flight finish


if __name__ == "__main__":
    try:
        main()
    except Exception:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)  # the supervisor ends Ray's processes sooner than Ray's exit hooks would
