"""Fits a head with one hidden layer, as `models.heads.perceptron` runs it."""

import numpy as np
import torch
from torch import nn

from models.heads import Weights

_BATCH = 128
_INPUT_SCALE = 8
"""A unit vector's coordinates are too small for the usual initial weights."""


def fit_perceptron(inputs: np.ndarray, labels: np.ndarray, width: int, epochs: int) -> Weights:
    torch.set_num_threads(1)  # on so small a network, more threads only wait for each other
    torch.manual_seed(0)
    x, y = torch.from_numpy(inputs).float() * _INPUT_SCALE, torch.from_numpy(labels)
    hidden, out = nn.Linear(x.shape[1], width), nn.Linear(width, int(y.max()) + 1)
    network = nn.Sequential(nn.Dropout(0.15), hidden, nn.ReLU(), nn.Dropout(0.3), out)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(x)).split(_BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=len(batches))
    for batch in batches:
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(x[batch]), y[batch]).backward()
        optimiser.step()
        schedule.step()
    return {
        "hidden.weight": hidden.weight.detach().numpy().T * _INPUT_SCALE,
        "hidden.bias": hidden.bias.detach().numpy(),
        "out.weight": out.weight.detach().numpy().T,
        "out.bias": out.bias.detach().numpy(),
    }
