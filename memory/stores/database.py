"""A SQL database: SQLite, PostgreSQL or MySQL/MariaDB."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from sqlalchemy import URL, Column, Connection, Engine, Executable, Row, Select, create_engine, event, exc, make_url

from memory.errors import SetupError, UnavailableError
from memory.stores.walls import SET_WALLS, walls

AnyRow = Row[*tuple[Any, ...]]

_DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mysql+pymysql",
}
# secure_delete zeroes freed pages; FULL makes a commit survive a power cut as well as a kill.
_PRAGMAS = (
    "busy_timeout=30000",
    "journal_mode=WAL",
    "journal_size_limit=67108864",
    "synchronous=FULL",
    "secure_delete=ON",
)
# Neither driver gives up on a silent peer by itself.
_TIMEOUTS: dict[str, dict[str, int]] = {
    "sqlite": {},
    "postgresql": {
        "connect_timeout": 5,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "keepalives_count": 3,
        "tcp_user_timeout": 30_000,
    },
    "mysql": {"connect_timeout": 5, "read_timeout": 3600, "write_timeout": 60},
}
# Or a replica that vanished in a transaction would keep its user's row locked for hours.
_SET_PATIENCE = (
    ", set_config('lock_timeout', '30s', true), set_config('idle_in_transaction_session_timeout', '5min', true)"
)


class Database:
    def __init__(self, url: str | URL, driver_options: Mapping[str, Any] | None = None) -> None:
        self.url, self._driver_options = with_driver(url), driver_options or {}
        self.dialect = self.url.get_backend_name()
        embedded = self.dialect == "sqlite"
        self._reader = self._engine("AUTOCOMMIT")
        self._writer = self._engine("AUTOCOMMIT" if embedded else "READ COMMITTED")
        if self.dialect == "postgresql":
            event.listen(self._reader, "do_execute", _execute_within_walls)
            event.listen(self._reader, "connect", _bind_on_the_client, insert=True)
        self.on_statement: Callable[[float], None] = lambda _: None
        """Told how many seconds each statement took."""
        event.listen(self._writer, "before_cursor_execute", _note_start)
        event.listen(self._writer, "after_cursor_execute", self._note_end)
        # SQLite's own wait for the write lock polls with sleeps, so threads queue here first.
        self._write_turn: AbstractContextManager[Any] = threading.Lock() if embedded else nullcontext()

    def rows(self, query: Executable, values: Mapping[str, Any] | None = None) -> Sequence[AnyRow]:
        with _outages(), self._reader.connect() as connection:
            started = time.perf_counter()  # Not by events, which would slow every read.
            rows = connection.execute(query, values).all()
        self.on_statement(time.perf_counter() - started)
        return rows

    def row(self, query: Executable, values: Mapping[str, Any] | None = None) -> AnyRow | None:
        return next(iter(self.rows(query, values)), None)

    def paged(self, query: Select, key: Column[Any], size: int = 500) -> Iterator[AnyRow]:
        """Every row, a page in memory at a time, in the order of a unique column that the query selects.

        It walks that column's index, so a job that runs often must not rely on it to filter.
        """
        page = self.rows(query := query.order_by(key).limit(size))
        while page:
            yield from page
            page = self.rows(query.where(key > page[-1]._mapping[key])) if len(page) == size else ()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with _outages(), self._write_turn, self._writer.begin() as connection:
            if self.dialect == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            self._raise_walls(connection, _SET_PATIENCE)
            yield connection

    @contextmanager
    def frozen(self) -> Iterator[Connection]:
        """For reading many tables as they stood at one moment. It holds up no writer."""
        with _outages(), self._writer.connect() as connection:
            if self.dialect == "sqlite":
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            self._raise_walls(connection)
            yield connection

    def close(self) -> None:
        self._reader.dispose()
        self._writer.dispose()

    def _note_end(self, connection: Connection, *_: object) -> None:
        self.on_statement(time.perf_counter() - connection.info["started"])

    def _raise_walls(self, connection: Connection, also: str = "") -> None:
        if self.dialect == "postgresql":
            connection.exec_driver_sql(SET_WALLS + also, walls.get())

    def _engine(self, isolation: str) -> Engine:
        engine = create_engine(
            self.url,
            isolation_level=isolation,
            hide_parameters=True,
            pool_size=8,
            max_overflow=8,
            pool_timeout=10,
            pool_recycle=1800,
            pool_use_lifo=True,
            connect_args={**_TIMEOUTS[self.dialect], **self._driver_options},
        )
        if self.dialect == "sqlite":
            event.listen(engine, "connect", _set_pragmas)
        return engine


def with_driver(url: str | URL) -> URL:
    try:
        parsed = make_url(url)
        return parsed.set(drivername=_DRIVERS[parsed.get_backend_name()])
    except (exc.ArgumentError, KeyError, ValueError):
        raise SetupError("A database URL must start with sqlite:///, postgresql:// or mysql://.") from None


def _execute_within_walls(cursor: Any, statement: str, values: Any, _: object) -> bool:
    """Two statements in one message are one transaction. A pipeline waits for the GIL more often."""
    cursor.execute(f"{cursor.mogrify(SET_WALLS, walls.get()).replace('%', '%%')}; {statement}", values)
    cursor.nextset()
    return True


def _bind_on_the_client(connection: Any, _: object) -> None:
    from psycopg import ClientCursor

    connection.cursor_factory = ClientCursor


def _note_start(connection: Connection, *_: object) -> None:
    connection.info["started"] = time.perf_counter()


def _set_pragmas(connection: Any, _: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


@contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
        raise UnavailableError("The database did not answer, or is full. Retry the request.") from error
