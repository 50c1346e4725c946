"""A person's signing keys, and the grants that those have signed."""

from datetime import datetime

from memory.records import Record


class SigningKey(Record, frozen=True, kw_only=True, tag="signer"):
    """The public half. The private one stays on the device."""

    name: str
    jwk: dict[str, str]
    thumbprint: str
    added_at: datetime


class SignedGrant(Record, frozen=True, kw_only=True, tag="grant"):
    """For listing. What it allows is read from `token`, whose signature is checked at each use."""

    token: str
    jti: str
    signer_id: str
    agent: str
    domains: tuple[str, ...]
    expires_at: datetime
    added_at: datetime
