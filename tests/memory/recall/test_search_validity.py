from datetime import timedelta

import pytest

from memory.recall.search import blend
from mnemoray.wire.recall import Filters


@pytest.fixture
def homes(ana):
    """Three homes in turn, oldest first. Only the oldest is worded like the question."""
    first = ana.states("I live in Graz.", "residence", "Graz", valid_from=ana.now - timedelta(900))
    second = ana.states("Moved to Lyon!", "residence", "Lyon", valid_from=ana.now - timedelta(500))
    third = ana.states("Settled in Cork now.", "residence", "Cork", valid_from=ana.now - timedelta(100))
    return ana.ends(first, second), ana.ends(second, third), third


@pytest.mark.parametrize("query", ["Where do I live?", "Graz"])
def test_what_is_true_now_comes_before_what_it_replaced(ana, homes, query):
    assert ana.recalls(query)[:2] == [homes[2], homes[0]]
    assert ana.recalls(query, limit=1) == [homes[2]]


def test_reranking_keeps_the_present_before_the_past(ana, homes):
    assert blend(ana.hits("Where do I live?"), [-9.0, 9.0, 9.0])[0].record == homes[2]


def test_as_of_puts_first_what_held_then_and_leaves_out_what_came_later(ana, homes):
    ana.says("I live for the weekend.")
    assert ana.recalls("Where do I live?", as_of=homes[1].valid_from) == [homes[1], homes[0]]


def test_a_denial_comes_before_the_fact_that_it_ended(ana):
    fact = ana.states("I love olives.", "likes", "olives", valid_from=ana.now - timedelta(9))
    denial = ana.says("I've gone off them.")
    ended = ana.ends(fact, denial)
    assert ana.recalls("Do I love olives?") == [denial, ended]


def test_an_ended_fact_does_not_taint_the_rest_of_its_statement(ana):
    both = ana.says("I live in Graz, and I play the oboe.", said_at=ana.now - timedelta(9))
    new = ana.states("Moved to Lyon!", "residence", "Lyon")
    old = ana.ends(ana.adds_fact(both, "residence", "Graz"), new)
    assert ana.recalls("oboe")[0] == both
    assert ana.recalls("Where do I live?") == [new, old]


def test_a_filter_also_holds_for_the_replacement(ana, homes):
    assert ana.recalls("Graz", filters=Filters(until=homes[1].valid_from)) == [homes[0]]


def test_a_circle_of_replacements_ends(ana, homes):
    ana.ends(homes[2], homes[0])
    assert len(ana.recalls("Graz")) == 3


def test_archived_pending_and_lapsed_memories_are_never_returned(ana):
    ana.says("Tea is archived.", status="archived")
    ana.says("Tea is only evidence.", note=False)
    ana.says("Tea is brewing.", passing=True, expires_at=ana.now)
    ana.states("Tea is pending.", "likes", "Tea", status="pending")
    lasting = ana.says("Tea is still brewing.", passing=True, expires_at=ana.now + timedelta(hours=1))
    assert ana.recalls("tea") == [lasting]


def test_a_confined_key_gets_no_statement_that_states_a_fact_of_another_domain(ana):
    statement = ana.says("I'm a welder with asthma.")
    ana.adds_fact(statement, "occupation", "welder")
    ana.adds_fact(statement, "condition", "asthma", domain="health", status="pending")
    assert ana.recalls("welder", domains=frozenset({"general"})) == []
    assert len(ana.recalls("welder", domains=frozenset({"general", "health"}))) == 1


def test_a_hidden_replacement_stays_hidden(ana):
    old = ana.states("I live in Graz.", "residence", "Graz")
    ended = ana.ends(old, ana.states("I now live at the Cork hospice.", "residence", "Cork", domain="health"))
    assert ana.recalls("Where do I live?", domains=frozenset({"general"})) == [ended]
