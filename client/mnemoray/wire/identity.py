"""Visitors, signing in, and the devices that belong together."""

from typing import Annotated

from pydantic import Field

from mnemoray.wire.fields import Id, Request, Response, example
from mnemoray.wire.memories import Memory

Header = Annotated[str, Field(max_length=1000)]


class Fingerprint(Request):
    """It only chooses a cluster. Many people have the same one, so it never identifies anybody."""

    user_agent: Header = ""
    language: Header = ""
    """As in Accept-Language."""
    client_hints: dict[Header, Header] = Field(default_factory=dict, max_length=30)
    """The Sec-CH-UA headers, by name."""
    screen: str | None = Field(None, pattern=r"^[0-9]{1,5}x[0-9]{1,5}$")


class Visit(Request):
    model_config = example(fingerprint={"user_agent": "Mozilla/5.0 (iPhone)", "language": "pt-PT", "screen": "390x844"})

    visitor_token: Id | None = None
    """From an earlier visit. One that is unknown, or has signed in, starts a new visitor."""
    fingerprint: Fingerprint = Field(default_factory=Fingerprint)


class CommonPreference(Response):
    slot: str
    value: str
    share: float
    """Of the cluster's people who have any preference."""


class Visitor(Response):
    visitor_token: str
    """A secret: keep it in a cookie."""
    user_id: str
    new: bool
    starting_profile: list[CommonPreference]
    """A guess from similar people. It is not stored as this visitor's memory."""
    shared_user_id: str | None = None
    """The memory that this device shares with others, if any."""


class SignIn(Request):
    model_config = example(visitor_token="the token of the visit", user_id="ana")

    visitor_token: Id
    user_id: Id


class Merged(Response):
    memories: list[Memory]
    """All that the merge added or changed."""
    events: int
    visitor_token: str | None = None
    """For a device that shares a memory: its next token, with the link and none of the history."""


class Device(Request):
    visitor_token: Id


class VerifyDevice(Device):
    model_config = example(visitor_token="the token of the visit", identifier="ana@example.com")

    identifier: Id
    """An address or number that you have verified on this device. It is compared exactly, and kept as a keyed hash."""


class CompareDevices(Device):
    other_token: Id


class Affinity(Response):
    score: float
    pages: float
    hours: float
    verified: bool
    """Whether one identifier was verified on both."""


class Linked(Response):
    shared_user_id: str | None


class ClustersBuilt(Response):
    clusters: int
    """Those with enough people and a common preference."""
