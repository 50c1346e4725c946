"""Fits the head that tells two requests in one message from a message that merely has two parts."""

import random
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from models.heads import Weights
from models.splitter import bare, pair_features, pieces_of
from training.corpus_file import Example
from training.perceptron import fit_perceptron
from training.topics.scripts import Scripts
from training.vectors import Embed

Pair = tuple[str, str, bool]
"""Two neighbouring pieces, and whether they are separate requests."""
_DRAWS = 2500
_EAGERNESS = 0.5
"""Added to the logit of a split, since some of the messages taken to hold one request hold two."""


def fit_splits(scripts: Sequence[Scripts], corpus: Sequence[Example], whole: Sequence[str], embed: Embed) -> Weights:
    """`whole` are messages taken to hold one request at most."""
    rng = random.Random(0)
    whole = [*whole, *(example.text for example in corpus)]
    pairs = [(before.text, after.text, False) for text in whole for before, after in pairwise(pieces_of(text))]
    for script in scripts:
        pairs += [(bare(before), bare(after), apart) for before, after, apart in _drawn_pairs(script, corpus, rng)]
    before, after, apart = zip(*pairs, strict=True)
    weights = fit_perceptron(pair_features(embed(before), embed(after)), np.array(apart, np.int64), 64, 8)
    weights["out.bias"][1] += _EAGERNESS
    return weights


def _drawn_pairs(script: Scripts, corpus: Sequence[Example], rng: random.Random) -> list[Pair]:
    asked = [example.text for example in corpus if example.kind == "request" and not pieces_of(example.text)]
    told = [example.text for example in corpus if example.kind != "request"]

    def request() -> str:
        public = rng.choice(rng.choice(list(script.requests.values())))
        return rng.choice([public, public, script.draw("verbs") + script.draw("things"), rng.choice(asked)])

    pairs: list[Pair] = []
    for _ in range(_DRAWS):
        pairs += [
            (request(), request(), True),
            (request(), request(), True),
            (request(), rng.choice([request(), script.draw("things")]), True),
            (request(), rng.choice([script.draw("tails"), script.follow_up()]), False),
            (rng.choice(told), rng.choice([request(), rng.choice(told)]), False),
            (request(), rng.choice(told), False),
        ]
    return pairs
