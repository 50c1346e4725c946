"""A tenant's rules, slots and business endpoint."""

from typing import Annotated

from pydantic import AfterValidator, Field, HttpUrl

from mnemoray.wire.fields import Request, Response, example, plain


class PutPolicy(Request):
    model_config = example(document="shoe_size: {description: a shoe size}")

    document: Annotated[str, Field(max_length=1_000_000), AfterValidator(plain)]
    """YAML."""


class PolicyDocument(Response):
    version: int
    """0 until the tenant uploads its own."""
    document: str


class PutBusinessEndpoint(Request):
    model_config = example(url="https://orders.example.com/memory-check")

    url: HttpUrl | None
    """Null removes the endpoint."""
    secret: str | None = Field(
        None, pattern=r"^(whsec_)?([A-Za-z0-9+/]{4}){4,40}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"
    )
    """Base64. Signs each call as Standard Webhooks does."""


class BusinessEndpoint(Response):
    url: str | None
    signed: bool
