"""Random sequences of operations, against a model of a few dictionaries. MACHINE_EXAMPLES sets how many."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.app import Api
from tests.memory.ruled import RULES

RETENTION_DAYS = 30
SLOTS = f"""
berth: {{retention_days: 36500}}
cargo: {{several: true, retention_days: 36500}}
permit: {{several: true, retention_days: {RETENTION_DAYS}}}
"""
USERS = ("ana", "Ana", "visitor")
# The same ids and the same words in both tenants, so that a leak has every chance.
people = st.tuples(st.sampled_from((0, 1)), st.sampled_from(USERS))
words = st.sampled_from(("amber", "birch", "coral", "delta"))
picks = st.integers(0, 7)


@dataclass
class Person:
    facts: set = field(default_factory=set)
    """The (slot, value) pairs that are true now."""
    archived: set = field(default_factory=set)

    def learn(self, slot, value):
        if slot == "berth":
            self.facts = {fact for fact in self.facts if fact[0] != slot}
        self.facts.add((slot, value))


class Memories(RuleBasedStateMachine):
    def __init__(self, app):
        super().__init__()
        self.app, self.first = app, app
        self.people, self.serial = defaultdict(Person), count()
        self.sent, self.gone = [], []
        self.webs = [app.tenant(), app.tenant()]
        for web in self.webs:
            web.call("PUT", "/v1/slots", {"document": SLOTS})
            web.call("PUT", "/v1/rules", {"document": RULES})
        self.visitors = [web.call("POST", "/v1/visitors") for web in self.webs]

    def reach(self, who):
        tenant, user = who
        return self.webs[tenant], self.visitors[tenant]["user_id"] if user == "visitor" else user

    def facts(self, who, status="active"):
        web, user = self.reach(who)
        return [m for m in web.memories(user, status=status) if m["slot"] in ("berth", "cargo", "permit")]

    def pick(self, index):
        held = sorted((who, fact) for who, person in self.people.items() for fact in person.facts)
        who, fact = held[index % len(held)]
        (memory,) = [memory for memory in self.facts(who) if (memory["slot"], memory["value"]) == fact]
        return who, fact, f"/v1/memories/{memory['id']}"

    def end(self, who):
        self.people.pop(who, None)
        self.sent = [sent for sent in self.sent if sent[0] != who]
        self.app.run_job("erasure")
        if who[1] == "visitor":
            self.visitors[who[0]] = self.webs[who[0]].call("POST", "/v1/visitors")

    @initialize(said=st.lists(st.tuples(people, st.sampled_from(("berth", "cargo")), words), min_size=2, max_size=4))
    def begin(self, said):
        for one in said:
            self.remember(*one)

    @rule(who=people, slot=st.sampled_from(("berth", "cargo")), value=words)
    def remember(self, who, slot, value):
        web, user = self.reach(who)
        said = f"My berth is {value}." if slot == "berth" else f"The hold has {value}."
        self.sent.append((who, said, session := f"session {next(self.serial)}"))
        web.say(said, user=user, session_id=session)
        self.people[who].learn(slot, value)

    @rule(who=people)
    def add_something_that_expires(self, who):
        web, user = self.reach(who)
        web.add({"slot": "permit", "value": (value := f"ferry{next(self.serial)}")}, user=user)
        self.people[who].learn("permit", value)

    @precondition(lambda self: self.sent)
    @rule(index=picks)
    def resend(self, index):
        who, said, session = self.sent[index % len(self.sent)]
        web, user = self.reach(who)
        assert web.say(said, user=user, session_id=session)["messages"][0]["outcome"] == "duplicate"

    @precondition(lambda self: any(person.facts for person in self.people.values()))
    @rule(index=picks, value=words)
    def edit(self, index, value):
        who, (slot, old), path = self.pick(index)
        value = f"ferry{next(self.serial)}" if slot == "permit" else value
        assert self.webs[1 - who[0]].patch(path, json={"value": value}).status_code == 404
        self.webs[who[0]].call("PATCH", path, {"value": value})
        self.people[who].facts.remove((slot, old))
        self.people[who].learn(slot, value)

    @precondition(lambda self: any(person.facts for person in self.people.values()))
    @rule(index=picks)
    def delete(self, index):
        who, fact, path = self.pick(index)
        assert self.webs[1 - who[0]].delete(path).status_code == 404
        self.webs[who[0]].call("DELETE", path)
        self.people[who].facts.remove(fact)
        self.gone.append((who[0], path))

    @rule(tenant=st.sampled_from((0, 1)), user=st.sampled_from(USERS[:2]))
    def merge(self, tenant, user):
        body = {"visitor_token": self.visitors[tenant]["visitor_token"], "user_id": user}
        visitor, person = self.people[tenant, "visitor"], self.people[tenant, user]
        berths = [m for name in (user, "visitor") for m in self.facts((tenant, name)) if m["slot"] == "berth"]
        self.webs[tenant].call("POST", "/v1/visitors/merge", body)
        person.facts |= visitor.facts
        person.archived |= visitor.archived
        if berths:
            # Which of two rivals was said last is arbitration's business; exactly one of them must stand.
            (berth,) = [m["value"] for m in self.facts((tenant, user)) if m["slot"] == "berth"]
            assert berth in [m["value"] for m in berths]
            person.learn("berth", berth)
        self.end((tenant, "visitor"))

    @rule()
    def expire(self):
        self.app.clock.advance(days=RETENTION_DAYS + 1)
        self.app.run_job("expiry")
        for person in self.people.values():
            person.archived |= {fact for fact in person.facts if fact[0] == "permit"}
            person.facts -= person.archived

    @rule(who=people)
    def erase(self, who):
        web, user = self.reach(who)
        self.gone += [(who[0], f"/v1/memories/{memory['id']}") for memory in self.facts(who, "all")]
        web.call("POST", "/v1/erasures", {"user_id": user})
        self.end(who)

    @rule()
    def restart(self):
        self.stop()
        self.app = self.app.replica()
        self.webs = [Api(self.app.admin.app, headers=web.headers) for web in self.webs]

    @invariant()
    def each_person_holds_what_the_model_says(self):
        for who in ((tenant, user) for tenant in (0, 1) for user in USERS):
            held = self.facts(who, "all")
            for status, expected in (("active", self.people[who].facts), ("archived", self.people[who].archived)):
                assert sorted((m["slot"], m["value"]) for m in held if m["status"] == status) == sorted(expected), who

    def teardown(self):
        try:
            for who, person in self.people.items():
                web, user = self.reach(who)
                shown = {(m["slot"], m["value"]) for m in web.context(user, max_tokens=20_000)["memories"]}
                assert {fact for fact in shown if fact[0] in ("berth", "cargo", "permit")} == person.facts
            assert all(self.webs[tenant].get(path).status_code == 404 for tenant, path in self.gone)
            self.app.run_job("audit chain")
            assert all(web.call("POST", "/v1/audit/verify", {})["intact"] for web in self.webs)
        finally:
            self.stop()

    def stop(self):
        if self.app is not self.first:
            self.app.engine.close()


def test_any_sequence_of_operations_leaves_what_a_plain_model_predicts(app):
    examples = int(os.environ.get("MACHINE_EXAMPLES", "6"))
    size = settings(
        max_examples=examples,
        stateful_step_count=20,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=["generate"],  # Shrinking would replay the sequence hundreds of times.
    )
    run_state_machine_as_test(seed(examples)(lambda: Memories(app)), settings=size)
