"""The business check. An operation on business state holds only once the tenant's endpoint has allowed it."""

from collections.abc import Iterable
from datetime import timedelta

from msgspec.structs import replace

from memory.change import Cause, Change
from memory.engine import Engine
from memory.entities.operations import is_refused, operated_on
from memory.policy.tenants import Policy
from memory.records import Fact, Record
from memory.stores.rows import User
from memory.writing.arbitration import propose
from memory.writing.business import BusinessCheck, Verdict
from memory.writing.lookup import Claims
from memory.writing.notes import sort_out

FIRST_RETRY = timedelta(seconds=15)
LONGEST_RETRY = timedelta(hours=1)
_IN_THE_REQUEST = 3


def open_check(change: Change, claim: Fact, policy: Policy, review_below: float) -> Fact | None:
    """Stores the claim as pending, so that it outlives an endpoint that is down."""
    if policy.business.url is None:
        return _without_endpoint(change, claim, policy, review_below)
    in_slot = change.snapshot.view(Claims).in_slot(claim.subject, claim.subject_id, claim.slot)
    last = max(in_slot, key=lambda fact: fact.order, default=None)
    if last and last.waits_for == "check" and last.value == claim.value:
        return last
    pending = replace(claim, status="pending", waits_for="check", retry_at=change.now + FIRST_RETRY)
    return change.put(pending, "queued")


def run_first_checks(engine: Engine, user: User, changed: Iterable[Record]) -> bool:
    """Whether they were answered. The Keeper takes over the rest, and whatever gets no answer."""
    waiting = [record.id for record in changed if isinstance(record, Fact) and record.waits_for == "check"]
    return all(run_check(engine, user, fact_id) for fact_id in waiting[:_IN_THE_REQUEST])


def run_check(engine: Engine, user: User, fact_id: str) -> bool:
    """Asks the endpoint about a pending operation, and applies the answer. Returns whether there was one."""
    policy = engine.policies.of(user.tenant)
    with engine.users.read(user) as snapshot:
        fact = snapshot.facts.get(fact_id)
        if fact is None or fact.waits_for != "check":
            return True
        payload = {
            "id": fact.id,
            "user_id": snapshot.profile.user_id,
            "action": fact.value,
            "target": fact.slot,
            "reference": fact.subject_id,
            "evidence": snapshot.statement_of(fact).text,
            "confidence": fact.confidence,
        }
    endpoint = policy.business
    verdict = engine.part(_client).ask(str(endpoint.url), endpoint.secret, payload) if endpoint.url else None
    with engine.users.change(
        user, Cause("system", "business check", statement_id=fact.evidence[0].statement_id)
    ) as change:
        fact = change.snapshot.facts.get(fact_id)
        if fact and fact.waits_for == "check":
            if verdict or not endpoint.url:
                _apply(change, fact, verdict, policy, engine.settings.review_below)
            else:
                wait = min(LONGEST_RETRY, FIRST_RETRY + (change.now - fact.stored_at))
                change.put(replace(fact, retry_at=change.now + wait), "unanswered", announce=False)
    return verdict is not None


def _apply(change: Change, fact: Fact, verdict: Verdict | None, policy: Policy, review_below: float) -> None:
    claim = replace(fact, status="active", waits_for=None, retry_at=None)
    if verdict:
        details = claim.details | {"check": "allowed"}
        claim = replace(claim, confidence=claim.confidence * verdict.confidence, details=details)
    change.cause = replace(change.cause, confidence=claim.confidence)
    if claim.slot not in policy.slots:
        change.remove(fact, "unslotted")
    elif verdict is None:
        change.remove(fact, "unchecked")
        _without_endpoint(change, claim, policy, review_below)
    elif verdict.allowed:
        change.remove(fact, "allowed")
        propose(change, claim, policy.slots, review_below)
    else:
        change.remove(fact, "refused")
        _refuse(change, fact, verdict.reason)
    sort_out(change, fact.cites(), policy.slots)


def _without_endpoint(change: Change, claim: Fact, policy: Policy, review_below: float) -> Fact | None:
    """The stored entity can refuse it. It cannot allow it: what passes is still only the user's claim."""
    entity = operated_on(change.snapshot, claim, policy.entity_types)
    if entity and is_refused(entity, claim, policy.entity_types):
        _refuse(change, claim, f"The status of the {entity.type} rules this out.")
        return None
    details = claim.details | {"check": "unverified"} | ({"checked_against": entity.type} if entity else {})
    claim = replace(claim, details=details, subject_id=entity.key if entity else claim.subject_id)
    return propose(change, claim, policy.slots, review_below)


def _refuse(change: Change, claim: Fact, reason: str) -> None:
    statement = change.snapshot.statement_of(claim)
    change.update(statement, "refused", details=statement.details | {"check": "refused", "reason": reason})


def _client(_: Engine) -> BusinessCheck:
    return BusinessCheck()
