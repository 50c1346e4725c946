"""What is worth keeping. Each refusal has a reason, which the caller is told."""

import re
from datetime import timedelta

from memory.language.terms import terms
from mnemoray.wire.inference import Reading

PASSING_LIFE = timedelta(hours=24)
SECRET = "‹secret›"
_TERMS_AROUND_A_SECRET = 4
_REFUSED = {"chat": "small_talk", "request": "question", "vague": "unresolved_reference"}
# The block that /v1/context hands out, or lines of it. Memories are quoted there with their "<" escaped.
_ECHO = re.compile(r'<memory>[^<]*</memory>|^- \[\d{4}-\d\d-\d\d\] [^"\n]*".*$', re.MULTILINE)


def without_echo(text: str) -> str:
    return _ECHO.sub("", text).strip()


def refuse_unread(role: str, content: str, text: str, keep_assistant: bool) -> str | None:
    """Decided before any model sees the message. `text` is its content without echoes."""
    if role != "user" and not (role == "assistant" and keep_assistant):
        return f"{role}_message"
    if not text:
        return "echo" if content.strip() else "empty"
    return None


def refuse_read(text: str, reading: Reading) -> str | None:
    if reading.operations:
        return None
    if SECRET in text and len(terms(text.replace(SECRET, ""))) <= _TERMS_AROUND_A_SECRET:
        return "secret"
    return _REFUSED.get(reading.kind)
