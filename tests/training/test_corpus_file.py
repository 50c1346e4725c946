from pathlib import Path

import pytest

from benchmarks.cases import read_cases
from memory.policy.slots import default_slots
from models.taggers.span.weights import DETAILS
from training.corpus_file import CORPUS, CorpusError, Span, fingerprint, is_held_out, load_corpus


@pytest.fixture(scope="module")
def corpus():
    return load_corpus(copies=12)


def test_a_line_gives_its_text_previous_turn_and_spans(tmp_path):
    (tmp_path / "fillers.yaml").write_text("city: [Rome, Baku]")
    (tmp_path / "a.txt").write_text("# a comment\n## statement work\nWhere? >> my [who:son] left [residence@-:{city}]")
    rome, baku = sorted(load_corpus(tmp_path, copies=20), key=lambda example: example.text, reverse=True)
    assert (rome.text, rome.previous, rome.kind, rome.domain) == ("my son left Rome", "Where?", "statement", "work")
    assert rome.spans == (Span(3, 6, "who"), Span(12, 16, "residence", "end", other=True))
    assert rome.phrasing == baku.phrasing


@pytest.mark.parametrize("lines", ["\nno heading", "## chat general\n{nothing}", "## chat general\n[pet:dog"])
def test_a_bad_line_is_named(tmp_path, lines):
    (tmp_path / "a.txt").write_text(lines)
    with pytest.raises(CorpusError, match=r"a\.txt, line 2"):
        load_corpus(tmp_path)


def test_every_mark_is_a_known_label_on_a_trimmed_value(corpus):
    spans = [(example, span) for example in corpus for span in example.spans]
    assert {span.label for _, span in spans} <= {*default_slots(), *DETAILS, "topic"}
    assert all(e.text[s.start : s.end] == e.text[s.start : s.end].strip() for e, s in spans)


def test_the_split_is_by_phrasing(corpus):
    held, rest = ({e.phrasing for e in corpus if is_held_out(e) == side} for side in (True, False))
    assert not held & rest
    assert 0.08 < len(held) / len(held | rest) < 0.12


def test_no_test_case_is_in_the_corpus_whichever_fillers_are_drawn(corpus):
    cases = [case for path in (Path(__file__).parents[1] / "cases").glob("*.jsonl") for case in read_cases(path)]
    said = {fingerprint(message["content"]) for case in cases for call in case["say"] for message in call}
    assert said == set((CORPUS / "reserved.sha256").read_text().split())
    assert not said & {fingerprint(example.text) for example in corpus}
