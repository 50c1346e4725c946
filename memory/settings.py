"""The settings of the memory itself. The environment sets each as MNEMORAY_<NAME>."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, SecretStr

from memory.privacy.sealing import Cipher

MIN_MASTER_KEY_CHARS = 16


class MemorySettings(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("mnemoray"))
    """Where the embedded stores live."""
    api_key: SecretStr | None = Field(None, min_length=8)
    """The first admin key. If unset, one is generated and kept in the data folder."""
    database_url: SecretStr | None = None
    """PostgreSQL or MySQL/MariaDB, in place of SQLite."""
    keys_url: SecretStr | None = None
    """A second database, for users' keys."""
    master_key: SecretStr | None = Field(None, min_length=MIN_MASTER_KEY_CHARS)
    """Wraps users' keys. If unset, one is generated and kept in the data folder."""
    master_key_file: Path | None = None
    """A file that holds the master key, in place of the variable."""
    pkcs11_module: Path | None = None
    """The library of a PKCS#11 token, which then makes and keeps the master key."""
    pkcs11_token: str = "mnemoray"
    """That token's label."""
    pkcs11_pin: SecretStr | None = None
    """That token's user PIN."""
    cipher: Cipher = "aes-256-gcm"
    """What new values are sealed with: `aes-256-gcm` or `sm4-gcm`. Values of both stay readable."""
    tls_ca: Path | None = None
    """A private CA (PEM), which is trusted for SQL, Redis and Milvus in place of the system's."""
    plaintext_hosts: str = ""
    """Hosts besides loopback that may be reached without verified TLS, separated by commas."""
    redis_url: SecretStr | None = None
    """Holds sessions and warm context; needed for more than one Gateway replica."""
    milvus_uri: SecretStr | None = None
    """A Milvus server, or a file for Milvus Lite."""
    milvus_min_memories: int = Field(50_000, ge=0)
    """The size from which a user's vectors are searched in Milvus."""
    cache_mb: int = Field(1024, ge=1)
    """Roughly the most memory that one Gateway replica spends on decrypted snapshots."""
    audit_archive_days: int = Field(90, ge=1)
    """The age at which audit entries move to the archive."""
    backup_dir: Path | None = None
    """Where backups that are asked for over HTTP go. Keep it outside the data folder."""
    artifacts_uri: str | None = None
    """Where trained weights go: a path or URI that every node can reach. If unset, in the data folder."""
    review_below: float = Field(0.7, ge=0, le=1)
    """A fact less sure than this waits for a reviewer."""
    keep_assistant: bool = False
    """Keep what the assistant says, as notes."""
    session_idle_s: int = Field(900, ge=1)
    """How long an idle session lasts."""
    model_timeout_s: float = Field(5.0, gt=0)
    """How long a request waits for a model, plus an allowance for the length of its text."""
    context_deadline_s: float = Field(1.0, gt=0)
    """How long /v1/context waits for its important tier."""
    rate_limit: int = Field(50_000, ge=1)
    """Requests a second for a tenant that has no limit of its own, over all replicas."""
    max_in_flight: int = Field(1000, ge=1)
    """The most requests that one Gateway replica holds; more get a 503."""
    max_wait_s: float = Field(5.0, gt=0)
    """Once requests wait this long for a thread, new ones get a 503."""
    defer_above_ms: float = Field(1500, gt=0)
    """While the p99 of small writes is over this, model work is left to the queue."""
    max_body_mb: int = Field(16, ge=1)
    """The largest request body."""
