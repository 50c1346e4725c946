"""Lodging, listing and revoking grants. A key that is confined to domains sees only those made out to it."""

from datetime import UTC, datetime, timedelta
from typing import Literal

from memory.access.caller import Caller
from memory.audit.entries import entries_about
from memory.change import Cause
from memory.engine import Engine
from memory.errors import ConflictError, InvalidError, NotFoundError
from memory.grants.records import SignedGrant, SigningKey
from memory.grants.revoked import Revoked
from memory.grants.tokens import BadGrantError, encrypt, verify
from memory.records import UNSORTED, new_id
from memory.snapshot import Snapshot
from memory.stores.users import Transaction
from mnemoray.wire.grants import MAX_GRANT_DAYS, AddGrant, Grant, GrantClaims, Grants, GrantUse, GrantUses

MAX_GRANTS = 1000


def add_grant(engine: Engine, caller: Caller, request: AddGrant) -> Grant:
    """The signature is the authority, so the agent may lodge its own grant. Lodging it again changes nothing."""
    caller.require("read")
    if (user := engine.users.find(caller, request.user_id)) is None:
        raise BadGrantError("This user has no signer. Add the device's public key with POST /v1/signers.")
    with engine.users.change(user, caller.cause("sharing")) as change:
        snapshot, revoked = change.snapshot, Revoked(change.connection.execute, user)
        signer, claims = verify(request.token, snapshot.of(SigningKey).values())
        grant = _checked(request, claims, signer, change.now)
        if not _visible(caller, grant):
            raise BadGrantError("This grant is made out to another agent.")
        if (status := status_of(snapshot, revoked, grant, change.now)) != "active":
            raise BadGrantError(f"This grant is {status}. Ask the person for a new one.")
        same = next((other for other in snapshot.of(SignedGrant).values() if other.jti == grant.jti), None)
        if same and same.token.rpartition(".")[0] != grant.token.rpartition(".")[0]:
            raise ConflictError("Another grant has this `jti`. Sign each with a new one.")
        if same is None:
            _make_room(change, revoked)
        return _shown(snapshot, revoked, same or change.put(grant, "granted"), change.now)


def list_grants(engine: Engine, caller: Caller, user_id: str) -> Grants:
    """Oldest first."""
    caller.require("read")
    if (user := engine.users.find(caller, user_id)) is None:
        return Grants(grants=[])
    revoked, now = Revoked(engine.database.rows, user), engine.clock()
    with engine.users.read(user) as snapshot:
        grants = [grant for grant in snapshot.of(SignedGrant).values() if _visible(caller, grant)]
        return Grants(grants=[_shown(snapshot, revoked, grant, now) for grant in grants])


def revoke_grant(engine: Engine, caller: Caller, grant_id: str) -> None:
    caller.require("write")
    user = engine.users.owning(caller, grant_id)
    with engine.users.change(user, caller.cause("sharing")) as change:
        Revoked(change.connection.execute, user).add(change, find_grant(change.snapshot, caller, grant_id))


def grant_uses(engine: Engine, caller: Caller, grant_id: str) -> GrantUses:
    """Its audit entries, oldest first."""
    caller.require("read")
    user = engine.users.owning(caller, grant_id)
    with engine.users.read(user) as snapshot:
        find_grant(snapshot, caller, grant_id)
    entries = ((entry, user.open(entry.sealed, "audit", Cause)) for entry in entries_about(engine, user, grant_id))
    return GrantUses(uses=[GrantUse(action=e.action, at=e.at, key_id=cause.key_id) for e, cause in entries])


def find_grant(snapshot: Snapshot, caller: Caller, grant_id: str) -> SignedGrant:
    grant = snapshot.of(SignedGrant).get(grant_id)
    if grant is None or not _visible(caller, grant):
        raise NotFoundError("No grant has this id.")
    return grant


def status_of(
    snapshot: Snapshot, revoked: Revoked, grant: SignedGrant, now: datetime
) -> Literal["active", "expired", "revoked"]:
    signer = snapshot.of(SigningKey).get(grant.signer_id)
    if signer is None or revoked.at(signer) or revoked.at(grant):
        return "revoked"
    return "active" if now < grant.expires_at else "expired"


def _visible(caller: Caller, grant: SignedGrant) -> bool:
    return caller.domains is None or caller.key_id == grant.agent


def _checked(request: AddGrant, claims: GrantClaims, signer: SigningKey, now: datetime) -> SignedGrant:
    expires_at = datetime.fromtimestamp(claims.exp, UTC)
    if claims.sub != request.user_id:
        raise BadGrantError("This grant is about another user.")
    if expires_at > now + timedelta(days=MAX_GRANT_DAYS):
        raise InvalidError(f"token: exp: a grant lasts at most {MAX_GRANT_DAYS} days.")
    if UNSORTED in claims.scope:
        raise InvalidError(f"token: scope: `{UNSORTED}` may hold anything, and cannot be granted.")
    encrypt(b"", claims.cnf.jwk)  # Refuses now a key that would fail at each use.
    return SignedGrant(
        id=new_id(),
        token=request.token,
        jti=claims.jti,
        signer_id=signer.id,
        agent=claims.azp,
        domains=tuple(claims.scope),
        expires_at=expires_at,
        added_at=now,
    )


def _make_room(change: Transaction, revoked: Revoked) -> None:
    """The oldest grant that has ended leaves the list. Its audit entries stay."""
    grants = list(change.snapshot.of(SignedGrant).values())
    if len(grants) >= MAX_GRANTS:
        ended = next((g for g in grants if status_of(change.snapshot, revoked, g, change.now) != "active"), None)
        if ended is None:
            raise InvalidError(f"A user can have {MAX_GRANTS} active grants. Revoke one first.")
        change.remove(ended)


def _shown(snapshot: Snapshot, revoked: Revoked, grant: SignedGrant, now: datetime) -> Grant:
    fields = {name: getattr(grant, name) for name in ("id", "agent", "domains", "signer_id", "expires_at", "added_at")}
    return Grant(**fields, status=status_of(snapshot, revoked, grant, now))
