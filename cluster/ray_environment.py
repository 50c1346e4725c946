"""The environment in which Ray makes no outside call, logs no request and shares nothing with another instance."""

import os
import resource
import secrets
from pathlib import Path

from cluster.ports import free_ports
from mnemoray.wire.fields import Problem

SAFETY = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback, or the address given; else Ray finds one by a public route
    "RAY_AUTH_MODE": "token",  # replicas' gRPC ports listen on every interface, and unpickle what they are sent
    "HF_HUB_DISABLE_TELEMETRY": "1",
}

# The parts of RAY_SERVE_THROUGHPUT_OPTIMIZED, less its buffering of logs and its banner.
HAPROXY_MODE = {
    "RAY_SERVE_ENABLE_HA_PROXY": "1",
    "RAY_SERVE_USE_GRPC_BY_DEFAULT": "1",
    "RAY_SERVE_REPLICA_GRPC_MAX_MESSAGE_LENGTH": str(128 * 2**20),
    "RAY_SERVE_RUN_USER_CODE_IN_SEPARATE_THREAD": "0",
    "RAY_SERVE_RUN_ROUTER_IN_SEPARATE_LOOP": "0",
    "RAY_SERVE_FREEZE_GC_ON_STARTUP": "1",
    "RAY_SERVE_DIRECT_INGRESS_MIN_DRAINING_PERIOD_S": "1",
    "RAY_SERVE_HAPROXY_NBTHREAD": str(max(1, min(4, (os.cpu_count() or 1) // 4))),
    "RAY_SERVE_HAPROXY_METRICS_ENABLED": "0",
    "RAY_SERVE_HAPROXY_HEALTH_CHECK_RISE": "1",
}

TUNING = {
    "PYTHONWARNINGS": "ignore",
    "RAY_worker_niceness": "0",  # at Ray's own 15, replicas yield to any other program, and a job has no lower to go
    "RAY_COLOR_PREFIX": "0",
    "RAY_DEDUP_LOGS": "0",  # lines that differ only in a request id would be merged
    "RAY_task_events_report_interval_ms": "0",
    "RAY_enable_metrics_collection": "0",
    "RAY_SERVE_PROXY_HEALTH_CHECK_PERIOD_S": "2",  # a dead proxy is replaced only after three checks
    "RAY_SERVE_METRICS_EXPORT_INTERVAL_MS": "5000",
}
"""The operator's own environment comes before these."""

_OVERLOADED = Problem(
    title="Service Unavailable",
    status=503,
    code="overloaded",
    detail="The server has more requests than it can answer. Retry in a moment.",
).model_dump_json()

# A busy replica accepts one connection for each turn of its loop. A flood would wait unseen in its socket, the health
# check would time out there, and Serve would divert everything to its slow proxy. So a flood waits in HAProxy instead.
_QUEUEING = (
    "5s maxconn 256",  # the end of a `default-server … inter` line, which the last line here takes up again
    "timeout check 30s",
    "timeout queue 30s",
    "acl urgent path /healthz /readyz /metrics",
    "acl urgent path_beg /v1/rate-limits",
    "http-request set-priority-class int(-1) if urgent",
    "http-request return status 503 hdr Retry-After 1 content-type application/problem+json"
    f" string '{_OVERLOADED}' if !urgent {{ avg_queue ge 768 }}",
    "default-server",
)

# Serve pastes these into HAProxy's config, and offers no other way in.
HAPROXY_SAFETY = {
    # The `#` cuts off the level that follows, at which every URL would be logged.
    "RAY_SERVE_HAPROXY_LOG_TARGET": "stderr local0 err #",
    # Without a resolvers section of that name, HAProxy opens a socket to the system's name server.
    "RAY_SERVE_HAPROXY_BALANCE_ALGORITHM": "leastconn\nresolvers default",
    "RAY_SERVE_HAPROXY_HEALTH_CHECK_INTER": "\n".join(_QUEUEING),
}

SIDE_PORTS = [
    "AUTOSCALER_METRIC_PORT",
    "DASHBOARD_METRIC_PORT",
    "RAY_SERVE_FALLBACK_PROXY_HTTP_PORT",
    "RAY_SERVE_HAPROXY_METRICS_PORT",
]

TLS_FILES = ["RAY_TLS_CA_CERT", "RAY_TLS_SERVER_CERT", "RAY_TLS_SERVER_KEY"]


def ray_environment(folder: Path, *, haproxy: bool, token: str | None = None) -> dict[str, str]:
    """`folder` is private to this run, and its path is short enough for Unix sockets below it."""
    # Without this file in its home, Ray asks cloud metadata addresses where it runs, even with usage stats off.
    (folder / "ray_bootstrap_config.yaml").write_text("{}\n")
    private = {
        "HOME": folder,
        "RAY_TMPDIR": folder,  # Ray makes a folder below it, which it opens to every user
        "RAY_AUTH_TOKEN": token or secrets.token_hex(32),
        **dict(zip(SIDE_PORTS, free_ports(len(SIDE_PORTS)), strict=True)),
        "RAY_SERVE_HAPROXY_CONFIG_FILE_LOC": folder / "haproxy.cfg",
        "RAY_SERVE_HAPROXY_SOCKET_PATH": folder / "admin",
        "RAY_SERVE_HAPROXY_EXPORTER_SOCKET_PATH": folder / "export",
        "RAY_SERVE_HAPROXY_METRICS_SOCKET_PATH": folder / "metrics",
        "RAY_SERVE_HAPROXY_SERVER_STATE_BASE": folder,
        "RAY_SERVE_HAPROXY_SERVER_STATE_FILE": folder / "server-state",
    }
    # Ray's processes work in `folder`, where a relative path would mean another file.
    private |= {name: Path(os.environ[name]).absolute() for name in TLS_FILES if os.environ.get(name)}
    caches = {"XDG_CACHE_HOME": str(Path.home() / ".cache")}  # the hub's cache stays where it was
    fixed = SAFETY | HAPROXY_SAFETY | {name: str(value) for name, value in private.items()}
    # HAProxy refuses to start unless it may open two files for each connection, and about 2,100 more.
    _, files = resource.getrlimit(resource.RLIMIT_NOFILE)
    fitted = {"RAY_SERVE_HAPROXY_MAXCONN": str(max(256, (files - 2200) // 2))} if 0 < files < 10_400 else {}
    # Serve warns if a replica's port is taken, as the last run's is for a minute. So each run counts from another.
    fitted["RAY_SERVE_DIRECT_INGRESS_MIN_HTTP_PORT"] = str(30_000 + secrets.randbelow(500))
    return TUNING | (HAPROXY_MODE if haproxy else {}) | caches | fitted | dict(os.environ) | fixed
