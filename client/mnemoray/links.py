"""Which links may go without TLS. The client and the server share this rule."""

import ipaddress
import ssl
from os import PathLike


def allows_plaintext(host: str, named: str) -> bool:
    """`named` lists hosts, separated by commas. No name is looked up, and none is a wildcard."""
    host = host.strip("[]").lower()
    if host == "localhost" or host in {name.strip().strip("[]").lower() for name in named.split(",")} - {""}:
        return True
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def plaintext_refusal(what: str, host: str, fix: str) -> str:
    return f"{what} would reach {host} without verified TLS. {fix}, or name that host in MNEMORAY_PLAINTEXT_HOSTS."


def trusting(ca_file: str | PathLike[str] | None) -> ssl.SSLContext:
    """Checks the certificate and the host's name, against this CA alone, or else the system's."""
    return ssl.create_default_context(cafile=ca_file)
