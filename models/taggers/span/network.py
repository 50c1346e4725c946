"""The span tagger in torch, for training, export and a GPU."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save
from torch import Tensor, nn
from transformers import AutoModel

from models.onnx import export_int8
from models.taggers.span.decoding import Scores
from models.taggers.span.features import INPUTS
from models.taggers.span.weights import ACTIONS, KINDS, WEIGHTS_FILE, SpanConfig, base_folder

_HIDDEN = 384


class SpanNetwork(nn.Module):
    def __init__(self, config: SpanConfig) -> None:
        super().__init__()
        self.config = config
        # Dropout is slow on a CPU; noise in the examples does its job.
        base = AutoModel.from_pretrained(
            base_folder(config), attn_implementation="eager", hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        base.pooler = None
        width = base.config.hidden_size
        self.encoder: Any = get_peft_model(
            base, LoraConfig(r=config.rank, lora_alpha=2 * config.rank, target_modules="all-linear")
        )
        self.previous = nn.Parameter(torch.randn(width) * 0.02)
        self.place = nn.Embedding(4, _HIDDEN)
        nn.init.normal_(self.place.weight, std=0.1)
        self.word = nn.Linear(3 * width, _HIDDEN)
        self.boundary = nn.Linear(_HIDDEN, 3)
        self.label = nn.Linear(_HIDDEN, len(config.labels))
        self.action = nn.Linear(_HIDDEN, len(ACTIONS))
        self.other = nn.Linear(_HIDDEN, 2)
        self.message = nn.Linear(2 * width, _HIDDEN)
        self.kind = nn.Linear(_HIDDEN, len(KINDS))

    def forward(
        self, tokens: Tensor, segments: Tensor, first: Tensor, last: Tensor, glyphs: Tensor, places: Tensor
    ) -> tuple[Tensor, ...]:
        """Logits, in the order of `decoding.Scores`."""
        embed = self.encoder.get_input_embeddings()
        inputs = embed(tokens) + (segments == 2).unsqueeze(-1) * self.previous
        padding = (segments == 0)[:, None, None, :] * -1e4
        states = self.encoder.encoder(self.encoder.embeddings(inputs_embeds=inputs), attention_mask=padding)[0]

        def at(index: Tensor) -> Tensor:
            return states.gather(1, index.unsqueeze(-1).expand(-1, -1, states.shape[-1]))

        glyph = nn.functional.layer_norm(embed(glyphs), (embed.embedding_dim,)) * 0.3
        words = nn.functional.gelu(self.word(torch.cat([at(first), at(last), glyph], -1)) + self.place(places))
        own = (segments == 1).unsqueeze(-1).to(states.dtype)
        mean = (states * own).sum(1) / own.sum(1)
        message = nn.functional.gelu(self.message(torch.cat([states[:, 0], mean], -1)))
        by_word = [head(words) for head in (self.boundary, self.label, self.action, self.other)]
        return *by_word, self.kind(message)

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    @torch.inference_mode()
    def run(self, inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        tensors = {name: torch.from_numpy(array).to(self.previous.device) for name, array in inputs.items()}
        return [logits.float().cpu().numpy() for logits in self(**tensors)]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        halved = {name: weight.detach().half().cpu() for name, weight in self.trained().items()}
        (folder / WEIGHTS_FILE).write_bytes(save(halved))  # `save_file` would leave it readable by its owner alone
        self.config.write(folder)

    @torch.no_grad()
    def start_from(self, folder: Path) -> None:
        """Takes saved weights. Labels that they lack keep their fresh rows."""
        saved, theirs = load_file(folder / WEIGHTS_FILE), SpanConfig.read(folder)
        for name, weight in self.trained().items():
            if name.startswith("label."):
                for row, label in enumerate(self.config.labels):
                    if label in theirs.labels:
                        weight[row] = saved[name][theirs.labels.index(label)]
            else:
                weight.copy_(saved[name])


def load_merged(folder: Path) -> SpanNetwork:
    network = SpanNetwork(SpanConfig.read(folder))
    network.start_from(folder)
    network.encoder = network.encoder.merge_and_unload()
    return network.eval()


def export(folder: Path, path: Path) -> None:
    inputs = {name: torch.tensor([[1, 1, 2], [1, 1, 0]]) for name in INPUTS}
    export_int8(load_merged(folder), inputs, Scores._fields, path)
