"""Sharing between one person's agents."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from mnemoray.wire.fields import Id, Question, Request, Response, Time, Zone, example
from mnemoray.wire.recall import Filters

GRANT_TYPE = "mnemoray-grant+jwt"
AUDIENCE = "mnemoray"
SIGNING_ALGORITHMS = ["ES256", "Ed25519", "EdDSA"]
ANSWER_HEADER = {"alg": "ECDH-ES", "enc": "A256GCM"}
MAX_GRANT_DAYS = 366

_Coordinate = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{43}$")]


class PublicKey(BaseModel):
    """A JWK. Members that only describe it, such as `use`, are dropped."""

    kty: Literal["EC", "OKP"]
    crv: Literal["P-256", "Ed25519", "X25519"]
    x: _Coordinate
    y: _Coordinate | None = None
    d: None = Field(None, exclude=True)
    """A private key must stay where it was made."""

    def jwk(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class AddSigner(Request):
    model_config = example(
        user_id="ana", public_key={"kty": "OKP", "crv": "Ed25519", "x": "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"}
    )

    user_id: Id
    public_key: PublicKey
    name: Id = "unnamed"
    """Which device it is."""


class Signer(Response):
    id: str
    name: str
    thumbprint: str
    """RFC 7638. A grant gives it as its `kid`."""
    added_at: datetime
    revoked_at: datetime | None = None


class Signers(Response):
    signers: list[Signer]


def _distinct(domains: list[str]) -> list[str]:
    return sorted(set(domains))


class Confirmation(BaseModel):
    jwk: PublicKey


class GrantClaims(BaseModel):
    """What the person signs. An unknown claim is refused, since it may have been meant as a limit."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    jti: Id
    aud: Literal["mnemoray"]
    sub: Id
    """The user's id."""
    azp: Id
    """The id of the agent's API key."""
    scope: Annotated[list[Id], Field(min_length=1, max_length=20), AfterValidator(_distinct)]
    """The domains that it may read."""
    cnf: Confirmation
    """The agent's public key, to which answers are encrypted."""
    exp: int = Field(ge=0, lt=1 << 33)
    iat: int | None = None
    iss: Id | None = None


class GrantOwner(Request):
    user_id: Id


class AddGrant(GrantOwner):
    model_config = example(user_id="ana", token="eyJhbGciOi.eyJqdGkiOi.c2lnbmF0dXJl")

    token: str = Field(max_length=20_000, pattern=r"^[\w-]+\.[\w-]+\.[\w-]+$")


class Grant(Response):
    id: str
    agent: str
    """The id of its API key."""
    domains: list[str]
    signer_id: str
    status: Literal["active", "expired", "revoked"]
    expires_at: datetime
    added_at: datetime


class Grants(Response):
    grants: list[Grant]


class GrantedRecall(Request):
    model_config = example(query="What am I allergic to?")

    query: Question
    limit: int = Field(10, ge=1, le=100)
    as_of: Time | None = None
    timezone: Zone | None = None
    filters: Filters = Field(default_factory=Filters)
    rerank: bool = False


class EncryptedAnswer(Response):
    jwe: str
    """What /v1/recall would answer, as a compact JWE."""


class GrantUse(Response):
    action: str
    """granted, used, refused or revoked."""
    at: datetime
    key_id: str | None = None


class GrantUses(Response):
    uses: list[GrantUse]
