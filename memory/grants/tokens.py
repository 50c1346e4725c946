"""Checks a grant's JWT, and encrypts an answer."""

from collections.abc import Iterable
from contextlib import suppress

from joserfc import jwe, jwk, jws
from joserfc.errors import JoseError
from pydantic import ValidationError

from memory.errors import ForbiddenError, InvalidError
from memory.grants.records import SigningKey
from mnemoray.wire.grants import ANSWER_HEADER, GRANT_TYPE, SIGNING_ALGORITHMS, GrantClaims, PublicKey

_MALFORMED = (JoseError, ValueError, TypeError, KeyError, AttributeError)


class BadGrantError(ForbiddenError):
    code = "grant_refused"


def thumbprint(key: PublicKey) -> str:
    """Refuses a key that cannot sign."""
    if key.crv != "X25519":
        with suppress(*_MALFORMED):
            return jwk.import_key(key.jwk()).thumbprint()
    raise InvalidError("public_key: is not a valid P-256 or Ed25519 key.")


def verify(token: str, signers: Iterable[SigningKey]) -> tuple[SigningKey, GrantClaims]:
    """Only a key that the person registered counts, never one that the token brings along."""
    try:
        signed = jws.extract_compact(token.encode())
        signer = {signer.thumbprint: signer for signer in signers}[signed.protected["kid"]]
        key = jwk.import_key(dict(signer.jwk))
        genuine = signed.protected["typ"] == GRANT_TYPE and jws.validate_compact(signed, key, SIGNING_ALGORITHMS)
    except _MALFORMED:
        genuine = False
    if not genuine:
        raise BadGrantError(f"A grant is a JWT with `typ` {GRANT_TYPE}, signed by the user's signer that `kid` names.")
    try:
        return signer, GrantClaims.model_validate_json(signed.payload)
    except ValidationError as error:
        fault = error.errors()[0]
        claim = next((name for name in fault["loc"][:1] if name in GrantClaims.model_fields), "claims")
        raise InvalidError(f"token: {claim}: {fault['msg']}.") from None


def encrypt(answer: bytes, key: PublicKey) -> str:
    try:
        return jwe.encrypt_compact(dict(ANSWER_HEADER), answer, jwk.import_key(key.jwk()), list(ANSWER_HEADER.values()))
    except _MALFORMED:
        raise InvalidError("token: cnf: is not a valid P-256 or X25519 key.") from None
