"""How memories and turns are written in a prompt: one line each, with the person's words in a JSON string."""

import json
import re
from datetime import datetime
from zoneinfo import ZoneInfo

from memory.language.clauses import sentences
from memory.language.terms import terms
from memory.listing import Kept
from memory.records import Fact, Statement
from memory.session.session import Turn
from memory.snapshot import Snapshot
from memory.writing.forgetting import GAP, evidence_in, without

QUOTE_CHARS = 600
_PLAIN = re.compile(r"[a-z][a-z0-9_.]*")
# What could close the block, start a line or hide text from a reader, beyond what JSON escapes.
_UNSAFE = re.compile("[<>\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def quoted(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def dated(time: datetime, zone: ZoneInfo, text: str) -> str:
    return f"- [{time.astimezone(zone).date()}] {text}"


def turn_line(turn: Turn, zone: ZoneInfo) -> str:
    return dated(turn.at, zone, f"{label(turn.speaker)}: {quoted(turn.text)}")


def label(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else quoted(name)


def memory_line(snapshot: Snapshot, record: Kept, zone: ZoneInfo, query: str | None = None) -> str | None:
    """A fact is its slot and value; one that the query found brings its statement too."""
    statement = snapshot.statement_of(record)
    if isinstance(record, Statement):
        words = _still_true(snapshot, statement, query)
        speaker = "" if record.speaker == "user" else f"{label(record.speaker)} said "
        refused = f" (refused: {quoted(record.details['reason'])})" if "reason" in record.details else ""
        return dated(record.said_at, zone, speaker + quoted(words) + refused) if words else None
    line = f"{_whose(record)}{record.slot}: {quoted(record.value)}{_remarks(record, zone)}"
    if (
        query
        and statement.source == "conversation"
        and (words := _still_true(snapshot, statement, query)) != record.value
    ):
        line += f", from {quoted(words)}"
    return dated(record.valid_from, zone, line)


def _whose(fact: Fact) -> str:
    if fact.subject == "user":
        return f"{quoted(fact.subject_id)} " if fact.subject_id else ""
    parts = (fact.details.get("of"), fact.details.get("which"), fact.subject)
    return " ".join(label(part) for part in parts if part) + "'s "


def _remarks(fact: Fact, zone: ZoneInfo) -> str:
    remarks = []
    if "overrides" in fact.details and fact.valid_until:
        occasions = "".join(f", {quoted(tag)}" for tag in fact.tags)
        remarks.append(f"an exception to a preference, until {fact.valid_until.astimezone(zone).date()}{occasions}")
    if fact.details.get("check") == "unverified":
        remarks.append("the user's claim")
    if "needs_confirmation" in fact.details:
        remarks.append("needs confirmation")
    if fact.source == "inferred":
        remarks.append("inferred")
    return f" ({'; '.join(remarks)})" if remarks else ""


def _still_true(snapshot: Snapshot, statement: Statement, query: str | None) -> str:
    """The statement without its superseded facts, so that old and new values never stand side by side."""
    facts = snapshot.citing(statement.id)
    old = [span for fact in facts if fact.status == "superseded" for span in evidence_in(statement, fact)]
    current = [span for fact in facts if fact.status == "active" for span in evidence_in(statement, fact)]
    return _excerpt(without(statement.text, old, current), query or "")


def _excerpt(text: str, query: str) -> str:
    """A long statement is quoted from the sentence that has most of the query's terms."""
    if len(text) <= QUOTE_CHARS:
        return text
    asked = set(terms(query))
    start = max(sentences(text), key=lambda span: len(asked.intersection(terms(text[slice(*span)]))))[0] if asked else 0
    end = start + QUOTE_CHARS
    return (GAP if start else "") + text[start:end].strip() + (GAP if end < len(text) else "")
