"""Settles a claim against what is known, on subject, slot, value and polarity, in the order that things were said."""

from collections.abc import Iterable
from datetime import datetime

from msgspec.structs import replace

from memory.change import Change
from memory.language.values import contains, mentions, words
from memory.policy.slots import Slots
from memory.records import ANY_VALUE, Denial, Evidence, Fact, new_id
from memory.writing.lookup import Claims
from memory.writing.notes import sort_out

MAX_REPEATS = 30
"""Of the times that one statement was said, the first and the latest are kept, to place claims that arrive late."""


def propose(change: Change, fact: Fact, slots: Slots, review_below: float) -> Fact | None:
    """The fact that now holds the claim, or None if the claim changes nothing."""
    if overruled(change, fact, slots):
        return None
    if fact.denial and fact.confidence >= review_below:
        _deny(change, fact, slots)
        return None
    doubt = "low_confidence" if fact.confidence < review_below else "clash" if _clashes(change, fact, slots) else None
    if doubt is None or (not fact.denial and _is_restated(change, fact, slots)):
        return settle(change, fact, slots)
    if fact.denial and not _denied(change, fact, slots):
        return None
    if waiting := [other for other in _waiting(change, fact) if other.denial == fact.denial]:
        return _add_evidence(change, waiting[0], fact)
    change.announce("review.requested", memory_id=fact.id)
    details = fact.details | {"review": doubt} | ({"proposes": "end"} if fact.denial else {})
    return change.put(replace(fact, status="pending", waits_for="review", details=details), "queued")


def accept_waiting(change: Change, fact: Fact, slots: Slots, action: str) -> None:
    """Applies a fact that has waited, as of when it was said."""
    details = {name: value for name, value in fact.details.items() if name not in ("review", "proposes")}
    fact = replace(fact, status="active", waits_for=None, retry_at=None, previous=None, details=details)
    change.remove(fact, action)
    if overruled(change, fact, slots):
        return
    if fact.denial:
        _deny(change, fact, slots)
        return
    for clash in _clashes(change, fact, slots):
        _end(change, clash, fact, fact.id, slots)
    settle(change, fact, slots)


def overruled(change: Change, fact: Fact, slots: Slots) -> bool:
    """Whether the business system owns this slot and has set it."""
    if fact.source == "sync" or slots[fact.slot].owner != "sync":
        return False
    in_slot = change.snapshot.view(Claims).in_slot(fact.subject, fact.subject_id, fact.slot)
    return any(other.source == "sync" and other.status == "active" for other in in_slot)


def settle(change: Change, fact: Fact, slots: Slots) -> Fact:
    """Gives the claim its place in the timeline of its rivals."""
    for waiting in _waiting(change, fact):
        if not waiting.denial and waiting.id != fact.id:
            change.remove(waiting, "confirmed")
    fact = _backdated(fact, _rivals(change, fact, slots))
    for holder in _holding(_rivals(change, fact, slots), fact.since):
        if _same(holder, fact) and (holder.source == "sync" or fact.source != "sync"):
            return _add_evidence(change, holder, fact)
        _end(change, holder, fact, fact.id, slots)
    later = (rival for rival in _rivals(change, fact, slots) if rival.since > fact.since)
    following = min(later, key=lambda rival: (rival.since, rival.order), default=None)
    ends = [
        (denial.true_at, denial.true_at, statement.id)
        for statement, denial in change.snapshot.view(Claims).denials(fact)
        if denial.true_at > fact.since and _names(denial, fact, slots)
    ]
    if following and _same(following, fact) and all(end[0] > following.since for end in ends):
        return _add_evidence(change, following, fact)
    if following:
        ends.append((following.since, following.valid_from, following.id))
    return change.put(_ended(fact, *min(ends)) if ends else fact, "created")


def _deny(change: Change, denial: Fact, slots: Slots) -> None:
    statement = change.snapshot.statement_of(denial)
    for fact in _denied(change, denial, slots):
        _end(change, fact, denial, statement.id, slots)
    for waiting in _waiting(change, denial):
        if waiting.since <= denial.since:
            change.remove(waiting, "withdrawn")
    # A value that it only points at ("I sold it") must not outlive the deletion of its own fact here.
    if denial.value == ANY_VALUE or slots[denial.slot].choices or mentions(statement.text, denial.value):
        noted = Denial(denial.subject, denial.subject_id, denial.slot, denial.value, denial.since)
        change.amend(statement, denies=(*statement.denies, noted))


