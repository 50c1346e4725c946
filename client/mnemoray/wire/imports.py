"""Memories that come from another system's files."""

from typing import Literal

from mnemoray.wire.fields import Response


class ImportedRow(Response):
    outcome: Literal["stored", "duplicate", "refused"]
    reason: str | None = None


class ImportedRows(Response):
    rows: list[ImportedRow]
    """One for each memory that was sent."""


class ImportSlots(Response):
    slots: dict[str, bool]
    """Each of the tenant's slots, and whether it holds several values."""
