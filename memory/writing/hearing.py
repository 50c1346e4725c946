"""Masks a request's new messages, and has the models read them. Nothing is stored yet."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from memory.engine import Engine
from memory.errors import UnavailableError
from memory.learning.registry import serving
from memory.learning.serving import tagger_of
from memory.policy.tenants import Policy
from memory.privacy.masking import Masked, mask
from memory.session.session import Session
from memory.writing.admission import refuse_unread, without_echo
from memory.writing.resends import Sent
from mnemoray.wire.inference import Encoding, Reading, Turn, Utterance

_PREVIOUS_CHARS = 500


@dataclass
class Heard:
    sent: Sent
    masked: Masked
    previous: str | None
    refused: str | None
    is_turn: bool
    """Whether it belongs in the session's transcript."""
    kept_previous: str | None = None
    """`previous`, if it may be stored. A resent turn that the session no longer has may hold deleted words."""
    encoding: Encoding | None = None
    reading: Reading | None = None
    starts: list[int] = field(default_factory=list)


def mask_all(engine: Engine, sent: Sequence[Sent], fresh: Sequence[int], session: Session) -> list[Heard]:
    """The turn before a message comes from the request if it is there, else from the session."""
    last_in_session = session.turns[-1].text if session.turns else None
    heard, wanted, before, before_that, is_resent = [], set(fresh), last_in_session, None, False
    for index, one in enumerate(sent):
        role, content = one.message.role, one.message.content or ""
        is_turn = role in ("user", "assistant") and bool(content.strip())
        if index in wanted:
            if before and is_resent:
                before = mask(without_echo(before), before_that and before_that[-_PREVIOUS_CHARS:]).text
            previous = before[-_PREVIOUS_CHARS:] if before else None
            masked = mask(without_echo(content), previous) if is_turn else mask("")
            refused = refuse_unread(role, content, masked.text, engine.settings.keep_assistant)
            kept = previous if not is_resent or before == last_in_session else None
            heard.append(Heard(one, masked, previous, refused, bool(masked.text), kept))
            if masked.text:
                before, is_resent = masked.text, False
        elif is_turn:
            before_that, before, is_resent = before, content, True
    return heard


def read_all(engine: Engine, tenant: str, policy: Policy, heard: Sequence[Heard], session: Session) -> list[str]:
    """Fills in what the two models, side by side, make of each. Returns what was down."""
    turns, admitted = [one for one in heard if one.is_turn], [one for one in heard if not one.refused]
    spoken = [Turn(one.sent.message.role, one.masked.text) for one in turns]
    segmenter = serving(engine, tenant, "segmenter")
    segmenting = engine.pool.submit(engine.encoder.segment, spoken, session.state, segmenter) if turns else None
    degraded = []
    try:
        utterances = [Utterance(one.masked.text, one.previous) for one in admitted]
        readings = tagger_of(engine, tenant).tag(utterances, tenant, policy.descriptions) if admitted else []
        for one, reading in zip(admitted, readings, strict=True):
            one.reading = reading
    except UnavailableError:
        degraded.append("tagger")
    try:
        if segmenting:
            segmented = segmenting.result()
            session.state = segmented.state
            for one, encoding, starts in zip(turns, segmented.encodings, segmented.starts, strict=True):
                one.encoding, one.starts = encoding, starts
    except UnavailableError:
        degraded.append("encoder")
    return degraded
