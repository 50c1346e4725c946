from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from statistics import mean

import numpy as np
import pytest
import yaml

from memory.policy.slots import Slot
from memory.recall.query import question_of
from memory.recall.search import blend
from mnemoray.wire.inference import Vectors
from mnemoray.wire.recall import Filters

EVERYDAY = yaml.safe_load(Path(__file__).with_name("everyday.yaml").read_text("utf-8"))


@pytest.fixture
def busy(ana):
    for statement, *_ in EVERYDAY:
        ana.says(statement)
    return ana


def test_an_unknown_user_recalls_nothing(ana):
    assert ana.recalls("anything") == []


def test_paraphrases_and_the_other_language_find_their_statement(busy):
    ranks = [
        [record.text for record in busy.recalls(question, limit=len(EVERYDAY))].index(statement)
        for statement, *questions in EVERYDAY
        for question in questions
    ]
    assert mean(rank == 0 for rank in ranks) > 0.7
    assert mean(rank < 10 for rank in ranks) > 0.9


@pytest.mark.parametrize("query", ["QT-88215", "qt88215", "What became of the parcel that I sent, QT-88215?"])
def test_an_exact_code_beats_a_near_one(ana, query):
    right = ana.says("The return is QT-88215.")
    ana.says("The parcel that I sent is QT-88251.")
    assert ana.recalls(query)[0] == right


def test_a_mask_finds_its_number(ana):
    right = ana.says("It is ****5678.")
    ana.says("My card has a limit of 5678.")
    assert ana.recalls("Which card is ****5678?")[0] == right


def test_a_masked_number_is_found_by_its_whole_value_and_by_no_part_of_it(ana):
    right = ana.says("The account is ****5678.", numbers=(("****5678", "AB9012345678"),))
    other = ana.says("The account is ****1111.", numbers=(("****1111", "AB9012341111"),))
    assert ana.recalls("ab9012345678", encoding=None) == [right, other]
    assert all("keywords" not in hit.signals for hit in ana.hits("AB901234", explain=True))


@pytest.mark.parametrize("query", ["???", "the", "word " * 4000, "很长的问题" * 4000])
def test_an_odd_query_still_gets_finite_scores(ana, query):
    ana.says("🙂")
    assert np.isfinite([hit.score for hit in ana.hits(query)]).tolist() == [True]


def test_keywords_work_without_the_encoder(busy):
    assert "cello" in busy.recalls("cellos", encoding=None)[0].text


def test_a_statement_without_vectors_is_found_by_its_words(busy):
    waiting = busy.says("The kayak is in the shed.", vectors=None)
    assert busy.recalls("Where is the kayak?")[0] == waiting


def test_a_late_chunk_of_a_long_statement_is_found(busy):
    long = busy.says("The meeting went over the figures again. " * 40 + "Then a wasp stung me on the neck. " * 20)
    assert long in busy.recalls("被黄蜂蜇了脖子", limit=3)


def test_a_shortlist_and_the_keyword_matches_give_what_the_exact_scan_gives(ana):
    bland = ana.says("Nothing much happened.")
    for _ in range(600):
        ana.says("Nothing much happened.", vectors=bland.vectors)
    listed, worded = ana.says("I keep a kitten."), ana.says("The cat flap is stuck.")
    shortlisted = ana.recalls("cat", limit=2, shortlist=frozenset({listed.id, "deleted since"}))
    assert shortlisted == ana.recalls("cat", limit=2) == [worded, listed]


def test_a_slot_s_keys_find_the_fact_of_the_person_asked_after(ana):
    mine = ana.states("Just settled in Ghent.", "residence", "Ghent")
    hers = ana.states("My sister lives in Turku.", "residence", "Turku", subject="sister")
    assert ana.recalls("Where do I live?") == [mine, hers]
    assert ana.recalls("我妹妹住在哪里？") == [hers, mine]


def test_a_tenant_s_slot_is_found_by_its_keys(ana):
    fact = ana.states("Gold since May.", "tier", "Gold")
    ana.says("I joined a chess club.")
    assert ana.recalls("my membership", slots={"tier": Slot(keys=["membership"])})[0] == fact


def test_a_statement_gives_one_hit_its_best_matching_fact(ana):
    statement = ana.says("I'm a welder and I live in Ghent.")
    job, home = ana.adds_fact(statement, "occupation", "welder"), ana.adds_fact(statement, "residence", "Ghent")
    assert ana.recalls("What is my job?") == [job]
    assert ana.recalls("Which city?") == [home]


