"""The embedder and the reranker as torch modules from token ids to results. Serving on a CPU never imports this."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from models.onnx import export_int8

# Plain attention exports to a graph without branches on the example's shape.
_LOADING: dict[str, Any] = {"attn_implementation": "eager", "dtype": torch.float32}
_LONGEST = 512


class EmbedderNetwork(torch.nn.Module):
    """All of a sentence-transformers model: its own pooling, and any layers after that."""

    def __init__(self, name: str, *, offline: bool) -> None:
        super().__init__()
        self.model = SentenceTransformer(name, device="cpu", local_files_only=offline, model_kwargs=dict(_LOADING))
        self.tokenizer = self.model.tokenizer
        self.max_tokens = min(self.model.max_seq_length or _LONGEST, _LONGEST)
        prompts = self.model.prompts
        default = prompts.get(self.model.default_prompt_name or "") or ""
        self.prompts = {
            "query": prompts.get("query") or default,
            "document": prompts.get("document") or prompts.get("passage") or default,
        }
        self.pools_prompt = all(getattr(module, "include_prompt", True) for module in self.model)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor, past_prompt: torch.Tensor) -> torch.Tensor:
        transformer, *rest = self.model
        features = transformer({"input_ids": ids, "attention_mask": mask})
        features["attention_mask"] = mask if self.pools_prompt else past_prompt
        for module in rest:
            features = module(features)
        return features["sentence_embedding"]


class RerankerNetwork(torch.nn.Module):
    def __init__(self, name: str, *, offline: bool) -> None:
        super().__init__()
        self.model = AutoModelForSequenceClassification.from_pretrained(name, local_files_only=offline, **_LOADING)
        self.tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=offline)
        self.max_tokens = min(self.tokenizer.model_max_length, _LONGEST)
        self.prompts: dict[str, str] = {}

    def forward(self, ids: torch.Tensor, mask: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
        typed = getattr(self.model.config, "type_vocab_size", 0) > 1
        return self.model(ids, attention_mask=mask, **({"token_type_ids": second} if typed else {})).logits[:, -1]


NETWORKS: dict[str, type[EmbedderNetwork | RerankerNetwork]] = {
    "embedder": EmbedderNetwork,
    "reranker": RerankerNetwork,
}


def export(kind: str, name: str, folder: Path) -> None:
    """Download a model, and write all that serving needs of it."""
    network = NETWORKS[kind](name, offline=False)
    folder.mkdir()
    tokenizer = Tokenizer.from_str(network.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(folder / "tokenizer.json"))
    facts = {"max_tokens": network.max_tokens, "pad_id": network.tokenizer.pad_token_id, "prompts": network.prompts}
    (folder / "model.json").write_text(json.dumps(facts))
    ids, mask = (
        network.tokenizer(["An example to trace.", "Short."], padding=True, return_tensors="pt")[key]
        for key in ("input_ids", "attention_mask")
    )
    export_int8(network, {"ids": ids, "mask": mask, "second": mask.clone()}, ["output"], folder / "model.onnx")


class TorchRunner:
    def __init__(self, kind: str, name: str, device: str) -> None:
        self._device = device
        self._network = NETWORKS[kind](name, offline=True).to(device).eval()

    def __call__(self, inputs: dict[str, np.ndarray]) -> np.ndarray:
        with torch.inference_mode(), torch.autocast("cuda", enabled=self._device.startswith("cuda")):
            output = self._network(*(torch.from_numpy(array).to(self._device) for array in inputs.values()))
        return output.float().cpu().numpy()
