"""What a device and an agent do with their own keys. It needs an extra: pip install './client[sharing]'."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from joserfc import jwe, jwk, jwt
from joserfc.errors import JoseError

from mnemoray.errors import InvalidError
from mnemoray.wire.grants import ANSWER_HEADER, AUDIENCE, GRANT_TYPE, EncryptedAnswer, PublicKey
from mnemoray.wire.recall import Recalled

Jwk = Mapping[str, Any]


class _Answers(jwe.JWERegistry):
    max_ciphertext_length = 1 << 27  # The library's default would refuse a few long memories.


def new_key() -> dict[str, Any]:
    """A private P-256 JWK. Make one on the device for signing, and another in each agent for its answers."""
    return dict(jwk.ECKey.generate_key("P-256").as_dict(private=True))


def public_key(key: Jwk) -> PublicKey:
    return PublicKey.model_validate({name: value for name, value in key.items() if name != "d"})


def sign_grant(
    device_key: Jwk, user_id: str, *, agent: str, agent_key: PublicKey, domains: Sequence[str], expires_at: datetime
) -> str:
    """Lets the API key with the id `agent` read these domains of this user, encrypted to `agent_key`."""
    key = jwk.import_key(dict(device_key))
    header = {"alg": "ES256" if key.key_type == "EC" else "Ed25519", "typ": GRANT_TYPE, "kid": key.thumbprint()}
    claims = {
        "jti": secrets.token_urlsafe(16),
        "aud": AUDIENCE,
        "sub": user_id,
        "azp": agent,
        "scope": [domains] if isinstance(domains, str) else list(domains),
        "cnf": {"jwk": agent_key.jwk()},
        "exp": int(expires_at.timestamp()),
    }
    return jwt.encode(header, claims, key, [header["alg"]])


def open_answer(agent_key: Jwk, answer: EncryptedAnswer) -> Recalled:
    registry = _Answers(algorithms=list(ANSWER_HEADER.values()))
    try:
        opened = jwe.decrypt_compact(answer.jwe, jwk.import_key(dict(agent_key)), registry=registry)
    except (JoseError, ValueError):
        raise InvalidError(
            "This key does not open the answer. Use the one that the grant names.", "wrong_key"
        ) from None
    return Recalled.model_validate_json(opened.plaintext or b"")
