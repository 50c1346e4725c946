"""The checks of `mnemoray doctor` on the stores. Each yields what it found, and the fix if that is a fault."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import redis
from sqlalchemy import inspect, literal, select, text

from cluster.settings import Settings
from memory.clock import utc_now
from memory.entities.sync.reconcile import REPAIR_ABOVE
from memory.erasure.coverage import all_tables
from memory.errors import SetupError
from memory.limits.shedding import FULL, memory_ratio
from memory.observability.gauges import mismatch_ratios, queue_lags
from memory.stores.database import Database
from memory.stores.opening import has_stores, open_data
from memory.stores.volatile import Redis
from memory.transport.links import check_links, milvus_options
from memory.vectors.lite import lite_path
from memory.vectors.milvus import HNSW, PREFIX

Outcomes = Iterator[tuple[str, str | None]]

SLOW_PING_MS = 250
CONNECTIONS_PER_PROCESS = 32
"""At most, to each database: a pool of 16 for reads, and one for writes."""
BUSY_SHARE = 0.8
MAX_LAG_S = 300
MIN_FREE_BYTES = 2**30
_MILVUS_TIMEOUT_S = 5
_CONNECTIONS = {
    "postgresql": "SELECT sum(numbackends), current_setting('max_connections') FROM pg_stat_database",
    "mysql": "SELECT count(*), @@max_connections FROM information_schema.processlist",
}
_LAG_FIXES = {
    "finish": "Check that the Keeper, the Encoder and the Tagger are up.",
    "check": "Check that the business endpoint answers.",
    "delivery": "Run `mnemoray sinks list` to see which sink is failing.",
}


def database(settings: Settings) -> Outcomes:
    if not has_stores(settings):
        return
    with _data(settings) as data:
        started = time.perf_counter()
        data.row(select(literal(1)))
        ms = (time.perf_counter() - started) * 1000
        fix = "Every read waits for it: put the database nearer, or take load off it."
        yield f"The data store ({data.dialect}) answers in {ms:.1f} ms.", fix if ms > SLOW_PING_MS else None


def pools(settings: Settings) -> Outcomes:
    if not settings.database_url:
        return
    with _data(settings) as data:
        if data.dialect in _CONNECTIONS:
            used, most = map(int, data.rows(text(_CONNECTIONS[data.dialect]))[0])
            room = most // CONNECTIONS_PER_PROCESS
            fix = f"Raise max_connections to {CONNECTIONS_PER_PROCESS} for each Gateway replica and the Keeper."
            found = f"{used} of {most} connections are in use; that limit is enough for {room} busy processes."
            yield found, fix if room < 2 or used > BUSY_SHARE * most else None


def indexes(settings: Settings) -> Outcomes:
    if not has_stores(settings):
        return
    with _data(settings) as data, data.frozen() as connection:
        found = {index["name"] for listed in inspect(connection).get_multi_indexes().values() for index in listed}
    missing = [index for table in all_tables() for index in table.indexes if index.name not in found]
    for index in missing:
        columns = ", ".join(column.name for column in index.columns)
        yield f"{index.name} is missing.", f"Run `CREATE INDEX {index.name} ON {index.table} ({columns})`."
    if not missing:
        yield "Every SQL index is in place.", None


def sync_lag(settings: Settings) -> Outcomes:
    if not has_stores(settings):
        return
    with _data(settings) as data:
        lags, ratios = queue_lags(data, utc_now()), mismatch_ratios(data, utc_now())
    for queue, lag_s in lags.items():
        if lag_s > MAX_LAG_S:
            fix = _LAG_FIXES.get(queue, "Check that the service is running, and read the Keeper's log.")
            yield f"The `{queue}` queue is {lag_s / 60:.0f} minutes behind.", fix
    if max(lags.values()) <= MAX_LAG_S:
        yield f"No queue is more than {max(lags.values()):.0f} s behind.", None
    for tenant, ratio in ratios.items():
        found = f"{ratio:.3%} of the entities of `{tenant}` differed from the business system's."
        yield found, "Check the CDC feed, then reconcile again." if ratio > REPAIR_ABOVE else None


def redis_settings(settings: Settings) -> Outcomes:
    if not settings.redis_url:
        return
    check_links(settings)
    store = Redis(settings.redis_url.get_secret_value(), settings.tls_ca)
    with closing(store.client):
        ratio, memory = memory_ratio(store), store.guarded(store.client.info, "memory")
        yield f"{ratio:.0%} of its memory is in use.", "Give it more memory." if ratio > FULL else None
        if memory.get("maxmemory") and memory.get("maxmemory_policy") == "noeviction":
            yield "When it is full it refuses new sessions.", "Set `maxmemory-policy volatile-lru`."
        try:
            saving = store.client.config_get("save", "appendonly")
        except redis.RedisError:
            yield "It refuses CONFIG GET, so its persistence was not checked.", None
            return
    if saving.get("save") or saving.get("appendonly") == "yes":
        yield "It writes to disk, so sealed transcripts outlast their sessions.", 'Set `save ""` and `appendonly no`.'
    else:
        yield "Persistence is off, as sessions need.", None


def milvus(settings: Settings) -> Outcomes:
    """Lite is left alone: the running service holds its files."""
    if not settings.milvus_uri or lite_path(settings):
        return
    from pymilvus import MilvusClient, MilvusException

    check_links(settings)
    uri, limit = settings.milvus_uri.get_secret_value(), {"timeout": _MILVUS_TIMEOUT_S}
    try:
        with closing(MilvusClient(uri, **limit, **milvus_options(settings))) as client:
            names = [name for name in client.list_collections(**limit) if name.startswith(PREFIX)]
            built = {
                name: client.describe_index(name, index, **limit)
                for name in names
                for index in client.list_indexes(name, "vector", **limit)
            }
    except MilvusException:
        raise SetupError("Milvus did not answer. Check that it is up, at MNEMORAY_MILVUS_URI.") from None
    yield f"It answers, with {len(names)} collections of ours.", None
    for name, index in built.items():
        kind = index.get("index_type"), index.get("metric_type")
        fix = f"Drop that index, and restart the service: it builds HNSW on IP with {HNSW}."
        yield f"{name} has {kind[0]} on {kind[1]}.", fix if kind != ("HNSW", "IP") else None


def disk(settings: Settings) -> Outcomes:
    folder = next(path for path in (settings.data_dir, *settings.data_dir.parents) if path.exists())
    free = shutil.disk_usage(folder).free
    fix = "Free some space: writes are refused once it is full." if free < MIN_FREE_BYTES else None
    yield f"{free / 2**30:.1f} GiB is free for the data folder.", fix


@contextmanager
def _data(settings: Settings) -> Iterator[Database]:
    check_links(settings)
    with closing(open_data(settings)) as data:
        with data.frozen() as connection:
            present = set(inspect(connection).get_table_names())
        if not present >= {table.name for table in all_tables()}:
            raise SetupError("The data store lacks some of its tables. Start the service, which makes them.")
        yield data


STORE_CHECKS = {
    "database": database,
    "pools": pools,
    "indexes": indexes,
    "sync lag": sync_lag,
    "redis": redis_settings,
    "milvus": milvus,
    "disk": disk,
}
