import pytest

from models.taggers.span.decoding import Found
from models.taggers.span.linking import Links
from models.taggers.span.weights import DETAILS
from training.corpus_file import parse_marks


def linked(marked, before=None):
    text, spans = parse_marks(marked)
    found = [Found(span.start, span.end, span.label, span.action, span.other, ()) for span in spans]
    return Links(text, found, lambda: before), [span for span in found if span.label not in DETAILS]


@pytest.mark.parametrize(
    ("marked", "before", "subjects"),
    [
        ("My [who:son] likes [likes@:rice], my [who:wife] [likes@:figs], I [likes:tea]", None, ["son", "wife", "user"]),
        ("My [who:son] is off sick and [name@:Tom], my [who:brother], is minding him", None, ["brother"]),
        ("[likes@:Chess] is all my [who:niece] talks about", None, ["niece"]),
        ("我[who:妈]来了。[who:她]有[condition@:哮喘]", "爸", ["妈"]),
        ("[who:She] has [condition@:asthma]", "aunt", ["aunt"]),
        ("[who:She] has [condition@:asthma]", None, ["She"]),
        ("Has [condition@:asthma]", None, ["someone"]),
    ],
)
def test_each_value_goes_to_its_person(marked, before, subjects):
    links, values = linked(marked, before)
    assert [links.subject(value) for value in values] == subjects


def test_a_time_covers_its_list_but_not_another_fact_or_sentence():
    links, values = linked(
        "I'm a [occupation:nurse] and began [medication:A] and [medication:B] [when:today]. I take [medication:C]."
    )
    assert [links.detail("when", value) for value in values] == [None, "today", "today", None]
