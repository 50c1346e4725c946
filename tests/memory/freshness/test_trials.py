import random

import pytest

from memory.freshness.report import Rates, lift_interval


def outcome(web, user, success, **fields):
    return web.call("POST", "/v1/outcomes", {"user_id": user, "success": success, **fields})["served"]


def result(web):
    return next(use["trial"] for use in web.call("GET", "/v1/slot-report")["slots"] if use["slot"] == "pet")


def test_a_slot_on_trial_is_served_to_a_stable_half_and_its_lift_is_reported(new_app, new_database):
    web = new_app(database_url=new_database()).admin
    people = [f"user {n}" for n in range(30)]
    for user in people:
        web.add({"slot": "pet", "value": "ferret"}, user=user)
        web.context(user)
    web.call("PUT", "/v1/trials/pet")
    assert result(web)["interval"] is None
    served = {user: "ferret" in web.context(user)["prompt"] for user in people}
    for user in people:
        assert outcome(web, user, served[user], id="task") == {"pet": served[user]}
        outcome(web, user, not served[user], id="task")
    for is_served, user in {is_served: user for user, is_served in served.items()}.items():
        assert bool(web.recall("ferret", user)) == ("ferret" in web.context(user, query="pet")["prompt"]) == is_served
        assert web.values("pet", user) == ["ferret"]
    web.call("DELETE", "/v1/trials/pet")
    assert all("ferret" in web.context(user)["prompt"] for user in people) and outcome(web, "late", True) == {}
    trial = result(web)
    assert (trial["lift"], trial["verdict"], trial["served"]["users"]) == (1, "keep", sum(served.values()))


def test_one_busy_user_counts_as_one(web):
    web.call("PUT", "/v1/trials/pet")
    served = outcome(web, "ana", True)["pet"]
    for _ in range(3):
        outcome(web, "ana", False)
    assert result(web)["served" if served else "withheld"] == {"users": 1, "rate": 0.25}
    assert result(web)["verdict"] == "undecided"


@pytest.mark.parametrize(("slot", "status"), [("allergy", 422), ("medication", 422), ("constraint", 422), ("x", 404)])
def test_what_safety_rests_on_is_never_put_on_trial(web, slot, status):
    assert web.put(f"/v1/trials/{slot}").status_code == status


@pytest.mark.parametrize("users", [15, 400])
def test_the_interval_holds_the_true_lift_nineteen_times_in_twenty(users):
    chance = random.Random(7)

    def arm(rate):
        successes = sum(chance.random() < rate for _ in range(users))
        return Rates(users, successes, successes)

    intervals = [lift_interval(arm(0.35), arm(0.3)) for _ in range(1000)]
    assert 930 <= sum(low <= 0.05 <= high for low, high in intervals) <= 975
