"""One sender for each kind of sink. `send` returns only once the sink has accepted every event that it was given."""

import logging
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Protocol

import httpx
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from standardwebhooks.webhooks import Webhook

from mnemoray.wire.sinks import Event, KafkaTarget, RedisTarget, Target, WebhookTarget

TIMEOUT_S = 10.0
_MAX_ANSWER_BYTES = 16 * 1024


class RefusedError(Exception):
    """Its message is safe to show: it quotes neither an address nor what the sink said."""


class Sender(Protocol):
    events_per_call: int

    def send(self, events: Sequence[Event]) -> None: ...

    def close(self) -> None: ...


def sender_for(target: Target) -> Sender:
    match target:
        case WebhookTarget():
            return WebhookSender(target)
        case RedisTarget():
            return RedisSender(target)
        case KafkaTarget():
            return KafkaSender(target)


class WebhookSender:
    events_per_call = 1

    def __init__(self, target: WebhookTarget) -> None:
        logging.getLogger("httpx").setLevel(logging.WARNING)  # It would log each URL, and a URL can hold a token.
        self._url, self._signer = str(target.url), Webhook(target.secret)
        self._client = httpx.Client(timeout=TIMEOUT_S, follow_redirects=False)

    def send(self, events: Sequence[Event]) -> None:
        (event,) = events
        body, now = event.model_dump_json(), datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": event.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(event.id, now, body),
        }
        with self._client.stream("POST", self._url, content=body, headers=headers) as response:
            if not response.is_success:
                raise RefusedError(f"status {response.status_code}")
            for _ in response.iter_raw():  # A short answer is read to its end, so that the connection is used again.
                if response.num_bytes_downloaded > _MAX_ANSWER_BYTES:
                    break

    def close(self) -> None:
        self._client.close()


class RedisSender:
    events_per_call = 500

    def __init__(self, target: RedisTarget) -> None:
        self._stream = target.stream
        self._client = redis.Redis.from_url(
            target.url, socket_timeout=TIMEOUT_S, socket_connect_timeout=TIMEOUT_S, retry=Retry(NoBackoff(), 1)
        )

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

    def __init__(self, target: KafkaTarget) -> None:
        from confluent_kafka import Producer

        protocol = "SSL" if target.tls else "PLAINTEXT"
        options: dict[str, str | int | float | bool] = {
            "bootstrap.servers": target.servers,
            "security.protocol": f"SASL_{protocol}" if target.username else protocol,
            "enable.idempotence": True,
            "message.timeout.ms": int(TIMEOUT_S * 1000),
            "log_level": 0,
        }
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
            raise RefusedError(next((error.name() for error in outcomes if error), "no answer"))

    def close(self) -> None:
        self._producer.purge()
        self._producer.close()
