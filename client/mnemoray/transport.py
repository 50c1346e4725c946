"""Sends calls and retries them. Only the waiting differs between the blocking and the async client."""

import json
import os
import random
import ssl
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar
from uuid import uuid4

import httpx
from pydantic_core import to_jsonable_python

from mnemoray.effects import acts_each_time, writes
from mnemoray.errors import MnemorayError, UnauthenticatedError, UnavailableError, error_from
from mnemoray.links import allows_plaintext, plaintext_refusal, trusting

Result = TypeVar("Result")
Item = TypeVar("Item")

DEFAULT_URL = "http://127.0.0.1:8420"
FIRST_DELAY_S = 0.25
MAX_DELAY_S = 4.0
MAX_RETRY_AFTER_S = 30
RETRIES = 3
WRITE_PATIENCE_S = 60.0
"""Long enough for a replica, a node or a database to come back. An agent cannot wait so long for a read."""
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
NULL = object()
"""Sent as JSON's null, where None would leave the field out."""


@dataclass(frozen=True)
class Call(Generic[Result]):
    """One logical request. Fields of `body` and `params` that are None are left to the server's defaults."""

    method: str
    path: str
    read: Callable[[bytes], Result]
    body: Mapping[str, Any] | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    idempotency_key: str | None = None


@dataclass(frozen=True)
class Pages(Generic[Item]):
    """A listing whose pages carry a `next_cursor`."""

    first: Call[Any]
    items: Callable[[Any], list[Item]]

    def after(self, page: Any) -> Call[Any] | None:
        cursor = page.next_cursor
        return None if cursor is None else replace(self.first, params={**self.first.params, "cursor": cursor})


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: None if value is NULL else value for name, value in fields.items() if value is not None}


