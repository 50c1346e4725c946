"""The checks behind `mnemoray doctor`. Each yields what it found, and with a fault its fix."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta

from cryptography import x509

from cluster.settings import Settings
from cluster.store_checks import STORE_CHECKS
from cluster.tls import check_certificate
from memory.clock import utc_now
from memory.erasure.coverage import all_tables
from memory.errors import MnemorayError
from memory.keys.rotation import MAX_AGE, describe
from memory.stores.opening import has_stores, open_data, open_keyring
from memory.stores.row_security import role_is_exempt, unguarded_tables
from memory.transport.links import check_links

RENEW_WITHIN = timedelta(days=30)

Outcome = tuple[str, str | None]
"""What was found, and the fix if that is a fault."""


@dataclass(frozen=True)
class Finding:
    check: str
    found: str
    fix: str | None = None


def examine(settings: Settings) -> list[Finding]:
    """A check that is refused reports the refusal, which names its own fix."""
    findings = []
    for name, check in CHECKS.items():
        try:
            for found, fix in check(settings):
                findings.append(Finding(name, found, fix))
        except MnemorayError as error:
            findings.append(Finding(name, "It cannot be used as it is set up.", str(error)))
    return findings


def master_key(settings: Settings) -> Iterator[Outcome]:
    if not has_stores(settings):
        yield "There is no store yet; the first start makes it.", None
        return
    keyring, now = open_keyring(settings), utc_now()
    with closing(keyring.database):
        state = describe(keyring, now)
    command = "rotate" if state.source in ("data folder", "pkcs11") else "add"
    fix = f"That is over {MAX_AGE.days} days: run `mnemoray master-key {command}`."
    yield f"It is {(now - state.rotated_at).days} days old ({state.source}).", fix if state.overdue else None
    if state.older_keys:
        yield "Older keys still open the store.", "Give every node the new one, and run `mnemoray master-key retire`."
    if state.source == "pkcs11" and not state.in_token:
        yield "It is not in the token yet.", "Run `mnemoray master-key rotate`."
    if state.source in ("data folder", "file") and keyring.master.file.stat().st_mode & 0o007:
        yield "Its file is open to every user.", f"Run `chmod 600 {keyring.master.file}`."


def certificates(settings: Settings) -> Iterator[Outcome]:
    check_certificate(settings)
    files, now = {"MNEMORAY_TLS_CERT": settings.tls_cert, "MNEMORAY_TLS_CA": settings.tls_ca}, utc_now()
    for name, path in files.items():
        try:
            chain = x509.load_pem_x509_certificates(path.read_bytes()) if path else []
        except (OSError, ValueError):
            yield f"{name} cannot be read.", "Set it to a file of PEM certificates."
            continue
        if chain:
            end = min(certificate.not_valid_after_utc for certificate in chain)
            fix = "Renew it, and restart the service." if end - now < RENEW_WITHIN else None
            yield f"{name} {'expired' if end < now else 'expires'} on {end:%Y-%m-%d}.", fix
    if not any(files.values()):
        yield "None is set.", None


def links(settings: Settings) -> Iterator[Outcome]:
    check_links(settings)
    yield f"Plaintext is allowed to {', '.join(filter(None, ['loopback', settings.plaintext_hosts]))} alone.", None


def row_security(settings: Settings) -> Iterator[Outcome]:
    if not settings.database_url:
        return
    with closing(open_data(settings)) as database:
        if database.dialect != "postgresql":
            return
        with database.frozen() as connection:
            exempt = role_is_exempt(connection)
            bare = sorted(unguarded_tables(connection).keys() & {table.name for table in all_tables()})
    if exempt:
        yield "The role is exempt from it.", "Connect as a role with neither SUPERUSER nor BYPASSRLS."
    if bare:
        yield f"It is off for {', '.join(bare)}.", "Turn it on again: see docs/security.md."
    if not exempt and not bare:
        yield "It binds this role on every table.", None


CHECKS: dict[str, Callable[[Settings], Iterator[Outcome]]] = {
    "master key": master_key,
    "certificates": certificates,
    "links": links,
    "row-level security": row_security,
    **STORE_CHECKS,
}
