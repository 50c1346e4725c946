"""A link to another host has verified TLS, unless the operator has named that host."""

import os
import re
import ssl
from typing import Any
from urllib.parse import parse_qs, urlsplit

from sqlalchemy import URL

from memory.errors import InvalidError, MnemorayError, SetupError
from memory.settings import MemorySettings
from mnemoray.links import allows_plaintext, plaintext_refusal, trusting

_VERIFIED = "verify-full"
_WEAKENS_REDIS = {"ssl_cert_reqs", "ssl_check_hostname"}


def check_links(settings: MemorySettings) -> None:
    """All but the databases, which `sql_link` checks."""
    try:
        if settings.tls_ca:
            trusting(settings.tls_ca)
    except OSError:
        raise SetupError(f"MNEMORAY_TLS_CA: {settings.tls_ca} is not a readable file of PEM certificates.") from None
    for name, url in (("MNEMORAY_REDIS_URL", settings.redis_url), ("MNEMORAY_MILVUS_URI", settings.milvus_uri)):
        if url:
            check_url(settings, name, url.get_secret_value(), SetupError)


def check_url(settings: MemorySettings, what: str, url: str, error: type[MnemorayError] = InvalidError) -> None:
    """For HTTP, Redis and Milvus. A file or a Unix socket has no host, and passes."""
    try:
        parts = urlsplit(url)
    except ValueError:
        raise error(f"{what} is not a URL.") from None
    query = parse_qs(parts.query)
    if parts.scheme in ("https", "unix") or (parts.scheme == "rediss" and not _WEAKENS_REDIS & query.keys()):
        return
    fix = "Use rediss:// with its checks on" if parts.scheme.startswith("redis") else "Use https://"
    for host in filter(None, [parts.hostname or query.get("host", [""])[0]]):
        check_host(settings, what, host, fix, error)


def check_host(
    settings: MemorySettings, what: str, host: str, fix: str, error: type[MnemorayError] = InvalidError
) -> None:
    """For a link that is known to be plaintext."""
    if not allows_plaintext(host, settings.plaintext_hosts):
        raise error(plaintext_refusal(what, host, fix))


def sql_link(settings: MemorySettings, what: str, url: URL) -> tuple[URL, dict[str, Any]]:
    """The URL to connect to, and the driver's options. MySQL takes PostgreSQL's `sslmode` and `sslrootcert` too."""
    if url.get_backend_name() == "sqlite":
        return url, {}
    query = {name: values[-1] for name, values in url.normalized_query.items()}
    if query.get("sslmode") != _VERIFIED:
        for host in _sql_hosts(url):
            check_host(settings, what, host, f"Add ?sslmode={_VERIFIED} to it", SetupError)
        return url, {}
    ca_file = query.get("sslrootcert") or query.get("ssl_ca") or settings.tls_ca
    if url.get_backend_name() == "postgresql":
        return url, {"sslrootcert": str(ca_file or ssl.get_default_verify_paths().cafile or "system")}
    try:
        context = trusting(ca_file)
        if "ssl_cert" in query:
            context.load_cert_chain(query["ssl_cert"], query.get("ssl_key"))
    except OSError:
        raise SetupError(f"{what} names a certificate or key that cannot be read.") from None
    return url.difference_update_query([name for name in query if name.startswith("ssl")]), {"ssl": context}


def milvus_options(settings: MemorySettings) -> dict[str, str]:
    """pymilvus turns TLS on by the scheme, and reads a lone CA from this option."""
    return {"server_pem_path": str(settings.tls_ca)} if settings.tls_ca else {}


def _sql_hosts(url: URL) -> list[str]:
    """Every host that the driver might try, less its Unix sockets."""
    query = url.normalized_query
    named = [*query.get("host", ()), *query.get("hostaddr", ()), url.host or ""]
    if url.get_backend_name() == "postgresql":
        named.append(os.environ.get("PGHOSTADDR", ""))
        if not any(named):
            named = [*query.get("service", ()), os.environ.get("PGHOST", ""), os.environ.get("PGSERVICE", "")]
    hosts = [re.sub(r"^([^:]*):\d+$", r"\1", host) for listed in named for host in listed.split(",")]
    return [host for host in hosts if host and not host.startswith(("/", "@"))]
