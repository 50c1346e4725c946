from pathlib import Path

import yaml

from memory.writing.filing import file_by


def test_a_faint_suspicion_files_a_text_as_sensitive_unless_it_is_placed():
    chances = {"general": 0.88, "health": 0.04, "finance": 0.08}
    assert (file_by(chances), file_by(chances, is_placed=True)) == ("finance", "general")
    assert file_by({"general": 0.1, "health": 0.3, "finance": 0.6}, is_placed=True) == "health"


def test_a_key_confined_to_the_other_domains_gets_few_sensitive_notes_and_most_of_the_rest(web):
    lines = yaml.safe_load((Path(__file__).parents[2] / "cases" / "domains.yaml").read_text("utf-8"))
    web.add(*(text for texts in lines.values() for text in texts))
    shown = {memory["text"] for memory in web.with_key(domains=["general", "work", "study"]).memories()}
    shares = {domain: len(shown.intersection(texts)) / len(texts) for domain, texts in lines.items()}
    assert max(shares["health"], shares["finance"]) < 0.15 and shares["general"] > 0.85