def _link_options(url: httpx.URL, tls_ca: str | os.PathLike[str] | None, plaintext_hosts: str | None) -> dict[str, Any]:
    if url.scheme == "http":
        if not allows_plaintext(url.host, plaintext_hosts or os.environ.get("MNEMORAY_PLAINTEXT_HOSTS", "")):
            raise MnemorayError(plaintext_refusal("The API key", url.host, "Use https://"), "plaintext_refused")
        return {"verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}  # trusts nobody, and spares loading every CA
    tls_ca = tls_ca or os.environ.get("MNEMORAY_TLS_CA")
    try:
        return {"verify": trusting(tls_ca)} if tls_ca else {}
    except OSError:
        raise MnemorayError(f"{tls_ca} is not a readable file of PEM certificates.") from None


def _is_serves_outage(response: httpx.Response) -> bool:
    """Serve's proxies answer 500 for a replica that died, and 404 while they start and know no route yet."""
    return response.status_code == 500 or (response.status_code == 404 and "/-/routes" in response.text)


class Transport:
    _http: httpx.Client | httpx.AsyncClient
    _http_class: type[httpx.Client] | type[httpx.AsyncClient]

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout_s: float = 120,
        retries: int | None = None,
        tls_ca: str | os.PathLike[str] | None = None,
        plaintext_hosts: str | None = None,
        **httpx_options: Any,
    ) -> None:
        """`url`, `api_key`, `tls_ca` and `plaintext_hosts` default to MNEMORAY_<NAME>. Other options go to httpx."""
        self.url = url or os.environ.get("MNEMORAY_URL") or DEFAULT_URL
        api_key = (api_key or os.environ.get("MNEMORAY_API_KEY", "")).strip()
        if not (api_key and api_key.isascii() and api_key.isprintable()):
            raise UnauthenticatedError("No usable API key: pass api_key, or set MNEMORAY_API_KEY.", "unauthenticated")
        if not self.url.startswith(("http://", "https://")):
            raise MnemorayError(f"The server's URL must start with http:// or https://, as in {DEFAULT_URL}.")
        self._retries = retries
        self._has_answered = False
        is_local = httpx.URL(self.url).host in ("127.0.0.1", "localhost", "::1")
        options = {"timeout": timeout_s, "trust_env": not is_local, **httpx_options}  # a proxy cannot reach loopback
        if "transport" not in options:  # which would decide for itself where requests go
            options = _link_options(httpx.URL(self.url), tls_ca, plaintext_hosts) | options
        self._http = self._http_class(base_url=self.url, **options)
        self._http.headers["Authorization"] = f"Bearer {api_key}"

    def _request(self, call: Call[Any]) -> httpx.Request:
        """Built once and sent as often as needed, so that every try carries the same Idempotency-Key."""
        headers, content = {}, None
        if call.method != "GET":
            headers["Idempotency-Key"] = call.idempotency_key or uuid4().hex
        if call.body is not None:
            headers["Content-Type"] = "application/json"
            text = json.dumps(_given(call.body), default=to_jsonable_python, ensure_ascii=False)
            content = text.encode(errors="backslashreplace")  # the server names a field with a lone surrogate
        params = to_jsonable_python(_given(call.params))
        return self._http.build_request(call.method, call.path, params=params, content=content, headers=headers)

    def _delay_s(
        self, failure: httpx.Response | httpx.TransportError, call: Call[Any], tries: int, started: float
    ) -> float:
        """How long to wait before the next try. Raises if there is to be none."""
        if isinstance(failure, httpx.Response):
            error, asked = error_from(failure), failure.headers.get("Retry-After", "")
            if error.code == "http_error" and _is_serves_outage(failure):
                error = UnavailableError(error.detail, error.code, error.status)
        elif "CERTIFICATE_VERIFY_FAILED" in str(failure):
            fix = "Use a host name that it lists, and give its CA as tls_ca or MNEMORAY_TLS_CA."
            raise MnemorayError(f"The server's certificate is not trusted. {fix}", "untrusted_certificate")
        else:
            detail = f"No answer from {self._http.base_url.netloc.decode()} ({type(failure).__name__}); is it running?"
            error, asked = UnavailableError(detail, "unreachable"), ""
        asked_s = int(asked) if asked.isdecimal() else 0
        if not isinstance(error, UnavailableError) or asked_s > MAX_RETRY_AFTER_S:
            raise error
        was_unread = isinstance(failure, _NOT_SENT) or error.status == 429 or error.code == "overloaded"
        if acts_each_time(call.method, call.path) and not was_unread:
            detail = f"{error.detail} The call may have taken effect: check before you repeat it."
            raise UnavailableError(detail, error.code, error.status)
        # An address that has never answered is more likely wrong than down.
        is_patient = self._retries is None and self._has_answered and writes(call.method, call.path, call.body or {})
        is_within_time = is_patient and time.monotonic() < started + WRITE_PATIENCE_S
        if tries > (RETRIES if self._retries is None else self._retries) and not is_within_time:
            raise error
        return asked_s + min(FIRST_DELAY_S * 2 ** min(tries - 1, 10), MAX_DELAY_S) * random.uniform(0.5, 1)


class SyncTransport(Transport):
    _http: httpx.Client
    _http_class = httpx.Client

    def send(self, call: Call[Result]) -> Result:
        request, tries, started = self._request(call), 0, time.monotonic()
        while True:
            tries += 1
            try:
                response = self._http.send(request)
            except httpx.TransportError as error:
                time.sleep(self._delay_s(error, call, tries, started))
            else:
                self._has_answered = True
                if response.is_success:
                    return call.read(response.content)
                time.sleep(self._delay_s(response, call, tries, started))

    def walk(self, pages: Pages[Item]) -> Iterator[Item]:
        call: Call[Any] | None = pages.first
        while call:
            page = self.send(call)
            yield from pages.items(page)
            call = pages.after(page)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncTransport(Transport):
    _http: httpx.AsyncClient
    _http_class = httpx.AsyncClient

    async def send(self, call: Call[Result]) -> Result:
        from asyncio import sleep  # the blocking client starts sooner without it

        request, tries, started = self._request(call), 0, time.monotonic()
        while True:
            tries += 1
            try:
                response = await self._http.send(request)
            except httpx.TransportError as error:
                await sleep(self._delay_s(error, call, tries, started))
            else:
                self._has_answered = True
                if response.is_success:
                    return call.read(response.content)
                await sleep(self._delay_s(response, call, tries, started))

    async def walk(self, pages: Pages[Item]) -> AsyncIterator[Item]:
        call: Call[Any] | None = pages.first
        while call:
            page = await self.send(call)
            for item in pages.items(page):
                yield item
            call = pages.after(page)

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
