"""The same request three times running suggests a shortcut. Until then only keyed hashes of its words are kept."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise
from math import log

from sqlalchemy import select

from memory.access.caller import Caller
from memory.behaviour.likeness import cosine
from memory.behaviour.switches import switches
from memory.change import Cause
from memory.engine import Engine
from memory.errors import NotFoundError
from memory.freshness.records import Suggestion
from memory.freshness.schema import recent_requests
from memory.language.values import words
from memory.records import new_id
from memory.stores.rows import User
from memory.stores.users import Transaction
from memory.writing.hearing import Heard
from memory.writing.notes import domain_of
from mnemoray.wire.freshness import Shortcut, Shortcuts

RUN = 3
SAME_ABOVE = 0.98
REMEMBERED = 20
"""The requests that terms are weighed against."""
MAX_CHARS = 1000
"""A longer request is no shortcut; it only ends a run."""

Terms = list[int]


def note_requests(change: Transaction, user: User, heard: Sequence[Heard]) -> None:
    """Answers and small talk between two requests do not end a run."""
    asked = [one for one in heard if one.sent.message.role == "user" and one.reading and one.reading.kind == "request"]
    if not asked or not switches(change.snapshot).inference:
        return
    sealed = change.connection.scalar(select(recent_requests.c.sealed).filter_by(owner=user.epoch))
    recent: list[Terms] = user.open(sealed, "requests", list[Terms]) if sealed else []
    for one in asked:
        recent = [*recent, _terms(user, one.masked.text)][-REMEMBERED:]
        if _is_a_run(recent, RUN) and not _is_a_run(recent, RUN + 1):
            _suggest(change, one)
    write = recent_requests.update().filter_by(owner=user.epoch) if sealed else recent_requests.insert()
    change.connection.execute(write.values(owner=user.epoch, sealed=user.seal(recent, "requests")))


def list_shortcuts(engine: Engine, caller: Caller, user_id: str) -> Shortcuts:
    caller.require("read")
    with engine.users.read(engine.users.find(caller, user_id)) as snapshot:
        shown = [one for one in snapshot.of(Suggestion).values() if caller.sees(one.domain)]
    return Shortcuts(shortcuts=[Shortcut(id=one.id, text=one.text, suggested_at=one.suggested_at) for one in shown])


def dismiss_shortcut(engine: Engine, caller: Caller, shortcut_id: str) -> None:
    caller.require("write")
    with engine.users.change(engine.users.owning(caller, shortcut_id), caller.cause("delete")) as change:
        suggestion = change.snapshot.of(Suggestion).get(shortcut_id)
        if suggestion is None or not caller.sees(suggestion.domain):
            raise NotFoundError("No shortcut has this id.")
        change.remove(suggestion)


def _suggest(change: Transaction, one: Heard) -> None:
    text = one.masked.text
    if all(words(known.text) != words(text) for known in change.snapshot.of(Suggestion).values()):
        domain, profile_id = domain_of(one.encoding), change.snapshot.profile.id
        suggestion = Suggestion(id=new_id(), text=text, domain=domain, profile_id=profile_id, suggested_at=change.now)
        change.put(suggestion, "created", Cause("auto", "repeated request"))
        change.announce("suggestion.shortcut", shortcut_id=suggestion.id)


def _terms(user: User, text: str) -> Terms:
    """Small words and word order count: "from savings to checking" is not its reverse."""
    said = words(text) if len(text) <= MAX_CHARS else ()
    return [int(user.sealer.digest("request", term)[:8], 16) for term in (*said, *pairwise(said))]


def _is_a_run(recent: list[Terms], length: int) -> bool:
    run = recent[-length:]
    if len(run) < length or any(set(one).isdisjoint(other) for one, other in pairwise(run)):
        return False
    spread = Counter(term for terms in recent for term in set(terms))
    vectors = [
        {term: count * (1 + log((1 + len(recent)) / (1 + spread[term]))) for term, count in Counter(terms).items()}
        for terms in run
    ]
    return all(cosine(one, other) > SAME_ABOVE for one, other in combinations(vectors, 2))
