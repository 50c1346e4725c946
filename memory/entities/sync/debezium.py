"""Reads Debezium's JSON change events."""

import base64
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from msgspec import Struct

from memory.entities.sync.mapping import CdcMapping, TableMapping
from memory.errors import InvalidError
from mnemoray.wire.fields import MAX_ITEMS

UNAVAILABLE = "__debezium_unavailable_value"
"""Stands for a large column that an update left as it was."""
_PLACEHOLDERS = (UNAVAILABLE, base64.b64encode(UNAVAILABLE.encode()).decode(), [UNAVAILABLE])
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_MS = 7_258_118_400_000  # The year 2200.
_TICKS_PER_SECOND = {"timestamp": 10**3, "micro_timestamp": 10**6, "nano_timestamp": 10**9}
_LOGICAL_TYPES = {
    "Date": "date",
    "Timestamp": "timestamp",
    "MicroTimestamp": "micro_timestamp",
    "NanoTimestamp": "nano_timestamp",
    "Json": "json",
    "VariableScaleDecimal": "decimal(0)",
}
_OPERATIONS = ("r", "c", "u", "d", "t")
"""In the order that events at one position are taken to have happened."""
_NEW_LOG_AFTER_MS = 60_000
"""An event this much later than a row's last is newer wherever it stands, as a failover may renumber the log."""


class Position(Struct, frozen=True, array_like=True):
    """Where an event stands in its database's log, and when it happened there."""

    log: tuple[str, ...]
    at_ms: int
    op: str
    seen_ms: int

    def follows(self, other: "Position") -> bool:
        # An incremental snapshot has no position, and its time is when the connector sent it, however far behind.
        if bool(self.log) != bool(other.log) and self.seen_ms and other.seen_ms:
            return (self.seen_ms, bool(self.log)) > (other.seen_ms, bool(other.log))
        if other.at_ms and self.at_ms > other.at_ms + _NEW_LOG_AFTER_MS:
            return True
        if self.at_ms and other.at_ms > self.at_ms + _NEW_LOG_AFTER_MS and "r" not in (self.op, other.op):
            return False
        if self.log and other.log and self.log[0] == other.log[0]:
            # A transaction that was open during a snapshot has a lower position, but a later time.
            if (self.op == "r") != (other.op == "r"):
                read, change = (self, other) if self.op == "r" else (other, self)
                return (change.log >= read.log or change.at_ms > read.at_ms) == (change is self)
            if self.log != other.log:
                return self.log > other.log
        return self._rank() > other._rank()

    def time(self, now: datetime) -> datetime:
        return min(now, _UNIX_EPOCH + timedelta(milliseconds=self.at_ms)) if self.at_ms else now

    def _rank(self) -> tuple[int, int, int]:
        return self.at_ms, _OPERATIONS.index(self.op), 0 if self.log else self.seen_ms


@dataclass(frozen=True)
class Event:
    table: str
    position: Position
    key: tuple[str, ...]
    row: dict[str, Any] | None
    """None for a deletion or a truncation."""


def read_events(body: Any, mapping: CdcMapping) -> Iterator[Event | str]:
    """Each event, or why it is ignored. The body is one event, a list, or `{"events": [...]}`."""
    events = body["events"] if isinstance(body, dict) and body.keys() == {"events"} else body
    events = events if isinstance(events, list) else [events]
    if len(events) > MAX_ITEMS:
        raise InvalidError(f"events: at most {MAX_ITEMS} in one request.")
    for index, event in enumerate(events):
        try:
            yield _read(event, mapping)
        except InvalidError as error:
            raise InvalidError(f"events.{index}: {error}") from None
        except (TypeError, ValueError, KeyError, AttributeError, ArithmeticError):
            raise InvalidError(f"events.{index}: its `source` or `schema` is not as Debezium writes it.") from None


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _read(event: Any, mapping: CdcMapping) -> Event | str:
    if isinstance(event, dict) and "value" in event and "op" not in event:  # A Kafka record.
        event = event["value"]
    schema, payload = (event.get("schema"), event["payload"]) if _has(event, "payload") else (None, event)
    if payload is None:
        return "tombstone"
    if not _has(payload, "op"):
        if _has(payload, "ddl") or _has(payload, "event_count") or (_has(payload, "ts_ms") and len(payload) == 1):
            return "not_a_row_change"
        raise InvalidError("needs Debezium's envelope, with `op`, `source` and `after`. Send it without unwrapping.")
    if payload["op"] == "m":
        return "not_a_row_change"
    if payload["op"] not in _OPERATIONS or not _has(payload.get("source"), "table"):
        raise InvalidError("needs an `op` of c, r, u, d or t, and `source.table`.")
    if (name := mapping.table(payload["source"])) is None:
        return "table_not_mapped"
    table, position = mapping.tables[name], _position(payload)
    if position.op == "t":
        return Event(name, position, (), None)
    image = "before" if position.op == "d" else "after"
    if not isinstance(row := payload.get(image), dict):
        raise InvalidError(f"`{image}` must hold the row. In PostgreSQL, REPLICA IDENTITY must not be NOTHING.")
    if missing := [column for column in _needed(table, position.op) if column not in row]:
        raise InvalidError(f"`{image}` has no column {missing[0]!r}, which the mapping of {name!r} names.")
    key = tuple(as_text(row[column]) for column in table.key)
    return Event(name, position, key, None if position.op == "d" else _decoded(row, _encodings(schema) | table.columns))


