"""A prepared transformer: its tokenizer, and its network on ONNX Runtime or torch, run in batches of like length."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from tokenizers import Tokenizer

from models.cache import built_once, entry_for
from models.onnx import open_session

Kind = Literal["embedder", "reranker"]
Row = tuple[Sequence[int], Sequence[int]]
"""Token ids, and 1 for each token of the second part: the text after a prompt or a query."""

_CPU_BATCH_TOKENS = 512
_GPU_BATCH_TOKENS = 16_384


class ModelError(ValueError):
    """A model that the settings name cannot be had. The message is one line for the operator."""


def prepared(cache: Path, kind: Kind, name: str) -> Path:
    """The model's folder in the cache. Only the first call for a model needs torch or the network."""

    def build(folder: Path) -> None:
        from models.networks import export

        try:
            export(kind, name, folder)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ModelError(f"Cannot prepare the {kind} {name!r}; name a hub model or a folder. {cause}") from error

    return built_once(entry_for(cache, kind, name), build)


class Transformer:
    def __init__(self, cache: Path, kind: Kind, name: str, torch_device: str | None) -> None:
        folder = prepared(cache, kind, name)
        facts = json.loads((folder / "model.json").read_text())
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.max_tokens: int = facts["max_tokens"]
        self.prompts: dict[str, str] = facts["prompts"]
        self._pad_id: int = facts["pad_id"]
        self._run: Callable[[dict[str, np.ndarray]], np.ndarray]
        if torch_device:
            from models.networks import TorchRunner

            self._run, self._batch_tokens = TorchRunner(kind, name, torch_device), _GPU_BATCH_TOKENS
        else:
            session = open_session(folder / "model.onnx", alone=kind == "reranker")
            used = [argument.name for argument in session.get_inputs()]
            self._run = lambda inputs: session.run(None, {name: inputs[name] for name in used})[0]
            self._batch_tokens = _CPU_BATCH_TOKENS

    def run(self, rows: Sequence[Row]) -> np.ndarray:
        """The network's output for each of one or more rows, in their order.

        On a CPU, activations are quantised for a batch as a whole, so a row's output depends a little on its batch.
        """
        # Callers split long texts; a word cut in two may still gain a few tokens, which must not fail the batch.
        rows = [(ids[: self.max_tokens], parts[: self.max_tokens]) for ids, parts in rows]
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index][0]))
        outputs = np.concatenate([self._run(batch) for batch in self._batches([rows[index] for index in order])])
        return outputs[np.argsort(order)]

    def _batches(self, longest_first: list[Row]) -> Iterator[dict[str, np.ndarray]]:
        start = 0
        while start < len(longest_first):
            width = max(len(longest_first[start][0]), 1)
            rows = longest_first[start : start + max(self._batch_tokens // width, 1)]
            # Much padding wastes time, and widens the range that int8 activations must cover.
            rows = [row for row in rows if len(row[0]) >= (width - 1) * 2 // 3]
            ids = np.full((len(rows), width), self._pad_id, np.int64)
            mask, second = np.zeros_like(ids), np.zeros_like(ids)
            for index, (tokens, parts) in enumerate(rows):
                ids[index, : len(tokens)], mask[index, : len(tokens)], second[index, : len(tokens)] = tokens, 1, parts
            yield {"ids": ids, "mask": mask, "second": second}
            start += len(rows)
