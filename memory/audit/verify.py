"""Checks a tenant's audit log against its chain, the chain against its checkpoints, and the records against the log."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from cryptography.exceptions import InvalidTag
from pydantic import ValidationError
from sqlalchemy import func, select

from memory.access.caller import Caller
from memory.audit.chain import GENESIS, Link, head_of, mac
from memory.audit.checkpoints import CHECKPOINT
from memory.audit.entries import AuditEntry, digest_of, entries_between, hot_entries
from memory.audit.schema import audit_checkpoints, audit_links
from memory.audit.signing import is_ours
from memory.engine import Engine
from memory.erasure.ledger import opened
from memory.erasure.schema import destroyed_keys, erasures
from memory.errors import InvalidError
from memory.stores.database import AnyRow
from memory.stores.rows import User
from memory.stores.schema import audit, records, users
from mnemoray.wire.evidence import Fault, Signed, Verification, VerifyAudit

MAX_FAULTS = 100
SAMPLED_LINKS = 20_000


def verify_audit(engine: Engine, caller: Caller, request: VerifyAudit) -> Verification:
    """Safe on a running service. It takes time in proportion to the log."""
    caller.require("admin")
    check = _Check(engine, caller.tenant)
    for index, signed in enumerate(request.checkpoints):
        if not check.is_checkpoint(signed):
            raise InvalidError(
                f"checkpoints.{index}: is not a checkpoint that this installation signed for the tenant."
            )
    check.links()
    check.users()
    check.checkpoints(request.checkpoints)
    return check.result


def spot_check(engine: Engine, tenant: str) -> Verification | None:
    """The newest links, a run from a random place, and some users. None if the log is short enough to verify whole."""
    head = engine.database.row(head_of(tenant))
    if head is None or head.number <= SAMPLED_LINKS:
        return None
    check, half = _Check(engine, tenant), SAMPLED_LINKS // 2
    newest = head.number - half
    start = max(0, secrets.randbelow(newest + half) - half)  # So that the oldest are met as often as the rest.
    check.links(start, min(half, newest - start))
    check.links(newest, half)
    check.users(secrets.token_hex(16), half)
    check.checkpoints((), newest)
    return check.result


class _Check:
    def __init__(self, engine: Engine, tenant: str) -> None:
        self._engine, self._tenant, self._database = engine, tenant, engine.database
        self.result = Verification()

    def is_checkpoint(self, signed: Signed) -> bool:
        about = signed.statement.get("type"), signed.statement.get("tenant")
        return about == (CHECKPOINT, self._tenant) and is_ours(self._engine, signed)

    def links(self, after: int = 0, most: int | None = None) -> None:
        chain = select(audit_links).filter_by(tenant=self._tenant)
        before = self._database.row(chain.filter_by(number=after)) if after else None
        number, previous = (after, before.hash) if before else (max(0, after - 1), GENESIS)
        later = chain.where(audit_links.c.number > after) if after else chain
        for row in islice(self._database.paged(later, audit_links.c.number), most):
            link, genuine = Link.of(row), row.mac == mac(self._engine, self._tenant, row.number, row.hash)
            if row.number != number + 1:
                self._fault("removed", number + 1, f"The chain goes from link {number} to link {row.number}.")
            elif not genuine or row.hash != link.hash(self._tenant, row.number, previous):
                self._fault("altered", row.number, "The link does not match its hash.")
            self._entries(row.number, link)
            number, previous = row.number, row.hash
            self.result.links += 1

    def users(self, after: str = "", most: int | None = None) -> None:
        """What lies beyond each user's last link."""
        live = select(users).filter_by(tenant=self._tenant, ended_at=None).where(users.c.ref > after)
        for row in islice(self._database.paged(live, users.c.ref), most):
            if user := self._engine.users.at_epoch(row.epoch):
                self._tail(user, row)

    def checkpoints(self, outside: Iterable[Signed], after: int = 0) -> None:
        query = select(audit_checkpoints).filter_by(tenant=self._tenant).where(audit_checkpoints.c.number > after)
        for row in self._database.paged(query, audit_checkpoints.c.number):
            with suppress(ValidationError):
                if self.is_checkpoint(signed := Signed.model_validate_json(row.signed)):
                    self._anchor(signed)
                    continue
            self._fault("altered", row.number, "A stored checkpoint does not match its signature.")
        for signed in outside:
            self._anchor(signed)

    def _anchor(self, signed: Signed) -> None:
        number = signed.statement["link"]
        row = self._database.row(select(audit_links.c.hash).filter_by(tenant=self._tenant, number=number))
        if number and row is None:
            self._fault("removed", number, "A checkpoint names a link that is no longer in the chain.")
        elif row and row.hash != signed.statement["hash"]:
            self._fault("altered", number, "The chain is not the one that a checkpoint signed.")
        self.result.checkpoints += 1

    def _entries(self, number: int, link: Link) -> None:
        user = self._engine.users.at_epoch(link.epoch)
        found: list[AuditEntry] = []
        for _ in range(2):  # The first reading may have caught them being archived.
            with suppress(InvalidTag):
                found = entries_between(self._engine, user, link.after_revision, link.last_revision) if user else []
            if user and digest_of(found) == link.digest:
                self.result.entries += len(found)
                self._accounted(user, found, link.after_revision, link.last_revision, number)
                return
        if self._erased(link.epoch):
            self.result.erased_entries += link.entries
            return
        kind = "removed" if len(found) < link.entries else "inserted" if len(found) > link.entries else "altered"
        where = f"revisions {link.after_revision + 1} to {link.last_revision} of the owner {link.epoch}"
        self._fault(kind, number, f"{link.entries} entries were chained for {where}; the {len(found)} there differ.")

    def _erased(self, epoch: str) -> bool:
        """The record of an erasure is sealed to its epoch, so whoever tampers with the data cannot make one up."""
        for database, table in ((self._engine.keyring.database, destroyed_keys), (self._database, erasures)):
            with suppress(InvalidTag):
                if (row := database.row(select(table).filter_by(epoch=epoch))) and opened(self._engine, row):
                    return True
        return False

    def _tail(self, user: User, row: AnyRow) -> None:
        ends = select(func.max(audit_links.c.last_revision)).filter_by(epoch=user.epoch)
        if (self._database.rows(ends)[0][0] or 0) < row.chained_revision:
            self._fault("removed", None, f"The last links of the owner {user.epoch} are gone.")
        entries = hot_entries(self._engine, user, row.chained_revision, row.revision)
        if entries and row.unchained_since is None:
            self._fault("inserted", None, f"The owner {user.epoch} has entries that no write announced.")
        self._accounted(user, entries, row.chained_revision, row.revision, None)
        latest = select(users.c.revision).filter_by(epoch=user.epoch).scalar_subquery()
        if self._database.row(
            select(audit.c.id).where(audit.c.owner == user.epoch, audit.c.revision > latest).limit(1)
        ):
            self._fault("inserted", None, f"The owner {user.epoch} has entries for revisions that have not happened.")

    def _accounted(self, user: User, entries: list[AuditEntry], after: int, last: int, number: int | None) -> None:
        logged = {(entry.record_id, entry.revision) for entry in entries}
        changed = select(records.c.id, records.c.revision).where(
            records.c.owner == user.epoch, records.c.revision.between(after + 1, last)
        )
        for record_id, revision in self._database.rows(changed):
            if (record_id, revision) not in logged and self._engine.users.at_epoch(user.epoch):
                self._fault("missing", number, f"The record {record_id} changed at revision {revision} with no entry.")

    def _fault(self, kind: str, link: int | None, detail: str) -> None:
        self.result.intact = False
        if len(self.result.faults) < MAX_FAULTS:
            self.result.faults.append(Fault.model_validate({"kind": kind, "link": link, "detail": detail}))
