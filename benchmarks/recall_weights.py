"""Chooses the `fitted` mixing weights of memory/recall/weights.yaml: `python -m benchmarks.recall_weights DATA`.

Run it after changing a signal or the encoder. It needs no service: every message is indexed as a note, with no
admission and no facts. It fits on the first, third, fifth... users of each set, and scores the shipped weights.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean
from zoneinfo import ZoneInfo

import numpy as np
import torch
import typer

from benchmarks.recall import User, read_sets
from memory.language.dates import find_period
from memory.recall.index import Index
from memory.recall.pool import Pool
from memory.recall.query import read_query
from memory.recall.search import Search, search
from memory.recall.signals import signals
from memory.recall.weights import WEIGHTS
from memory.records import Statement
from memory.snapshot import Snapshot
from models.encoder import Encoder
from models.settings import ModelSettings

_ZONE = ZoneInfo("UTC")
_SHRINKAGE = 3e-4
_FITTED = [(signal, trait) for signal, by_trait in WEIGHTS.fitted.items() for trait in by_trait]


@dataclass(frozen=True)
class Example:
    evidence: torch.Tensor
    """For each statement that answers the question, each fitted signal times its trait."""
    others: torch.Tensor
    found: float


def main(data: Path) -> None:
    encoder = Encoder(ModelSettings())
    chosen_on = []
    for name, users in read_sets(data).items():
        halves = [[example for user in users[start::2] for example in examples(user, encoder)] for start in (0, 1)]
        chosen_on.append(halves[0])
        scores = [f"{100 * mean(example.found for example in half):.1f}" for half in halves if half]
        print(f"# {name}, shipped weights: {', held out '.join(scores)}")
    weights = dict(zip(_FITTED, fit(chosen_on), strict=True))
    for signal, by_trait in WEIGHTS.fitted.items():
        print(f"  {signal}: { ({trait: round(weights[signal, trait], 1) for trait in by_trait}) }".replace("'", ""))


def examples(user: User, encoder: Encoder) -> Iterator[Example]:
    now = datetime.now(UTC)
    snapshot = Snapshot(_statements(user, encoder, now))
    for question, encoding in zip(user.questions, encoder.encode([q.query for q in user.questions]), strict=True):
        asked = Search(question.query, encoding, now, _ZONE)
        pool = Pool(snapshot.view(Index), asked)
        found = signals(pool, read_query(asked, pool), asked)
        rows = torch.tensor(np.stack([found.values[signal] * found.traits[trait] for signal, trait in _FITTED], axis=1))
        answers = torch.tensor([pool.statement(place).id in question.evidence for place in range(pool.size)])
        yield Example(rows[answers], rows[~answers], question.share_in(h.record.id for h in search(snapshot, asked)))


def fit(sets: Sequence[Sequence[Example]]) -> list[float]:
    """Makes each piece of evidence likely against all that is not evidence. A set counts by the root of its size."""
    shares = np.sqrt([len(examples) for examples in sets])
    weights = torch.zeros(len(_FITTED), dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=40, line_search_fn="strong_wolfe")

    def surprise(example: Example) -> torch.Tensor:
        return torch.nn.functional.softplus((example.others @ weights).logsumexp(0) - example.evidence @ weights).mean()

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        by_set = torch.stack([torch.stack([surprise(example) for example in examples]).mean() for examples in sets])
        total = by_set @ torch.tensor(shares / shares.sum()) + _SHRINKAGE * weights @ weights
        total.backward()
        return total

    optimiser.step(loss)
    return weights.tolist()


def _statements(user: User, encoder: Encoder, now: datetime) -> Iterator[Statement]:
    positions = Counter[str]()
    encodings = encoder.encode([message.content for message in user.messages])
    for order, (message, encoding) in enumerate(zip(user.messages, encodings, strict=True)):
        positions[message.session_id] += 1
        yield Statement(
            id=message.id,
            order=order,
            text=message.content,
            said_at=message.timestamp,
            stored_at=now,
            speaker=message.name or "user",
            session=message.session_id,
            position=positions[message.session_id],
            about=find_period(message.content, message.timestamp, _ZONE),
            vectors=encoding.vectors,
        )


if __name__ == "__main__":
    typer.run(main)
