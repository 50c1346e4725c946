"""An LSTM with attention over the last week, and one scorer that judges each candidate intent by its evidence."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from models.predictor import features
from models.predictor.features import PADDING, UNSHARED, Inputs

EMBEDDED, STATE, WIDTH, HEADS, KEY = 12, 32, 64, 4, 8
_IMPOSSIBLE = -1e4


class Network(nn.Module):
    """No weight belongs to a person, and only the embedding belongs to an intent, so a new one is scored at once."""

    def __init__(self, intents: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(features.FIRST_INTENT + intents, EMBEDDED)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.lstm = nn.LSTM(EMBEDDED + features.STEP_FEATURES, STATE, batch_first=True)
        self.keys = nn.Linear(STATE + features.STEP_FEATURES, HEADS * KEY)
        self.queries = nn.Linear(STATE + features.MOMENT_FEATURES, HEADS * KEY)
        self.situation = nn.Sequential(
            nn.Linear(2 * STATE + features.MOMENT_FEATURES, WIDTH), nn.SiLU(), nn.Dropout(0.1)
        )
        self.expected = nn.Linear(WIDTH, EMBEDDED)
        self.trust = nn.Linear(WIDTH, WIDTH)
        self.evidence = nn.Linear(features.CANDIDATE_FEATURES + HEADS + EMBEDDED, WIDTH)
        self.judge = nn.Linear(WIDTH, 1)
        self.direct = nn.Linear(features.CANDIDATE_FEATURES, 1)
        self.register_buffer("sharpness", torch.ones(()))

    def forward(
        self,
        moment: Tensor,
        steps: Tensor,
        step_tokens: Tensor,
        step_candidates: Tensor,
        candidates: Tensor,
        candidate_tokens: Tensor,
    ) -> Tensor:
        """A logit for each candidate."""
        states, _ = self.lstm(torch.cat([self.embedding(step_tokens), steps], -1))
        present = torch.cat([states[:, -1], moment], -1)
        keys = self.keys(torch.cat([states, steps], -1)).reshape(-1, features.STEPS, HEADS, KEY)
        affinity = (keys * self.queries(present).reshape(-1, 1, HEADS, KEY)).sum(-1)
        attention = affinity.masked_fill((step_tokens == PADDING)[..., None], _IMPOSSIBLE).softmax(1)
        situation = self.situation(torch.cat([present, (attention.mean(-1, keepdim=True) * states).sum(1)], -1))
        is_step = step_candidates[:, None, :] == torch.arange(candidates.shape[1], device=steps.device)[:, None]
        embedded = self.embedding(candidate_tokens)
        evidence = self.evidence(torch.cat([candidates, is_step.float() @ attention, embedded], -1))
        judged = self.judge(nn.functional.silu(evidence + self.trust(situation)[:, None])) + self.direct(candidates)
        logits = (judged + embedded @ self.expected(situation)[..., None]).squeeze(-1)
        return (logits * self.sharpness).masked_fill(candidate_tokens == PADDING, _IMPOSSIBLE)

    def carry_on_from(self, state: dict[str, Tensor]) -> None:
        """An intent that is new to the vocabulary starts as what it was until now: an unshared one."""
        known = state["embedding.weight"]
        added = known[UNSHARED].expand(self.embedding.num_embeddings - len(known), -1)
        self.load_state_dict(state | {"embedding.weight": torch.cat([known, added])})


class _Chances(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.network(*inputs).softmax(-1)


def export(network: Network, example: list[Tensor], path: Path) -> None:
    """As ONNX. `example` is one row, on the CPU."""
    axes = {
        name: {0: "rows", 1: "candidates"} if name.startswith("candidate") else {0: "rows"} for name in Inputs._fields
    }
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Chances(network).cpu().eval(),
            tuple(example),
            path,
            input_names=list(Inputs._fields),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
