"""TLS on the HTTP port and between Ray's nodes."""

import os
import ssl
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cluster.settings import Settings
from memory.errors import SetupError
from memory.transport.links import check_host, check_url

HAPROXY = "RAY_SERVE_ENABLE_HA_PROXY"
_SECTIONS = "RAY_SERVE_HAPROXY_BALANCE_ALGORITHM"


@dataclass(frozen=True)
class TlsPort:
    """Serve's HAProxy has no TLS setting. So Serve listens on loopback, behind this section of the same HAProxy."""

    host: str
    port: int
    inner_port: int
    cert: Path
    key: Path

    def added_to(self, environment: dict[str, str], folder: Path) -> dict[str, str]:
        if environment.get(HAPROXY) != "1":
            raise SetupError("TLS on the HTTP port needs Serve's HAProxy mode, on Linux. Use a reverse proxy instead.")
        # HAProxy looks for the key beside the certificate, and the operator's paths stay out of its config.
        (folder / "tls.pem").symlink_to(self.cert)
        (folder / "tls.pem.key").symlink_to(self.key)
        section = (
            "listen tls",
            f"bind {self.host}:{self.port} ssl crt {folder / 'tls.pem'} ssl-min-ver TLSv1.3 alpn http/1.1",
            "no log",
            "http-request set-header X-Forwarded-Proto https",
            f"server serve 127.0.0.1:{self.inner_port}",
        )
        return environment | {_SECTIONS: "\n".join([environment[_SECTIONS], *section])}


def check_certificate(settings: Settings) -> None:
    if not settings.tls_cert and not settings.tls_key:
        return
    if not settings.tls_cert or not settings.tls_key:
        raise SetupError("TLS needs both MNEMORAY_TLS_CERT and MNEMORAY_TLS_KEY.")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError:
        raise SetupError(
            "MNEMORAY_TLS_CERT and MNEMORAY_TLS_KEY must be readable PEM files: a certificate and its unencrypted key."
        ) from None


def check_listening(settings: Settings, host: str) -> None:
    check_certificate(settings)
    if not settings.tls_cert:
        check_host(settings, "Callers' keys", host, "Set MNEMORAY_TLS_CERT and MNEMORAY_TLS_KEY", SetupError)


def check_tagger_link(settings: Settings) -> None:
    if settings.tagger_url:
        check_url(settings, "MNEMORAY_TAGGER_URL", str(settings.tagger_url), SetupError)


def check_node_links(settings: Settings, addresses: Iterable[str]) -> None:
    """Ray's TLS covers its gRPC. HAProxy speaks plain HTTP to replicas, wherever they are."""
    if os.environ.get("RAY_USE_TLS", "").lower() not in ("1", "true") or os.environ.get(HAPROXY) == "1":
        for address in addresses:
            check_host(settings, "Ray", address, f"Set RAY_USE_TLS=1 and leave {HAPROXY} off", SetupError)
