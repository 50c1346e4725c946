"""The keys with which a person's devices sign grants."""

from memory.access.caller import Caller
from memory.engine import Engine
from memory.errors import ConflictError, InvalidError, NotFoundError
from memory.grants.records import SigningKey
from memory.grants.revoked import Revoked
from memory.grants.tokens import thumbprint
from memory.records import new_id
from mnemoray.wire.grants import AddSigner, Signer, Signers

MAX_SIGNERS = 20


def add_signer(engine: Engine, caller: Caller, request: AddSigner) -> Signer:
    """Whoever adds one can grant any domain, so they must be able to read every domain already."""
    _require_unconfined(caller)
    caller.require("write")
    fields = {"name": request.name, "jwk": request.public_key.jwk(), "thumbprint": thumbprint(request.public_key)}
    user = engine.users.ensure(caller, request.user_id)
    with engine.users.change(user, caller.cause("sharing")) as change:
        revoked, known = Revoked(change.connection.execute, user), list(change.snapshot.of(SigningKey).values())
        signer = SigningKey(id=new_id(), added_at=change.now, **fields)  # type: ignore[arg-type]
        if revoked.at(signer):
            raise ConflictError("This key was revoked. Make a new one on the device.")
        if same := next((other for other in known if other.thumbprint == signer.thumbprint), None):
            return _shown(same, revoked)
        if sum(not revoked.at(other) for other in known) >= MAX_SIGNERS:
            raise InvalidError(f"A user can have {MAX_SIGNERS} signers. Revoke one first.")
        return _shown(change.put(signer, "created"), revoked)


def list_signers(engine: Engine, caller: Caller, user_id: str) -> Signers:
    _require_unconfined(caller)
    if (user := engine.users.find(caller, user_id)) is None:
        return Signers(signers=[])
    revoked = Revoked(engine.database.rows, user)
    with engine.users.read(user) as snapshot:
        return Signers(signers=[_shown(signer, revoked) for signer in snapshot.of(SigningKey).values()])


def revoke_signer(engine: Engine, caller: Caller, signer_id: str) -> None:
    """For a lost device. Every grant that it signed ends with it."""
    _require_unconfined(caller)
    caller.require("write")
    user = engine.users.owning(caller, signer_id)
    with engine.users.change(user, caller.cause("sharing")) as change:
        if (signer := change.snapshot.of(SigningKey).get(signer_id)) is None:
            raise NotFoundError("No signer has this id.")
        Revoked(change.connection.execute, user).add(change, signer)


def _require_unconfined(caller: Caller) -> None:
    caller.require("read")
    caller.require_every_domain("A signer")


def _shown(signer: SigningKey, revoked: Revoked) -> Signer:
    fields = {name: getattr(signer, name) for name in ("id", "name", "thumbprint", "added_at")}
    return Signer(**fields, revoked_at=revoked.at(signer))
