"""Lets a model read a message of any length, a few sentences at a time."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from mnemoray.wire.inference import Kind, Utterance
from models.taggers.words import lead_in, split_windows

_PRECEDENCE: tuple[Kind, ...] = ("statement", "forget", "passing", "request", "vague")


@dataclass(frozen=True, slots=True)
class Window:
    text: str
    previous: str | None
    lead: int
    """How many of its first characters only repeat the message's opening."""
    shift: int
    """What to add to an offset in it to get the offset in the message."""


def windows_of(utterance: Utterance, words: int) -> Iterator[Window]:
    text, opening = utterance.text, lead_in(utterance.text)
    for index, (start, end) in enumerate(split_windows(text, words)):
        lead = opening if start >= len(opening) and index else ""
        yield Window(lead + text[start:end], None if index else utterance.previous, len(lead), start - len(lead))


def overall_kind(kinds: Collection[Kind]) -> Kind:
    return next((kind for kind in _PRECEDENCE if kind in kinds), "chat")
