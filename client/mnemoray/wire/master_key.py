"""The state of the master key. The key itself never crosses the API."""

from datetime import datetime
from typing import Literal

from mnemoray.wire.fields import Response

Source = Literal["data folder", "file", "environment", "pkcs11"]


class MasterKey(Response):
    source: Source
    """Where the settings say that it is."""
    in_token: bool
    cipher: str
    """What new values are sealed with."""
    rotated_at: datetime
    overdue: bool
    """It is more than 90 days old."""
    older_keys: int
    """Earlier keys that still open the store, until they are retired."""
