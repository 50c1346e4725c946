"""Gradient descent on the network, and then the calibration of its confidence."""

import math
import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from models.predictor.features import FIRST_INTENT, UNSHARED, Inputs
from training.loop import Descent, Stage
from training.predictor.examples import Examples
from training.predictor.network import Network
from training.run import Run

AFRESH = Stage("predictor", epochs=5, learning_rate=0.012)
INCREMENTAL = Stage("predictor", epochs=2, learning_rate=0.001)
BATCH_SIZE, FEWEST_STEPS_AN_EPOCH = 128, 20
HIDDEN_INTENTS = 0.1
"""The share of intents that each step treats as unshared, so that the network learns to score a new one."""
_DOUBT = 10.0
"""Holds the sharpness near what it was, where few events vouch for another."""


def descend(run: Run, network: Network, examples: Examples, *, incremental: bool) -> None:
    size = run.settings.batch_size or min(BATCH_SIZE, math.ceil(len(examples) / FEWEST_STEPS_AN_EPOCH))

    def batches_of(draw: random.Random) -> Sequence[Tensor]:
        return torch.tensor(draw.sample(range(len(examples)), len(examples))).split(size)

    def loss_of(rows: Tensor) -> Tensor:
        return cross_entropy(network(*_hide_intents(network, examples.inputs(rows))), examples.answers[rows])

    Descent(run).descend(INCREMENTAL if incremental else AFRESH, network, batches_of, loss_of)


@torch.no_grad()
def calibrate(network: Network, examples: Examples) -> None:
    """Temperature scaling, on events that were not learnt from."""
    network.eval()
    logits = torch.cat([network(*examples.inputs(rows)) for rows in torch.arange(len(examples)).split(1024)])

    def loss(sharpness: float) -> float:
        fitted = cross_entropy(logits * sharpness, examples.answers, reduction="sum").item()
        return fitted + _DOUBT * math.log(sharpness) ** 2

    network.get_buffer("sharpness").mul_(min((1.03**step for step in range(-40, 24)), key=loss))


def _hide_intents(network: Network, inputs: list[Tensor]) -> list[Tensor]:
    tokens = torch.arange(network.embedding.num_embeddings, device=inputs[0].device)
    tokens[(tokens >= FIRST_INTENT) & (torch.rand(len(tokens), device=tokens.device) < HIDDEN_INTENTS)] = UNSHARED
    return [tokens[one] if name.endswith("tokens") else one for name, one in zip(Inputs._fields, inputs, strict=True)]
