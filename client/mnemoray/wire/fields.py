"""Field types and limits that every request shares."""

from datetime import datetime
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

MAX_ITEMS = 1000
MAX_TEXT_CHARS = 100_000
MAX_QUERY_CHARS = 20_000


def plain(text: str) -> str:
    if "\0" in text:
        raise ValueError("contains a NUL character; remove it")
    return text


def sendable(text: str) -> str:
    """Without the NULs and lone surrogates for which a whole request would be refused."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("is blank; give it a value")
    return text


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("is not an IANA time zone, such as Europe/Lisbon") from None
    return name


def _iso(value: Any) -> datetime:
    """Pydantic alone would read a number, or a string of digits, as a Unix time in a guessed unit."""
    try:
        time = value if isinstance(value, datetime) else datetime.fromisoformat(value)
    except (TypeError, ValueError):
        raise ValueError("is not an ISO 8601 time, such as 2026-03-02T09:00:00Z") from None
    if not 1900 <= time.year <= 2200:
        raise ValueError("is outside the years 1900 to 2200")
    return time


# A length constraint also makes pydantic refuse lone surrogates.
Text = Annotated[str, Field(max_length=MAX_TEXT_CHARS), AfterValidator(plain)]
Words = Annotated[Text, AfterValidator(_filled)]
Query = Annotated[str, Field(max_length=MAX_QUERY_CHARS), AfterValidator(plain)]
Question = Annotated[Query, AfterValidator(_filled), Field(json_schema_extra={"pattern": r"\S"})]
Value = Annotated[str, Field(max_length=2000), AfterValidator(plain), AfterValidator(_filled)]
Id = Annotated[str, Field(min_length=1, max_length=512), AfterValidator(plain), AfterValidator(_filled)]
Ids = Annotated[list[Id], Field(max_length=100)]
Zone = Annotated[str, Field(max_length=64), AfterValidator(_zone)]
Time = Annotated[datetime, BeforeValidator(_iso)]


class Request(BaseModel):
    """An unknown field is refused, so that a misspelt filter is never ignored."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Response(BaseModel):
    """An unknown field is kept, so that an older client can read a newer server."""

    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True)


class Problem(Response):
    """RFC 9457 problem details."""

    type: str = "about:blank"
    title: str
    status: int
    code: str
    detail: str


def example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})