@pytest.mark.parametrize("query", ["Where should we go for dinner tonight?", "A restaurant for me and my wife"])
def test_one_s_own_allergy_reaches_a_food_question(busy, query):
    allergy = busy.states("Sesame brings me out in hives.", "allergy", "Sesame", domain="health")
    assert allergy in busy.recalls(query, limit=3)


def test_a_date_picks_what_was_said_then_or_about_then(ana):
    march = ana.now.replace(month=3)
    then = ana.says("I bought a lamp.", said_at=march)
    about = ana.says("I bought a rug back then.", about=(march, march + timedelta(1)))
    other = ana.says("I bought something.")
    assert ana.recalls("What did I buy in March?") in ([then, about, other], [about, then, other])


def test_an_answer_is_found_through_the_turn_that_asked(busy):
    busy.says("Which marina do you keep the sailboat at?", speaker="Bo", session="s", position=1)
    answer = busy.says("Pier nine, behind the old cannery.", speaker="Cy", session="s", position=2)
    assert answer in busy.recalls("At which marina does Cy keep the sailboat?", limit=2)


def test_a_named_speaker_s_own_words_come_before_words_said_to_them(ana):
    own = ana.says("I adopted a parrot.", speaker="Bo")
    ana.says("Bo, I adopted a ferret.", speaker="Cy")
    assert ana.recalls("What did Bo adopt?")[0] == own


def test_a_second_hop_follows_a_name(busy):
    busy.says("My dentist is Okonkwo.")
    linked = busy.says("Okonkwo retired to Malta.")
    assert linked in busy.recalls("Where is my dentist now?", limit=5)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Lovely day. Where is my key? Thanks.", "Where is my key? Thanks."),
        ("今天真忙啊。对了，钥匙在哪？", "对了，钥匙在哪？"),
        ('Who said "Stop. Go home."?', 'Who said "Stop. Go home."?'),
    ],
)
def test_the_question_is_told_from_what_leads_up_to_it(text, question):
    assert question_of(text) == question


def test_what_has_gone_unused_for_six_months_ranks_lower_until_it_is_used(ana):
    fresh = ana.says("I swim on Mondays.", stored_at=ana.now - timedelta(170))
    idle = ana.says("I swim on Mondays.", stored_at=ana.now - timedelta(400))
    assert ana.recalls("swim") == [fresh, idle]
    used = ana.changes(idle, used_at=ana.now)
    assert ana.recalls("swim") == [used, fresh]


def test_the_query_s_domain_favours_its_statements_and_hides_none(ana):
    money, plain = ana.says("It is due soon.", domain="finance"), ana.says("It is due soon.")
    encoding = replace(ana.encoder.encode(["What is due?"])[0], domains={"finance": 0.9, "general": 0.1})
    assert ana.recalls("What is due?", encoding=encoding) == [money, plain]


def test_a_domain_s_own_encoder_orders_its_statements(ana):
    across, up = (Vectors(np.array(row, np.float16).tobytes(), 2) for row in ([1, 0], [0, 1]))
    right, wrong = (ana.says("The scan was clear.", domain="health", domain_vectors=each) for each in (across, up))
    encoding = replace(ana.encoder.encode(["scan"])[0], by_domain={"health": across})
    assert ana.recalls("scan", encoding=encoding) == [right, wrong]


def test_each_filter_narrows_the_results(ana):
    note = ana.says("Tea at four.", tags=("home",), said_at=ana.now - timedelta(9))
    fact = ana.states("My son loves tea.", "likes", "tea", subject="son", domain="family")
    for only, filters in [
        (note, Filters(kind="note")),
        (note, Filters(tag=["home", "away"])),
        (note, Filters(until=ana.now)),
        (fact, Filters(since=ana.now)),
        (fact, Filters(slot="likes")),
        (fact, Filters(subject="son", domain="family")),
    ]:
        assert ana.recalls("tea", filters=filters) == [only]
    assert ana.recalls("tea", filters=Filters(kind="note", slot="likes")) == []


def test_the_signals_add_up_to_the_score_also_after_reranking(busy):
    hits = blend(busy.hits("When do I pay rent?", explain=True), [0.5, -3.0, 4.0])
    assert [sum(hit.signals.values()) for hit in hits] == pytest.approx([hit.score for hit in hits])
    assert busy.hits("rent")[0].signals is None


def test_reranking_reorders_only_the_hits_that_it_read(busy):
    hits = busy.hits("weekends")
    blended = blend(hits, [-10.0, -10.0, 30.0])
    assert [hit.record for hit in blended] == [hit.record for hit in (hits[2], *hits[:2], *hits[3:])]
