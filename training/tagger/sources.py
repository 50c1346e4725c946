"""What the bundled tagger learns from: the corpus, and public rows if a data folder is given."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from models.taggers.span.linking import PRONOUNS
from models.taggers.span.weights import KINDS
from training.corpus_file import CORPUS, Example, Span, load_corpus

_MEASURED = ("facts/nothing-to-remember.jsonl", "facts/personaext.jsonl")


def tagger_corpus(copies: int = 12) -> list[Example]:
    """The corpus, with enough copies that each epoch sees other fillers."""
    return mark_people(load_corpus(copies=copies))


def thinned(examples: Sequence[Example]) -> list[Example]:
    """Lines without a value are soon learned, so an epoch shows one of each two. Apply it after the split."""
    admission = sorted({example.phrasing for example in load_corpus(CORPUS / "admission")})
    shared = {phrasing: admission[index - index % 2] for index, phrasing in enumerate(admission)}
    return [replace(example, phrasing=shared.get(example.phrasing, example.phrasing)) for example in examples]


def mark_people(examples: Sequence[Example]) -> list[Example]:
    """The corpus marks a person only beside a fact, but a later "she" may point to any, so all are marked."""
    named = Counter(e.text[s.start : s.end].lower() for e in examples for s in e.spans or () if s.label == "who")
    roles = sorted((role for role, count in named.items() if count > 2 and role not in PRONOUNS), key=len, reverse=True)
    person = re.compile(rf"(?i)(?:\b(?:my|our|your) |[我你您][的家]?)({'|'.join(map(re.escape, roles))})(?![a-z])")

    def marked(example: Example) -> Example:
        if example.spans is None:
            return example
        found = [Span(*match.span(1), "who") for match in person.finditer(example.text)]
        free = [new for new in found if not any(new.start < old.end and old.start < new.end for old in example.spans)]
        return replace(example, spans=(*example.spans, *free))

    return [marked(example) for example in examples]


def public_examples(data: Path) -> list[Example]:
    """The rows that `public.yaml` picks, less any that the benchmarks measure on."""
    measured = {letters(row["text"]) for name in _MEASURED for row in _rows(data / name)}
    examples = []
    for source in yaml.safe_load(Path(__file__).with_name("public.yaml").read_text("utf-8")):
        rows = [row for row in _rows(data / source["file"]) if not re.search(source["unless"], row["text"])]
        for kind in (kind for kind in KINDS if kind in source):
            texts = [row["text"] for row in rows if row["intent"] in source[kind]["intents"]]
            for index, text in enumerate(text for text in texts if letters(text) not in measured):
                phrasing = f"{source['file']} {kind} {index % source[kind]['phrasings']}"
                examples.append(Example(text, kind=kind, phrasing=phrasing))
    return examples


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
