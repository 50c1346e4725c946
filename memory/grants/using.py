"""Reading another agent's domain under a grant."""

from dataclasses import replace

from memory.access.caller import Caller
from memory.engine import Engine
from memory.grants.granting import find_grant, status_of
from memory.grants.records import SigningKey
from memory.grants.revoked import Revoked
from memory.grants.tokens import BadGrantError, encrypt, verify
from memory.recall.recall import recall
from memory.records import UNSORTED
from mnemoray.wire.grants import EncryptedAnswer, GrantedRecall
from mnemoray.wire.recall import Recall


def recall_under_grant(engine: Engine, caller: Caller, grant_id: str, request: GrantedRecall) -> EncryptedAnswer:
    """Nothing is answered until its audit entry is committed, under the same lock that a revocation takes."""
    caller.require("read")
    user = engine.users.owning(caller, grant_id)
    with engine.users.read(user) as snapshot:
        grant, user_id = find_grant(snapshot, caller, grant_id), snapshot.profile.user_id
        _, claims = verify(grant.token, snapshot.of(SigningKey).values())
        revoked = Revoked(engine.database.rows, user)
        status = status_of(snapshot, revoked, grant, engine.clock())
    found = None
    if status == "active" and (claims.azp, claims.sub) == (caller.key_id, user_id):
        granted = replace(caller, scopes=frozenset({"read"}), domains=frozenset(claims.scope) - {UNSORTED})
        found = recall(engine, granted, Recall(user_id=user_id, **dict(request)))
    with engine.users.change(user, caller.cause(f"grant {grant_id}")) as change:
        status = status_of(change.snapshot, Revoked(change.connection.execute, user), grant, change.now)
        if found and status == "active":
            change.log(grant_id, "used")
            for memory in found.memories:
                change.log(memory.id, "shared")
        else:
            change.log(grant_id, "refused")
    if status != "active":
        raise BadGrantError(f"This grant is {status}. Ask the person for a new one.")
    if found is None:
        raise BadGrantError("This grant is made out to another agent.")
    return EncryptedAnswer(jwe=encrypt(found.model_dump_json().encode(), claims.cnf.jwk))
