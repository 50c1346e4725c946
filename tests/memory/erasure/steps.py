"""Steps that the tests of erasure, events, audit and backup share."""

from base64 import b64decode

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from sqlalchemy import func, select

from memory.erasure.coverage import owned_tables
from memory.stores.schema import users
from mnemoray.wire.evidence import canonical


def erase(app, user="ana", **fields):
    begun = app.admin.call("POST", "/v1/erasures", {"user_id": user, **fields})
    app.run_job("erasure")
    return app.admin.call("GET", f"/v1/erasures/{begun['id']}")


def epoch_of(app, user="ana"):
    return app.engine.database.row(select(users).filter_by(ref=app.engine.users.ref("default", user))).epoch


def count(app, table, **where):
    return app.engine.database.row(select(func.count()).select_from(table).filter_by(**where))[0]


def rows_of(app, epoch):
    return {table.name: rows for table in owned_tables() if (rows := count(app, table, owner=epoch))}


def execute(app, statement):
    with app.engine.database.transaction() as connection:
        connection.execute(statement)


def texts(web, user="ana"):
    return [memory["text"] for memory in web.memories(user)]


def verify(web, *checkpoints):
    return web.call("POST", "/v1/audit/verify", {"checkpoints": checkpoints})


def check_signature(web, signed):
    key = Ed25519PublicKey.from_public_bytes(b64decode(web.call("GET", "/v1/signing-key")["public_key"]))
    key.verify(b64decode(signed["signature"]), canonical(signed["statement"]))
