"""One sender for each kind of sink. `send` returns only once the sink has accepted every event that it was given."""

import logging
import ssl
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import httpx
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from standardwebhooks.webhooks import Webhook

from memory.writing.business import signed_headers
from mnemoray.wire.sinks import Event, KafkaTarget, RedisTarget, Target, WebhookTarget

TIMEOUT_S = 10.0
_MAX_ANSWER_BYTES = 16 * 1024
_DOWN = {401, 408, 429, 502, 503, 504}
"""Statuses that say nothing of the event."""


class RefusedError(Exception):
    """The sink is up, and did not take this event. The message quotes neither an address nor what the sink said."""


class DownError(Exception):
    """The sink takes nothing now. The message is as safe to show."""


class Sender(Protocol):
    events_per_call: int

    def send(self, events: Sequence[Event]) -> None: ...

    def close(self) -> None: ...


def sender_for(target: Target, ca_file: Path | None) -> Sender:
    """A sink may be inside or outside, so a private CA is trusted as well as the public ones."""
    match target:
        case WebhookTarget():
            return WebhookSender(target, ca_file)
        case RedisTarget():
            return RedisSender(target, ca_file)
        case KafkaTarget():
            return KafkaSender(target, ca_file)


def _trusting(ca_file: Path | None) -> ssl.SSLContext:
    context = httpx.create_ssl_context()
    if ca_file:
        context.load_verify_locations(ca_file)
    return context


class WebhookSender:
    events_per_call = 1

    def __init__(self, target: WebhookTarget, ca_file: Path | None) -> None:
        logging.getLogger("httpx").setLevel(logging.WARNING)  # It would log each URL, and a URL can hold a token.
        self._url, self._signer = str(target.url), Webhook(target.secret)
        self._client = httpx.Client(timeout=TIMEOUT_S, follow_redirects=False, verify=_trusting(ca_file))

    def send(self, events: Sequence[Event]) -> None:
        (event,) = events
        headers = signed_headers(event.id, body := event.model_dump_json(), self._signer)
        with self._client.stream("POST", self._url, content=body, headers=headers) as response:
            if not response.is_success:
                raise (DownError if response.status_code in _DOWN else RefusedError)(f"status {response.status_code}")
            for _ in response.iter_raw():  # A short answer is read to its end, so that the connection is used again.
                if response.num_bytes_downloaded > _MAX_ANSWER_BYTES:
                    break

    def close(self) -> None:
        self._client.close()


class RedisSender:
    events_per_call = 500

    def __init__(self, target: RedisTarget, ca_file: Path | None) -> None:
        self._stream = target.stream
        options: dict[str, Any] = {"socket_timeout": TIMEOUT_S, "socket_connect_timeout": TIMEOUT_S}
        if ca_file and target.url.startswith("rediss:"):
            options["ssl_ca_certs"] = str(ca_file)
        # Many proxies do not speak RESP3, which is the client's default.
        self._client = redis.Redis.from_url(target.url, protocol=2, retry=Retry(NoBackoff(), 1), **options)

    def send(self, events: Sequence[Event]) -> None:
        batch = self._client.pipeline(transaction=True)
        for event in events:
            batch.xadd(self._stream, {"type": event.type, "event": event.model_dump_json()})
        batch.execute()

    def close(self) -> None:
        self._client.close()


class KafkaSender:
    """The user's id is the key, so their events share a partition, and an idempotent producer keeps their order."""

    events_per_call = 500

    def __init__(self, target: KafkaTarget, ca_file: Path | None) -> None:
        from confluent_kafka import Producer

        protocol = "SSL" if target.tls else "PLAINTEXT"
        options: dict[str, str | int | float | bool] = {
            "bootstrap.servers": target.servers,
            "security.protocol": f"SASL_{protocol}" if target.username else protocol,
            "enable.idempotence": True,
            "partitioner": "murmur2_random",  # As Java's clients, so that a topic of theirs can be joined by key.
            "message.timeout.ms": int(TIMEOUT_S * 1000),
            "log_level": 0,
        }
        if target.tls and ca_file:  # This option replaces the system's CAs.
            trusted = _trusting(ca_file).get_ca_certs(binary_form=True)
            options["ssl.ca.pem"] = "".join(map(ssl.DER_cert_to_PEM_cert, trusted))
        if target.username:
            options |= {"sasl.mechanism": target.mechanism, "sasl.username": target.username}
            options["sasl.password"] = target.password or ""
        self._topic, self._producer = target.topic, Producer(options)

    def send(self, events: Sequence[Event]) -> None:
        outcomes = []
        for event in events:
            key = event.data.get("user_id", event.tenant)
            self._producer.produce(
                self._topic, event.model_dump_json(), key, on_delivery=lambda error, _: outcomes.append(error)
            )
        self._producer.flush(2 * TIMEOUT_S)
        if outcomes != [None] * len(events):
            raise DownError(next((error.name() for error in outcomes if error), "no answer"))

    def close(self) -> None:
        self._producer.purge()
        self._producer.close()