def _has(value: Any, field: str) -> bool:
    return isinstance(value, dict) and field in value


def _needed(table: TableMapping, op: str) -> list[str]:
    """A deletion may carry the key alone."""
    entity = table.entity
    named = (entity.id, *entity.aliases, *(entity.state or ())) if entity else ()
    return [*table.key, *(filter(None, (table.user, *table.slots.values(), *named)) if op != "d" else ())]


def _position(payload: Mapping[str, Any]) -> Position:
    """Numbers are padded, so that logs compare as text."""
    source, log = payload["source"], tuple[str, ...]()
    if source.get("lsn") is not None:
        log = ("lsn", f"{int(source['lsn']):020}")
    elif source.get("file") and source.get("pos") is not None:
        name, _, number = source["file"].rpartition(".")
        log = (f"binlog {name}", *(f"{int(part):020}" for part in (number, source["pos"], source.get("row") or 0)))
    elif source.get("commit_lsn"):
        serial = f"{int(source.get('event_serial_no') or 0):020}"
        log = ("commit_lsn", str(source["commit_lsn"]), str(source.get("change_lsn") or ""), serial)
    elif source.get("scn"):  # Several changes to a row can share one.
        log = ("scn", f"{int(source['scn']):020}", str(source.get("rs_id") or ""), f"{int(source.get('ssn') or 0):020}")
    seen_ms = int(payload.get("ts_ms") or 0)
    at_ms = int(source.get("ts_ms") or (0 if log else seen_ms))
    if not (log or at_ms) or not (0 <= at_ms < _LAST_MS and 0 <= seen_ms < _LAST_MS):
        raise InvalidError("needs a log position or `ts_ms`, in milliseconds, to be put in order.")
    return Position(log, at_ms, payload["op"], seen_ms)


def _encodings(schema: Any) -> dict[str, str]:
    found = {}
    for image in (schema or {}).get("fields", ()):
        for column in image.get("fields", ()) if image.get("field") == "after" else ():
            logical = (column.get("name") or "").rpartition(".")[2]
            if logical == "Decimal":
                found[column["field"]] = f"decimal({int(column['parameters']['scale'])})"
            elif logical in _LOGICAL_TYPES:
                found[column["field"]] = _LOGICAL_TYPES[logical]
    return found


def _decoded(row: Mapping[str, Any], encodings: Mapping[str, str]) -> dict[str, Any]:
    decoded = {}
    for column, value in row.items():
        try:
            is_plain = value is None or column not in encodings
            decoded[column] = (
                UNAVAILABLE if value in _PLACEHOLDERS else value if is_plain else _value(value, encodings[column])
            )
        except (TypeError, ValueError, KeyError, RecursionError):
            raise InvalidError(f"the column {column[:64]!r} is not encoded as {encodings[column]}.") from None
    return decoded


def _value(value: Any, encoding: str) -> Any:
    if encoding == "json":
        return json.loads(value) if isinstance(value, str) else value
    if encoding.startswith("decimal"):
        if isinstance(value, int | float):
            return value
        scale, packed = (value["scale"], value["value"]) if isinstance(value, dict) else (encoding[8:-1], value)
        unscaled = int.from_bytes(base64.b64decode(packed, validate=True), signed=True)
        if abs(int(scale)) > 1000:
            raise ValueError
        return f"{Decimal(f'{unscaled}E{-int(scale)}'):f}"
    if isinstance(value, str):
        return value
    try:
        if encoding == "date":
            return (_UNIX_EPOCH + timedelta(days=value)).date().isoformat()
        since = timedelta(microseconds=value * 10**6 // _TICKS_PER_SECOND[encoding])
        return (_UNIX_EPOCH + since).isoformat().removesuffix("+00:00")  # Such a column has no zone.
    except OverflowError:
        return "infinity" if value > 0 else "-infinity"
