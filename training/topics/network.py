"""The topic head in torch, and its training loop. models/segmenter.py serves the same network in NumPy."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from models.heads import Weights
from models.topic_features import BUCKETS, MEASURES, no_past, observe
from training.topics.dialogues import Dialogue
from training.vectors import Embed

_MEANING, _CUES, _HIDDEN = 48, 24, 64
_BATCH = 32


@dataclass(frozen=True)
class Example:
    vectors: torch.Tensor
    measures: torch.Tensor
    cues: torch.Tensor
    cue_counts: torch.Tensor
    labels: torch.Tensor


def example_of(dialogue: Dialogue, vectors: np.ndarray) -> Example:
    past, turns = no_past(), []
    for turn, vector in zip(dialogue.turns, vectors, strict=True):
        features, past = observe(past, turn.role == "user", turn.text, vector)
        turns.append(features)
    return Example(
        torch.from_numpy(vectors),
        torch.from_numpy(np.stack([turn.measures for turn in turns])),
        torch.tensor([cue for turn in turns for cue in turn.cues]),
        torch.tensor([len(turn.cues) for turn in turns]),
        torch.tensor([float(index in dialogue.starts) for index in range(len(turns))]),
    )


class TopicNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        width = _MEANING + _CUES + MEASURES
        self.meaning = nn.Linear(384, _MEANING)
        self.cues = nn.EmbeddingBag(BUCKETS, _CUES, mode="sum")
        self.gru = nn.GRU(width, _HIDDEN, batch_first=True)
        self.mix = nn.Linear(width + 2 * _HIDDEN, _HIDDEN)
        self.out = nn.Linear(_HIDDEN, 1)
        nn.init.normal_(self.meaning.weight, std=0.3)
        nn.init.normal_(self.cues.weight, std=0.02)

    def forward(self, batch: Sequence[Example]) -> list[torch.Tensor]:
        """Each dialogue's logits, one for each turn."""
        vectors, measures, cues, counts = (
            torch.cat([getattr(example, name) for example in batch])
            for name in ("vectors", "measures", "cues", "cue_counts")
        )
        shares = self._drop(counts.rsqrt().repeat_interleave(counts), 0.3)
        learnt = [self.meaning(self._drop(vectors, 0.2)), self.cues(cues, counts.cumsum(0) - counts, shares)]
        turns = torch.cat([self._drop(torch.cat(learnt, 1).tanh(), 0.3), measures], 1)
        lengths = [len(example.labels) for example in batch]
        padded = pad_sequence(list(turns.split(lengths)), batch_first=True)
        after = self.gru(padded)[0]
        before = nn.functional.pad(after, (0, 0, 1, -1))
        logits = self.out(self._drop(self.mix(torch.cat([padded, before, after], 2)).relu(), 0.2))[..., 0]
        return [row[:length] for row, length in zip(logits, lengths, strict=True)]

    def _drop(self, values: torch.Tensor, share: float) -> torch.Tensor:
        return nn.functional.dropout(values, share, self.training)


def examples_of(dialogues: Sequence[Dialogue], embed: Embed) -> list[Example]:
    vectors = embed([turn.text for dialogue in dialogues for turn in dialogue.turns])
    ends = np.cumsum([len(dialogue.turns) for dialogue in dialogues])
    return [example_of(*pair) for pair in zip(dialogues, np.split(vectors, ends[:-1]), strict=True)]


def fit(examples: Sequence[Example], epochs: int, seed: int) -> TopicNetwork:
    torch.set_num_threads(1)  # on so small a network, more threads only wait for each other
    torch.manual_seed(seed)
    rng, network = random.Random(seed), TopicNetwork()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    firsts = range(0, len(examples), _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=epochs * len(firsts))
    for _ in range(epochs):
        order = rng.sample(examples, len(examples))
        for first in firsts:
            batch = order[first : first + _BATCH]
            logits = torch.cat([row[1:] for row in network(batch)])
            labels = torch.cat([example.labels[1:] for example in batch])
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(logits, labels).backward()
            optimiser.step()
            schedule.step()
    return network.eval()


def weights_of(voters: Sequence[TopicNetwork], threshold: float) -> Weights:
    states = [voter.state_dict() for voter in voters]
    stacked = {name: torch.stack([state[name] for state in states]).numpy() for name in states[0]}
    return stacked | {"threshold": np.array([threshold])}
