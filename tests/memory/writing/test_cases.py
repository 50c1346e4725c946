"""Model-written cases. None of their sentences is in the training corpus."""

from pathlib import Path

import pytest

from benchmarks.cases import faults, read_cases

CASES = Path(__file__).parents[2] / "cases"


@pytest.mark.parametrize("case", read_cases(CASES / "known.jsonl"), ids=lambda case: case["about"])
def test_a_known_kind_of_fault_is_avoided(web, case):
    assert list(faults(web, case)) == []


def test_most_cases_pass_in_other_words(web):
    cases = read_cases(CASES / "unseen.jsonl")
    assert sum(not list(faults(web, case)) for case in cases) >= 0.85 * len(cases)
