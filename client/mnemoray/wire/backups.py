"""One person's export, and backups of the installation."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from mnemoray.wire.fields import Id, Request, Response, Time
from mnemoray.wire.memories import HistoryEntry, Memory
from mnemoray.wire.training import Dialogue, Sample

BACKUP_ID = r"^[0-9]{8}T[0-9]{6}Z-[0-9a-f]{8}$"
Hex = Annotated[str, Field(pattern="^([0-9a-f]{2})+$")]


class GetExport(Request):
    user_id: Id
    reveal: bool = False
    """Include masked numbers and items whole, and the locked vault. Needs the `reveal` scope."""


class ExportedEvent(Response):
    intent: Id
    timestamp: Time
    timezone: Id


class LockedVault(Response):
    """A vault with the server's share, in hex. It opens with the passphrase and the device secret that it had."""

    salt: Hex
    iterations: int = Field(ge=1, le=5_000_000)
    share: str = Field(pattern="^[0-9a-f]{64}$")
    sealed: Hex


class Export(Response):
    """`memories` and `history` are for reading. An import uses `records`, `events` and `vault`."""

    format: Literal[1] = 1
    user_id: str
    exported_at: datetime
    revision: int = Field(0, ge=0, lt=2**32)
    memories: list[Memory] = Field(default_factory=list)
    records: list[dict[str, Any]] = Field(default_factory=list)
    """Everything that is stored for the person, each with its `type`."""
    events: list[ExportedEvent] = Field(default_factory=list)
    history: list[HistoryEntry] = Field(default_factory=list)
    samples: list[Sample] = Field(default_factory=list)
    """With `dialogues`, what was uploaded for training in the person's name."""
    dialogues: list[Dialogue] = Field(default_factory=list)
    has_vault: bool = False
    vault: LockedVault | None = None
    """Only with `reveal`."""


class Import(Request):
    user_id: Id
    """It need not be the id that was exported."""
    export: Export


class Imported(Response):
    records: int
    events: int


class Backup(Response):
    id: str
    bytes: int


class Backups(Response):
    backups: list[Backup]


class Restored(Response):
    users: int = 0
    emptied: int = 0
    """Users who first wrote after the backup."""
    erased: int = 0
    """Users in the backup who have been erased since, and stay so."""