def _denied(change: Change, denial: Fact, slots: Slots) -> list[Fact]:
    in_slot = change.snapshot.view(Claims).at_or_after(denial)
    return [fact for fact in _holding(in_slot, denial.since) if _names(denial, fact, slots)]


def _names(denial: Denial | Fact, fact: Fact, slots: Slots) -> bool:
    """ "I left Norvik" ends "Norvik Bank". In health only the same words do: milk is not goat's milk."""
    if denial.value == ANY_VALUE:
        return True
    denied, held = words(denial.value), words(fact.value)
    return denied == held or (slots[fact.slot].domain != "health" and contains(held, denied))


def _rivals(change: Change, fact: Fact, slots: Slots) -> list[Fact]:
    claims, slot = change.snapshot.view(Claims), slots[fact.slot]
    if not slot.several:
        own = claims.at_or_after(fact)
    elif slot.is_exclusive(fact.value):
        own = [other for other in claims.at_or_after(fact) if slot.is_exclusive(other.value)]
    else:
        own = claims.with_value(fact, fact.slot)
    return [rival for rival in own + (claims.with_value(fact, slot.opposite) if slot.opposite else []) if rival.settled]


def _holding(facts: Iterable[Fact], at: datetime) -> list[Fact]:
    return [f for f in facts if f.settled and f.since <= at and (f.ended_at is None or at < f.ended_at)]


def _waiting(change: Change, fact: Fact) -> list[Fact]:
    return [other for other in change.snapshot.view(Claims).with_value(fact, fact.slot) if other.waits_for == "review"]


def _is_restated(change: Change, fact: Fact, slots: Slots) -> bool:
    return any(_same(holder, fact) for holder in _holding(_rivals(change, fact, slots), fact.since))


def _same(one: Fact, other: Fact) -> bool:
    return one.slot == other.slot and words(one.value) == words(other.value)


def _clashes(change: Change, fact: Fact, slots: Slots) -> list[Fact]:
    """What is known of the speaker that rules out this fact's subject, as "single" does a spouse."""
    if fact.subject_id is None or fact.denial:
        return []
    claims, speaker = change.snapshot.view(Claims), fact.details.get("of", "user")
    return [
        known
        for name, slot in slots.items()
        if slot.excludes
        for known in _holding(claims.in_slot(speaker, None, name), fact.since)
        if fact.subject in slot.excludes.get(known.value, ())
    ]


def _backdated(fact: Fact, rivals: list[Fact]) -> Fact:
    """When both claims give a date ("moved last week", then "moved in 2015"), the dates order them."""
    if fact.valid_from < fact.since and any(fact.valid_from < r.valid_from < r.since for r in rivals):
        return replace(fact, evidence=(replace(fact.evidence[0], true_at=fact.valid_from), *fact.evidence[1:]))
    return fact


def _add_evidence(change: Change, known: Fact, fact: Fact) -> Fact:
    evidence = known.evidence
    for new in fact.evidence:
        same = sorted((e for e in {*evidence, new} if e.statement_id == new.statement_id), key=_time)
        evidence = tuple(e for e in dict.fromkeys((*evidence, new)) if e not in same[1 : 1 - MAX_REPEATS])
    return change.update(
        known,
        "confirmed",
        evidence=evidence,
        confidence=max(known.confidence, fact.confidence),
        valid_from=min(known.valid_from, fact.valid_from),
        expires_at=fact.expires_at,
        tags=tuple(dict.fromkeys(known.tags + fact.tags)),
        details={name: value for name, value in known.details.items() if name != "needs_confirmation"},
    )


def _time(evidence: Evidence) -> datetime:
    return evidence.true_at


def _end(change: Change, fact: Fact, claim: Fact, ended_by: str, slots: Slots) -> None:
    """If the fact was said again after the claim, only its earlier stretch ends."""
    later = tuple(evidence for evidence in fact.evidence if evidence.true_at > claim.since)
    if not later:
        change.put(_ended(fact, claim.since, claim.valid_from, ended_by), "superseded")
        return
    earlier = replace(fact, id=new_id(), order=0, evidence=tuple(e for e in fact.evidence if e not in later))
    resumed = replace(fact, evidence=later, valid_from=min(map(_time, later)))
    for part, action in ((_ended(earlier, claim.since, claim.valid_from, ended_by), "created"), (resumed, "split")):
        change.put(replace(part, domain=change.snapshot.statement_of(part).domain), action)
    sort_out(change, fact.cites(), slots)


def _ended(fact: Fact, at: datetime, valid_until: datetime, by: str) -> Fact:
    return replace(fact, status="superseded", ended_at=at, valid_until=max(valid_until, fact.valid_from), ended_by=by)
