"""Gradient descent that reports its progress, and resumes at the very step of its last checkpoint."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from training.run import Run

Batch = TypeVar("Batch")
CHECKPOINT_EVERY_S = 60.0
_WARM_UP = 0.06


@dataclass(frozen=True)
class Stage:
    """One network's part of a job. `epochs` and `learning_rate` hold unless the job's settings name others."""

    name: str
    epochs: int
    learning_rate: float
    progress: tuple[float, float] = (0.0, 1.0)


class Descent:
    """One for each attempt, since all its stages share one checkpoint."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._stages: dict[str, Any] = run.load_checkpoint() or {}

    def autocast(self) -> torch.autocast:
        """bfloat16 is much slower than float32 on a CPU that only emulates it."""
        abilities = torch.cpu.get_capabilities()
        native = self.run.device == "cuda" or abilities.get("avx512_bf16") or abilities.get("amx_bf16")
        return torch.autocast(self.run.device, torch.bfloat16, bool(native))

    def descend(
        self,
        stage: Stage,
        network: nn.Module,
        batches_of: Callable[[random.Random], Sequence[Batch]],
        loss_of: Callable[[Batch], Tensor],
    ) -> None:
        """`batches_of` draws one epoch. Each step has its own seed, so a resumed fit equals an unbroken one."""
        settings, (start, end) = self.run.settings, stage.progress
        epochs, rate = settings.epochs or stage.epochs, settings.learning_rate or stage.learning_rate
        weights = {name: weight for name, weight in network.train().named_parameters() if weight.requires_grad}
        optimizer = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        first_epoch = first_step = 0
        if saved := self._stages.get(stage.name):
            network.load_state_dict(saved["weights"], strict=False)
            optimizer.load_state_dict(saved["optimizer"])
            first_epoch, first_step = saved["next"]
        saved_at = time.monotonic()
        for epoch in range(first_epoch, epochs):
            draw = random.Random(f"{settings.seed}/{stage.name}/{epoch}")
            batches = list(batches_of(draw))
            draw.shuffle(batches)
            for step in range(first_step if epoch == first_epoch else 0, len(batches)):
                torch.manual_seed(hash((settings.seed, epoch, step)))
                done = (epoch + (step + 0.5) / len(batches)) / epochs
                loss = loss_of(batches[step])
                loss.backward()
                nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
                optimizer.param_groups[0]["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
                optimizer.step()
                optimizer.zero_grad()
                self.run.report(start + (end - start) * done, loss.item())
                if step + 1 == len(batches) or time.monotonic() - saved_at > CHECKPOINT_EVERY_S:
                    self._save(stage, weights, optimizer, (epoch, step + 1))
                    saved_at = time.monotonic()
            self.run.log(f"{stage.name.capitalize()}: epoch {epoch + 1} of {epochs} is done.")
        network.eval()

    def _save(
        self, stage: Stage, weights: Mapping[str, Tensor], optimizer: torch.optim.Optimizer, following: tuple[int, int]
    ) -> None:
        self._stages[stage.name] = {"weights": weights, "optimizer": optimizer.state_dict(), "next": following}
        self.run.save_checkpoint(self._stages)
