"""Asks the tenant's own system whether an operation on business state is allowed."""

import json
import logging
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import httpx
from pydantic import BaseModel, ConfigDict, Field
from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook

from memory.stores.breaker import Breaker

MAX_TRIES = 5
MAX_ANSWER_BYTES = 16 * 1024
MAX_REASON_LENGTH = 500
MAX_ENDPOINTS = 1024

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Verdict:
    allowed: bool
    reason: str = ""
    confidence: float = 1.0


class _Answer(BaseModel):
    # Strict, so that "false" or 1 is no answer at all.
    model_config = ConfigDict(strict=True)

    allowed: bool
    reason: str | None = None
    confidence: float | None = Field(None, ge=0, le=1)


class _PassingError(Exception):
    """Another try may get an answer."""


class BusinessCheck:
    """Keep one for the process: it holds the connections and each endpoint's breaker. `ask` blocks."""

    def __init__(
        self, deadline_s: float = 3.0, first_pause_s: float = 0.05, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._deadline_s = deadline_s
        self._first_pause_s = first_pause_s
        self._client = httpx.Client(follow_redirects=False)
        self._breaker = lru_cache(MAX_ENDPOINTS)(lambda url: Breaker(0.5, min_calls=2 * MAX_TRIES, clock=clock))

    def ask(self, url: str, secret: str | None, payload: dict[str, Any]) -> Verdict | None:
        """None when there is no usable answer in time. `secret` is base64, with or without `whsec_`."""
        try:
            signer = Webhook(secret) if secret else None
        except (ValueError, EmptyWebhookSecretError):
            _log.warning("The business check was not sent: its secret is not base64.")
            return None
        body = json.dumps(payload, separators=(",", ":"), default=str)
        breaker = self._breaker(url)
        deadline = time.monotonic() + self._deadline_s
        for attempt in range(MAX_TRIES):
            if not breaker.allows():
                break
            outcome = self._try(url, signed_headers(str(payload["id"]), body, signer), body, deadline)
            breaker.record(isinstance(outcome, Verdict))
            if isinstance(outcome, Verdict):
                return outcome
            pause_s = self._first_pause_s * 2**attempt
            if (
                not isinstance(outcome, _PassingError)
                or attempt == MAX_TRIES - 1
                or time.monotonic() + pause_s >= deadline
            ):
                _log.warning("The business check got no usable answer: %s.", outcome)
                break
            time.sleep(pause_s)
        return None

    def close(self) -> None:
        self._client.close()

    def _try(self, url: str, headers: dict[str, str], body: str, deadline: float) -> Verdict | Exception:
        """In a thread, because httpx limits each read but not a name look-up or an answer that trickles in."""
        outcomes: queue.SimpleQueue[Verdict | Exception] = queue.SimpleQueue()

        def run() -> None:
            try:
                outcomes.put(self._post(url, headers, body, deadline))
            except httpx.TransportError as error:
                outcomes.put(_PassingError(type(error).__name__))
            except _PassingError as error:
                outcomes.put(error)
            except (ValueError, httpx.HTTPError, httpx.InvalidURL):
                outcomes.put(ValueError("it must be a 2xx with a small JSON object that holds `allowed`"))

        threading.Thread(target=run, name="business-check", daemon=True).start()
        try:
            return outcomes.get(timeout=max(0, deadline - time.monotonic()))
        except queue.Empty:
            return _PassingError("out of time")

    def _post(self, url: str, headers: dict[str, str], body: str, deadline: float) -> Verdict:
        timeout_s = max(0.001, deadline - time.monotonic())
        with self._client.stream("POST", url, content=body, headers=headers, timeout=timeout_s) as response:
            if response.is_server_error or response.status_code in (408, 425, 429):
                raise _PassingError(f"status {response.status_code}")
            response.raise_for_status()
            content = b""
            # Raw, so that a compressed answer cannot grow past the limit.
            for chunk in response.iter_raw():
                content += chunk
                if len(content) > MAX_ANSWER_BYTES or time.monotonic() > deadline:
                    raise ValueError
        answer = _Answer.model_validate_json(content)
        confidence = 1.0 if answer.confidence is None else answer.confidence
        return Verdict(answer.allowed, (answer.reason or "")[:MAX_REASON_LENGTH], confidence)


def signed_headers(message_id: str, body: str, signer: Webhook | None) -> dict[str, str]:
    now = datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "accept-encoding": "identity",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
    }
    return headers | {"webhook-signature": signer.sign(message_id, now, body)} if signer else headers
