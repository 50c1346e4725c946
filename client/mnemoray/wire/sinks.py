"""Events, and where they are sent."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, HttpUrl

from mnemoray.wire.fields import Id, Request, Response, example

SINK_NAME = r"^[a-z0-9][a-z0-9_-]{0,63}$"
TypePattern = Annotated[str, Field(pattern=r"^[a-z_.*]{1,64}$")]


class Event(Response):
    id: str
    """The same on every delivery, so that a consumer can drop repeats."""
    type: str
    timestamp: datetime
    tenant: str
    revision: int | None = None
    """The user's revision. One change can give several events."""
    data: dict[str, Any]
    """Ids and numbers, and `user_id` if it is about a user. Never a memory's words."""


class WebhookTarget(Request):
    kind: Literal["webhook"] = "webhook"
    url: HttpUrl
    secret: str = Field(pattern=r"^(whsec_)?([A-Za-z0-9+/]{4}){4,40}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$")
    """Base64. Signs each call as Standard Webhooks does."""


class RedisTarget(Request):
    kind: Literal["redis"] = "redis"
    url: str = Field(max_length=2000, pattern=r"^rediss?://([^\s/?#]*@)?[\w.\[\]:-]+(/\d*)?$")
    stream: Id = "mnemoray-events"


class KafkaTarget(Request):
    """Only these options are offered, because some of librdkafka's load code or run commands."""

    kind: Literal["kafka"] = "kafka"
    servers: str = Field(max_length=2000, pattern=r"^[\w.\[\]:-]+(,[\w.\[\]:-]+)*$")
    """host:port, separated by commas."""
    topic: str = Field("mnemoray-events", pattern=r"^[A-Za-z0-9._-]{1,249}$")
    tls: bool = True
    username: Id | None = None
    password: Id | None = None
    mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "SCRAM-SHA-512"


Target = WebhookTarget | RedisTarget | KafkaTarget


class PutSink(Request):
    model_config = example(
        target={"kind": "webhook", "url": "https://hooks.example.com/memory", "secret": "whsec_" + "A" * 32},
        types=["erasure.*"],
    )

    target: Target = Field(discriminator="kind")
    types: list[TypePattern] = Field(["*"], min_length=1, max_length=50)
    """The event types that it gets. `*` matches anything."""


class Sink(Response):
    name: str
    kind: str
    destination: str
    """Without credentials, or a URL's path and query."""
    types: list[str]
    waiting: int
    """Events that it has yet to accept."""
    failures: int
    """Failed tries in a row."""
    last_error: str | None = None


class Sinks(Response):
    sinks: list[Sink]
